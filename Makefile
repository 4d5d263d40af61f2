PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test test-slow lint

demo: $(READY)
	$(BIN)/ocula ask sample:frog "show the skeleton and the organs" "it is upside down" \
		--out out/demo

test: $(READY)
	$(BIN)/ocula doctor --install
	$(BIN)/pytest -n 2 --dist loadfile

test-slow: $(READY)
	$(BIN)/ocula doctor --install
	$(BIN)/pytest -n 2 --dist worksteal -m slow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev,vision]'
	touch $@
