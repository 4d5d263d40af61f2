"""What all the files come to: the contact sheet and the tables."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ocula.analysis.measuring.tables import as_text, write_table
from ocula.render.sheets import Tile, write_tiles
from ocula.store.journal import Json
from ocula.study.reuse.outputs import Result

_ON_A_SHEET = 60
_OWN_COLUMNS = ("file", "status", "notes")
_MOST_IN_A_LIST = 4


def measurements(results: Sequence[Result]) -> list[Json]:
    """Each file's numbers. A name that several requests gave is followed by the request."""
    keyed = [dict(_numbers(result)) for result in results]
    uses = Counter(name for name, _ in {key for row in keyed for key in row})
    return [
        {
            name if uses[name] == 1 and name not in _OWN_COLUMNS else f"{name} ({request})": value
            for (name, request), value in row.items()
        }
        for row in keyed
    ]


def _numbers(result: Result) -> Iterator[tuple[tuple[str, str], Any]]:
    seen = Counter[tuple[str, str]]()
    for request, values in result.answers:
        for name, value in _flat("", values):
            seen[name, request] += 1
            again = seen[name, request]
            yield (name, request + f", {again}" * (again > 1)), value


def _flat(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Long lists, such as one of every object, are in the file's own tables."""
    if isinstance(value, dict):
        for key, part in value.items():
            yield from _flat(f"{name} {key}".strip(), part)
    elif not isinstance(value, list | tuple):
        yield name, value
    elif len(value) <= _MOST_IN_A_LIST and all(isinstance(one, int | float) for one in value):
        parts = "xyz" if len(value) == 3 else "1234"
        yield from ((f"{name} {part}", one) for part, one in zip(parts, value, strict=False))


def rows_of(results: Sequence[Result]) -> list[Json]:
    numbers = measurements(results)
    blank = dict.fromkeys(name for row in numbers for name in row)
    return [
        {"file": one.name, "status": one.status}
        | blank
        | own
        | {"notes": " ".join([one.reason, *one.warnings]).strip()}
        for one, own in zip(results, numbers, strict=True)
    ]


def write_summary(results: Sequence[Result], out: Path) -> dict[str, Path]:
    """By role."""
    for stale in out.glob("contact_sheet_[0-9]*.png"):
        stale.unlink()
    written: dict[str, Path] = {}
    tiles = [
        Tile(one.name, one.files.get("image"), " ".join([one.reason, *one.warnings]).strip())
        for one in results
    ]
    for number, first in enumerate(range(0, len(tiles), _ON_A_SHEET), start=1):
        role = "contact_sheet" + f"_{number}" * (number > 1)
        written[role] = write_tiles(tiles[first : first + _ON_A_SHEET], out / f"{role}.png")
    written["table"] = write_table("measurements", rows_of(results), out)
    tables = defaultdict[str, dict[str, str]](dict)
    for result in results:
        for role in result.tables:
            tables[role][result.name] = result.files[role]
    for role, own in tables.items():
        name = f"measurements_{role.removesuffix('_table')}"
        written[name] = _stacked(own, out / f"{name}.csv")
    return written


def _stacked(tables: dict[str, str], path: Path) -> Path:
    """One under another, row by row. Their cells were made safe when they were written."""

    def opened(table: str) -> Any:
        return Path(table).open(newline="", encoding="utf-8")

    columns: dict[str, None] = {}
    for table in tables.values():
        with opened(table) as file:
            columns |= dict.fromkeys(next(csv.reader(file), []))
    first = "file" if "file" not in columns else "replayed file"
    with path.open("w", newline="", encoding="utf-8") as whole:
        writer = csv.DictWriter(whole, [first, *columns])
        writer.writeheader()
        for name, table in tables.items():
            with opened(table) as file:
                writer.writerows(row | {first: as_text(name)} for row in csv.DictReader(file))
    return path
