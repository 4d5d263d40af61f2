PYTHON ?= python3
OCULA_TEST_DATA ?= ../shared/data
BIN := .venv/bin
READY := .venv/.ready
PAGE := src/ocula/server/static/index.html
NPM := cd web && ../$(BIN)/python -m ocula.runtime.node
OPENAPI := $(BIN)/python -m ocula.server.openapi

.PHONY: demo test test-slow lint types generated bench

demo: $(PAGE)
	$(BIN)/ocula ask sample:frog "show the skeleton and the organs" "it is upside down" \
		--out out/demo
	@echo "To open the workbench in your browser, run: $(BIN)/ocula serve"

test: $(PAGE)
	$(BIN)/ocula doctor --install
	$(BIN)/pytest -n 2 --dist loadfile

test-slow: $(PAGE)
	$(BIN)/ocula doctor --install
	$(BIN)/pytest -n 2 --dist worksteal -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(OPENAPI) | ($(NPM) run types -- --check) || (echo "Run: make types"; false)
	$(NPM) run lint

bench: $(PAGE)
	$(BIN)/ocula doctor --install
	$(BIN)/python benchmarks/run.py $(OCULA_TEST_DATA) $(ARGS)

types: $(READY)
	$(OPENAPI) | ($(NPM) run types)

generated: types
	$(BIN)/python docs/actions.py
	$(BIN)/python docs/commands.py
	$(BIN)/python -m tests.surface.record

$(PAGE): $(shell find web/src -type f) web/index.html web/vite.config.ts | $(READY)
	$(NPM) run build

# The build hook installs the page's packages too.
$(READY): pyproject.toml constraints.txt web/package-lock.json
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,vision]'
	touch $@
