"""An IDX header, in its text form or its XML form."""

import re
from dataclasses import dataclass
from typing import Any
from xml.etree import ElementTree

import numpy as np
from numpy.typing import NDArray

from ocula.sources.grid import Region
from ocula.sources.reader import MOST_STEPS
from ocula.sources.stores.idx.hz import powers

_MOST_BLOCK_BITS = 28
_MOST_FIELDS = 4096
_NOT_IDX = "it does not begin as such a header does"


@dataclass(frozen=True)
class StoredField:
    name: str
    type: str
    """As written: `float32`, `uint8[3]` or `3*uint8`."""
    options: dict[str, str]

    @property
    def components(self) -> int:
        found = re.search(r"^(\d+)\*|\[(\d+)\]$", self.type)
        return int(found[1] or found[2]) if found else 1

    @property
    def dtype(self) -> np.dtype[Any] | None:
        found = re.fullmatch(
            r"(?:\d+\*)?(u?int(?:8|16|32|64)|float(?:32|64))(?:\[\d+\])?", self.type
        )
        return np.dtype(found[1]).newbyteorder("<") if found and self.components else None

    @property
    def sample_bytes(self) -> int:
        return self.components * self.dtype.itemsize if self.dtype else 1

    @property
    def codec(self) -> str:
        return self.options.get("default_compression", "").strip().lower()

    @property
    def is_hz(self) -> bool:
        layout = self.options.get("default_layout", self.options.get("format", ""))
        return layout == "0" or "hz" in layout

    @property
    def fill(self) -> NDArray[Any]:
        return np.array(float(self.options.get("default_value") or 0)).astype(self.dtype)


@dataclass(frozen=True)
class Header:
    version: int
    bitmask: str
    """Without its leading V."""
    box: Region
    fields: tuple[StoredField, ...]
    block_bits: int
    blocks_per_file: int
    interleave: int
    file_template: str
    time_template: str
    times: tuple[int, ...]
    """Empty where the header does not list them."""
    is_arco: bool
    to_world: NDArray[np.float64] | None
    """A 4 × 4 matrix, from indices at full resolution."""


def parse_header(body: bytes | bytearray) -> Header:
    text = body.decode("utf-8-sig", errors="replace").strip()
    said, fields, spans = _from_xml(text) if text.startswith("<") else _from_text(text)
    if not {"version", "bits", "box"} <= said.keys() or not fields:
        raise ValueError("its header lacks a version, a bitmask, a box or fields")
    if len(fields) > _MOST_FIELDS:
        raise ValueError(f"it has over {_MOST_FIELDS:,} fields")
    version, bitmask = _whole(said, "version"), _bitmask(said["bits"])
    if not 1 <= version <= 6:
        raise ValueError(f"it is of version {version}, and versions 1 to 6 are read")
    box = _box(said["box"], bitmask, is_inclusive=not text.startswith("<"))
    bits = _whole(said, "bitsperblock") or 16
    if arco := _whole(said, "arco"):
        bits = (arco // max(field.sample_bytes for field in fields)).bit_length() - 1
    if not 0 <= (bits := min(bits, len(bitmask))) <= _MOST_BLOCK_BITS:
        raise ValueError(f"its blocks hold 2^{bits} samples, and the limit is 2^{_MOST_BLOCK_BITS}")
    per_file, template = _whole(said, "blocksperfile"), said.get("filename_template", "")
    if per_file == -1 or (per_file == 0 and "%" not in template):
        per_file = 1 << (len(bitmask) - bits)
    interleave = max(_whole(said, "interleave block") or _whole(said, "interleave"), 1)
    return Header(
        version,
        bitmask,
        box,
        tuple(fields),
        bits,
        per_file,
        interleave,
        template,
        said.get("time_template", ""),
        _times(spans),
        bool(arco),
        _to_world(said, box, 3 if "2" in bitmask else 2),
    )


_Parts = tuple[dict[str, str], list[StoredField], list[list[str]]]


def _from_text(text: str) -> _Parts:
    said: dict[str, list[str]] = {}
    value = None
    for line in filter(None, (line.partition("#")[0].strip() for line in text.splitlines())):
        if key := re.fullmatch(r"\((.*)\)", line):
            value = said[key[1]] = []
        elif value is None:
            raise ValueError(_NOT_IDX)
        else:
            value.append(line)
    joined = {key: " ".join(lines) for key, lines in said.items()}
    fields = [_field(part) for part in _split_fields(joined.get("fields", "")) if part.strip()]
    words, spans = joined.get("time", "").split(), [["0"]]
    if len(words) == 3 and re.fullmatch(r"\*|[-+.\deE]+", words[0]):
        joined["time_template"], spans = words[2], [] if words[0] == "*" else [words[:2]]
    elif words:
        joined["time_template"] = words[0]
        spans = [span.split(",") for span in re.findall(r"\(([^()]*)\)", joined["time"])]
    return joined, fields, spans


def _split_fields(text: str) -> list[str]:
    """At each + that is not inside brackets, as in max(1e+20)."""
    cuts, depth = [-1], 0
    for mark in re.finditer(r"[()+]", text):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "+" and not depth:
            cuts.append(mark.start())
    return [text[start + 1 : stop] for start, stop in zip(cuts, [*cuts[1:], None], strict=True)]


def _field(text: str) -> StoredField:
    name, kind, rest = [*text.split(maxsplit=2), "", ""][:3]
    options = dict(re.findall(r"\b(\w{1,40})\(([^()]*)\)", rest))
    if re.search(r"\bcompressed\b", rest):
        options.setdefault("default_compression", options.get("compressed") or "zip")
    return StoredField(name, kind.lower(), options)


def _from_xml(text: str) -> _Parts:
    if re.search("<!(DOCTYPE|ENTITY)", text, re.IGNORECASE):
        raise ValueError(f"{_NOT_IDX}: it is a web page, or XML that declares entities")
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise ValueError(f"its XML is damaged ({error})") from error
    if root.find(".//dataset") is not None or "Multiple" in root.get("typename", ""):
        raise ValueError("it is a mosaic or a list of datasets; open one of its members")
    if (node := next(root.iter("idxfile"), None)) is None:
        raise ValueError(_NOT_IDX)
    said = node.attrib | {child.tag: child.get("value", "") for child in node}
    said |= {"bits": said.get("bitmask", ""), "interleave": said.get("block_interleaving", "")}
    fields = [
        StoredField(child.get("name", ""), child.get("dtype", "").lower(), child.attrib)
        for child in node.iterfind("field")
    ]
    spans = [
        [step.get("when", "0")]
        if "when" in step.attrib
        else [step.get("from", "0"), step.get("to", "0"), step.get("step", "1")]
        for step in node.iter("timestep")
    ]
    return said, fields, spans or ([] if said.get("time_template") else [["0"]])


def _whole(said: dict[str, str], key: str) -> int:
    if not re.fullmatch(r"-?\d{1,18}|", text := said.get(key, "").strip()):
        raise ValueError(f"its header's {key} is not a whole number")
    return int(text or 0)


def _numbers(text: str, key: str) -> list[float]:
    try:
        numbers = [float(word) for word in text.split()]
    except ValueError:
        numbers = []
    if not numbers or not np.isfinite(numbers).all():
        raise ValueError(f"its header's {key} is not made of numbers")
    return numbers


def _bitmask(text: str) -> str:
    if text.startswith("F"):
        raise ValueError("its bitmask starts with F, a layout of blocks that is not read")
    if re.fullmatch(r"V\d*[3-9]\d*", text[:64]):
        raise ValueError("it has more than three axes")
    if not re.fullmatch(r"V[012]{1,62}", text):
        raise ValueError("its bitmask is not a V and up to 62 digits")
    return text[1:]


def _box(text: str, bitmask: str, is_inclusive: bool) -> Region:
    ends = [int(number) for number in _numbers(text, "box")]
    spans = [(a, b + is_inclusive) for a, b in zip(ends[::2], ends[1::2], strict=False)]
    x, y, z = [*spans, (0, 1), (0, 1), (0, 1)][:3]
    sides = zip((x, y, z), powers(bitmask), strict=True)
    if not all(0 <= start < stop <= side for (start, stop), side in sides):
        raise ValueError("its box is empty, or larger than its bitmask allows")
    return x, y, z


def _times(spans: list[list[str]]) -> tuple[int, ...]:
    times: set[int] = set()
    count = 0
    for span in spans:
        first, *rest = (int(number) for number in _numbers(" ".join(span), "time"))
        last, step = rest[0] if rest else first, max(rest[1], 1) if rest[1:] else 1
        if (count := count + max((last - first) // step + 1, 0)) > MOST_STEPS:
            raise ValueError(f"it claims {count:,} time steps, over the limit of {MOST_STEPS:,}")
        times.update(range(first, last + 1, step))
    return tuple(sorted(times))


def _to_world(said: dict[str, str], box: Region, axes: int) -> NDArray[np.float64] | None:
    """A physical box spans the logical one, whose upper ends lie one step past the last sample."""
    matrix = np.eye(4)
    if said.get("physic_box"):
        ends = _numbers(said["physic_box"], "physic_box")
        for axis, low, high in zip(range(axes), ends[::2], ends[1::2], strict=False):
            start, stop = box[axis]
            matrix[axis, axis] = (high - low) / (stop - start)
            matrix[axis, 3] = low - start * matrix[axis, axis]
    elif said.get("logic_to_physic"):
        numbers = _numbers(said["logic_to_physic"], "logic_to_physic")
        if len(numbers) not in (9, 16):
            raise ValueError("its header's logic_to_physic is not a 3 × 3 or 4 × 4 matrix")
        kept = [0, 1, 3] if len(numbers) == 9 else [0, 1, 2, 3]
        matrix[np.ix_(kept, kept)] = np.reshape(numbers, (len(kept), -1))
    return None if (matrix == np.eye(4)).all() else matrix
