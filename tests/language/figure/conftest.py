from pathlib import Path

import pytest

from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Draft
from ocula.engine.timeline import Timeline
from ocula.language import interpret
from ocula.settings import Settings
from ocula.sources.tables.samples import TABLE_SAMPLES, write_sample
from ocula.state.figure import Figure

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"


@pytest.fixture(scope="session")
def tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    for name in TABLE_SAMPLES:
        write_sample(name, folder / f"{name}.csv")
    return folder


@pytest.fixture(scope="session")
def workspace(tables):
    return Workspace(Settings(), tables)


@pytest.fixture(scope="session")
def scorer():
    """The benchmark, which judges a request by the whole figure that it leaves."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(BENCHMARKS)
        import figure_requests
    return figure_requests


@pytest.fixture(scope="session")
def ask(tables, workspace):
    """The last turn's draft. The turns before it must be done."""

    def ask(table, *requests):
        draft = Draft(Timeline((Figure(source=str(tables / f"{table}.csv")),), 0), workspace)
        for place, request in enumerate(requests):
            assert not place or draft.status == "done", draft.apology
            draft = Draft(draft.timeline.advanced(draft.state), workspace)
            interpret(request, draft)
        return draft

    return ask
