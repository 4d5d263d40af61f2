import pytest

from ocula.sources.tables import read_table


@pytest.fixture
def read(tmp_path):
    """The table in a file with this text or these bytes."""

    def read(content, name="table.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(tmp_path / name)

    return read


@pytest.fixture
def values():
    """A table's columns as lists, with None for what is missing."""
    return lambda table: table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")
