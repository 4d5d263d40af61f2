"""Pictures with their captions: a folder with a `captions.csv` that people edit."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import pandas as pd
from PIL import Image, ImageOps, UnidentifiedImageError

from ocula.errors import OculaError
from ocula.ggplot.csv_files import FORMULA
from ocula.sources.atomic import write_whole
from ocula.sources.tables import read_table
from ocula.wording import listing, plural

TABLE = "captions.csv"
MOST_PAIRS = 5000
MOST_LETTERS = 600
MOST_PIXELS = 50_000_000
_COLUMNS = ["picture", "caption", "subject", "view", "draft"]
_SYNONYMS = {"image": "picture", "file": "picture", "file_name": "picture", "text": "caption"}
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[?!]|Err:\d+")


@dataclass(frozen=True)
class Pair:
    picture: Path
    caption: str
    subject: str = ""
    """The same for pictures of one thing."""
    view: str = ""
    """The same for pictures from one direction."""


def read_pairs(folder: Path) -> tuple[list[Pair], list[str]]:
    """In order of name, so that sorting the table changes nothing; and notes for the user."""
    if not (folder / TABLE).is_file():
        raise OculaError(
            f"There is no {TABLE} in {folder}. It needs the columns picture and caption; "
            "`ocula sweep` writes one."
        )
    cells, notes = _cells(folder)
    rows = cells[cells["caption"] != ""]
    if len(rows) > MOST_PAIRS:
        raise OculaError(f"{TABLE} has {len(rows):,} captions, over the limit of {MOST_PAIRS:,}.")
    pairs = [_pair(folder, *row) for row in rows[_COLUMNS[:4]].to_numpy()]
    if twice := [path.name for path, n in Counter(p.picture for p in pairs).items() if n > 1]:
        raise OculaError(f"{TABLE} has more than one caption for {listing(twice, most=5)}.")
    if absent := [pair.picture.name for pair in pairs if not pair.picture.is_file()]:
        raise OculaError(f"{TABLE} names pictures that are not there: {listing(absent, most=5)}.")
    if blank := len(cells) - len(rows):
        notes.append(f"Left out {plural(blank, 'row')} with no caption.")
    if drafts := int((rows["caption"] == rows["draft"]).sum()):
        notes.append(f"Uncorrected drafts: {drafts:,} of {plural(len(rows), 'caption')}.")
    return sorted(pairs, key=lambda pair: pair.picture), notes


def listed(folder: Path) -> set[str]:
    """The pictures that have a row, with or without a caption."""
    return set(_cells(folder)[0]["picture"]) if (folder / TABLE).exists() else set()


def add_drafts(folder: Path, drafts: Sequence[Pair]) -> list[str]:
    """Rows that are there stay as they are. Gives notes for the user."""
    path, notes = folder / TABLE, []
    rows = [(p.picture.name, p.caption, p.subject, p.view, p.caption) for p in drafts]
    cells = pd.DataFrame(rows, columns=_COLUMNS)
    if path.exists():
        old, given = _cells(folder)[0], path.read_bytes()
        cells = pd.concat([old, cells[~cells["picture"].isin(old["picture"])]]).fillna("")
        if given != _as_csv(old):
            names = (folder / f"{TABLE}.{number}.bak" for number in count(1))
            write_whole(copy := next(name for name in names if not name.exists()), given)
            notes.append(f"The table as you saved it is kept as {copy.name}.")
    write_whole(path, _as_csv(cells))
    return notes


def open_picture(path: Path) -> Image.Image:
    """Upright, in RGB, and on white where it is transparent."""
    try:
        with Image.open(path) as given:
            if given.width * given.height > MOST_PIXELS:
                raise ValueError(f"it has more than {MOST_PIXELS:,} pixels")
            if given.mode[0] in "IF":
                raise ValueError("it holds measured values; save it with 8 bits a colour")
            upright = ImageOps.exif_transpose(given).convert("RGBA")
    except UnidentifiedImageError:
        raise OculaError(f"{path.name} is not a PNG, JPEG or other raster picture.") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise OculaError(f"Cannot use the picture {path.name}: {error}.") from None
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def _pair(folder: Path, name: str, caption: str, subject: str, view: str) -> Pair:
    picture, caption = Path(name.replace("\\", "/")), " ".join(caption.split())
    if not name:
        raise OculaError(f"{TABLE} names no picture for the caption {caption[:60]!r}.")
    if picture.is_absolute() or ".." in picture.parts:
        raise OculaError(f"{TABLE} names {name}; give each picture's path within {folder}.")
    if len(caption) > MOST_LETTERS:
        raise OculaError(f"The caption of {name} is over the limit of {MOST_LETTERS} characters.")
    if _SPREADSHEET_ERROR.fullmatch(caption):
        raise OculaError(
            f"The caption of {name} is {caption}: a spreadsheet took it for a formula."
        )
    return Pair(folder / picture, caption, subject or caption, view)


def _cells(folder: Path) -> tuple[pd.DataFrame, list[str]]:
    """As text, with each of our columns and any of the user's own."""
    table = read_table(folder / TABLE)
    cells = table.frame.convert_dtypes().astype("string").fillna("").map(_unguarded)
    for name in table.frame:
        own = _SYNONYMS.get(name.lower(), name.lower())
        if own in _COLUMNS and own not in cells:
            cells = cells.rename(columns={name: own})
    if lacking := [name for name in _COLUMNS[:2] if name not in cells]:
        raise OculaError(
            f"{TABLE} has no column {listing(lacking, 'or')}; it has {listing(table.frame)}."
        )
    return cells.assign(**{name: "" for name in _COLUMNS if name not in cells}), list(table.notes)


def _guarded(cell: str) -> str:
    return "'" + cell if re.match(FORMULA, cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell == _guarded(cell[1:]) else cell


def _as_csv(cells: pd.DataFrame) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    text: str = cells.map(_guarded).rename(columns=_guarded).to_csv(index=False)
    return text.encode("utf-8-sig")
