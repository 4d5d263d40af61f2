"""From a row or an object of a listing, under whatever column names, to an entry."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from math import prod
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from pydantic import ByteSize, TypeAdapter

from ocula.catalog.entry import Entry
from ocula.errors import OculaError
from ocula.sources.addresses import is_url, name_of, public
from ocula.sources.formats.raw import layout_in_name
from ocula.sources.opening import SCHEMES, address_of

Record = Mapping[str, Any]

KEY, PARENTS = "\0key", "\0parents"
"""Where a record's own key, and the groups that hold it, are passed along with its columns."""
LONGEST_NAME, LONGEST_TEXT = 300, 4000

# Columns without case and punctuation; of several for one role, the first that is filled counts.
_ROLES = {
    "name": "name datasetname title datasettitle dataset label displayname id datasetid",
    "url": "url uri dataurl dataseturl downloadurl zarrurl idxurl href link address filepath path "
    "location file filename",
    "group": "group groupname category collection project study folder sourcefile",
    "description": "description desc abstract summary about notes comment comments details",
    "fields": "fields field variables variable variableid var",
    "shape": "shape dims dimensions size resolution",
    "axes": "dimensionnames axes axisorder",
    "dtype": "dtype datatype type",
    "x": "sizex nx width",
    "y": "sizey ny height",
    "z": "sizez nz slices",
    "channels": "sizec channels nchannels",
    "times": "sizet timesteps times timepoints ntimes nt frames",
    "first": "firstyear startyear yearstart start startdate timestart starttime from year",
    "last": "lastyear endyear yearend end enddate timeend endtime to year",
    "period": "timerange years period temporalcoverage time",
    "bytes": "bytes nbytes sizebytes sizeinbytes filesize written size",
    "kB": "sizekb",
    "MB": "sizemb",
    "GB": "sizegb",
    "credit": "acknowledgement acknowledgements acknowledgment credit author authors creator",
}
_KNOWN = {column for columns in _ROLES.values() for column in columns.split()}
_WORDY = {
    *(column for role in ("name", "group", "description") for column in _ROLES[role].split()),
    "type",
}
_NOISE = re.compile(
    r"licen[cs]e|sha\d|md5|checksum|bibtex|doi|date|added|thumbnail|chunks|shards|version|color"
    r"|readable|permissions|^series"
)
NUMERIC_ROLES = ("x", "y", "z", "channels", "times", "kB", "MB", "GB")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-"}
_MISSING |= {"dataset name", "dataset description"}  # a form's prompts, left as they were
_BYTES = TypeAdapter(ByteSize)
_LARGEST = 2**62


@lru_cache(4096)
def column_key(column: str) -> str:
    return column if column in (KEY, PARENTS) else re.sub(r"[\W_]+", "", column).lower()


def columns_of(*roles: str) -> list[str]:
    return [column for role in roles for column in _ROLES[role].split()]


def clean(value: object, most: int = LONGEST_TEXT) -> str:
    """A value as one line of printable text."""
    if isinstance(value, list):
        named = (item.get("name") if isinstance(item, dict) else item for item in value)
        value = ", ".join(clean(item) for item in named if not isinstance(item, list))
    elif isinstance(value, float) and value.is_integer():
        value = int(value)
    text = "" if value is None or isinstance(value, dict | bool) else str(value)[:most]
    if not text.isprintable():
        text = "".join(char if char.isprintable() else " " for char in text)
    text = " ".join(text.split())
    return "" if text.lower() in _MISSING else text


def entry_of(record: Record, origin: str | None, group: str) -> Entry | None:
    """None for a record with neither name nor URL. `origin` is the URL of a remote listing."""
    cells = {column_key(column): text for column, v in record.items() if (text := clean(v))}

    def first(role: str) -> str:
        return next((cells[column] for column in _ROLES[role].split() if column in cells), "")

    given = first("url")
    address, obstacle = _address(given, origin)
    own = _name_in(address or given)
    name = clean(first("name") or cells.get(KEY) or own, LONGEST_NAME)
    if not name:
        return None
    sizes = _sizes(first("shape"), first("axes"), ".zarr" in given and "shape" in cells)
    listed = {axis: _count(first(role)) for axis, role in zip("xyzct", NUMERIC_ROLES, strict=False)}
    if listed["x"] or listed["y"]:
        # A table of sizes leaves blank the axes that an image lacks.
        sizes = {"t": 1} if "sizet" in map(column_key, record) else {}
    sizes |= {axis: count for axis, count in listed.items() if count}
    dtype = first("dtype")
    if given.endswith(".raw") and (layout := layout_in_name(given.rpartition("/")[2])):
        sizes = dict(zip("xyz", layout.shape, strict=True)) | sizes
        dtype = f"int{8 * int(layout.dtype[2:])}"
    shape = (sizes["x"], sizes["y"], sizes.get("z", 1)) if {"x", "y"} <= sizes.keys() else None
    size = _bytes(cells)
    if shape and (bits := re.fullmatch(r"(?:u?int|float)(8|16|32|64)", dtype.lower())):
        size = prod(sizes.values()) * int(bits[1]) // 8
    group = "/".join(filter(None, [cells.get(PARENTS), first("group")])) or group
    description = first("description")
    taken = {name, description, first("group"), dtype}
    keywords = (
        text
        for column, text in cells.items()
        if (column in _WORDY or column not in _KNOWN) and column not in (KEY, PARENTS)
        if text not in taken and not _NOISE.search(column) and _is_wordy(text)
    )
    return Entry(
        name,
        address,
        obstacle,
        clean(re.sub(r"\.(csv|tsv|json)$", "", group), LONGEST_NAME),
        description,
        alias=clean(cells.get(KEY) or own, LONGEST_NAME),
        keywords=clean(" ".join(dict.fromkeys(keywords))),
        credit=first("credit"),
        fields=tuple(filter(None, re.split(r"\s*[,;|+]\s*", first("fields")))),
        shape=shape,
        channels=sizes.get("c"),
        times=sizes.get("t"),
        years=years_in(f"{first('first')} {first('last')} {first('period')}"),
        bytes=size if size and size < _LARGEST else None,
    )


def years_in(text: str) -> tuple[int, int] | None:
    years = [int(year) for year in re.findall(r"(?<![\d.])(1[6-9]\d\d|2[0-3]\d\d)(?!\d)", text)]
    return (min(years), max(years)) if years else None


def _address(given: str, origin: str | None) -> tuple[str | None, str]:
    """Only a URL passes: whoever wrote a listing must not choose which local files are read."""
    if not given:
        return None, ""
    if unknown := re.search(r"\$\(\w*\)", given):
        return None, f"its URL has a placeholder, {unknown[0]}, that the listing does not fill in"
    if origin and re.match(r"\w[^:\\]*$", given):
        given = urljoin(public(origin), given)
    if not is_url(given) or given.lower().startswith("file:"):
        return None, (
            "its listing names a local file, which a listing may not do. If the file is yours, "
            "give its path to `ocula catalog add`"
        )
    if (scheme := given.partition(":")[0].lower()) not in SCHEMES:
        return None, f"its address starts with {scheme[:20]}://, which Ocula cannot read"
    try:
        address_of(given)
    except OculaError:
        return None, "its URL is not valid"
    return given, ""


def _name_in(address: str) -> str:
    """The part of an address that names the dataset: visus.idx and 0 do not."""
    try:
        path = unquote(urlsplit(address).path) if is_url(address) else address.replace("\\", "/")
        last = name_of(address) if is_url(address) else path.rstrip("/").rpartition("/")[2]
    except ValueError:
        return ""
    if "dataset=" in address:
        return last
    stem = re.sub(r"(\.ome)?\.(zarr|idx)$", "", last)
    parent = Path(path).parent.name
    is_part = stem in ("visus", "data") or not Path(last).suffix
    return f"{parent}/{stem}" if is_part and parent and is_url(address) else stem


def _sizes(shape: str, axes: str, is_zarr: bool) -> dict[str, int]:
    counts = [_count(part) for part in re.split(r"\s*[,;x×*\s]\s*", shape.strip("[]() ").lower())]
    # 1,048,576 in a column of sizes is a number of bytes.
    if not (2 <= len(counts) <= 5 and all(counts)) or re.search(r",0|^\d,\d{3},\d{3}$", shape):
        return {}
    named = [name[0] for name in re.findall(r"[a-z]+", axes.lower())]
    if len(named) == 1:
        named = list(axes.lower())
    if len(named) != len(counts):
        is_array_order = is_zarr and not re.search("[x×]", shape.lower())
        named = list("tczyx"[-len(counts) :] if is_array_order or len(counts) == 5 else "xyzt")
    elif "t" not in named:
        named, counts = [*named, "t"], [*counts, 1]
    return {axis: n for axis, n in zip(named, counts, strict=False) if n and axis in "xyzct"}


def _count(text: str) -> int | None:
    return int(text) or None if re.fullmatch(r"[0-9]{1,15}", text) else None


def _bytes(cells: Mapping[str, str]) -> int | None:
    said = [cells[column] for column in columns_of("bytes") if column in cells]
    for unit in ("kB", "MB", "GB"):
        said += [f"{cells[column]} {unit}" for column in columns_of(unit) if column in cells]
    for text in said:
        text = re.sub(r"^(\d+),(\d\d?\s*[a-zA-Z]+)$", r"\1.\2", text)
        if re.fullmatch(r"\d(,\d{3})+|\d+(,\d{3})*,0\d\d(,\d{3})*", text):
            text = text.replace(",", "")
        if re.fullmatch(r"[\d.]+\s*[a-zA-Z]*", text):
            with suppress(ValueError, OverflowError):
                return int(_BYTES.validate_python(text))
    return None


def _is_wordy(text: str) -> bool:
    return bool(re.search(r"[^\W\d_]{2}", text)) and not is_url(text)
