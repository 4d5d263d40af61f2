"""Which files of a folder are the planes of one image, and what their names say of each."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from ocula.sources.names import DATA_SUFFIXES, stem_of, suffix_of, visible_entries

_NUMBER = re.compile(r"(\d+)")
_AXES = {
    "c": "c ch chan channel w wave",
    "t": "t tp tm time timepoint frame",
    "z": "z zs zslice slice plane section",
    "": "run sample well field fov pos position site series scene tile stage case patient",
}
"""By the word before a number. The last are of separate images, and so of a collection."""
_AXIS_OF = {word: axis for axis, words in _AXES.items() for word in words.split()}
_LEAST = 3
"""Of planes whose names have a bare number: two such files are as likely two pictures."""


@dataclass(frozen=True)
class Sequence:
    files: dict[tuple[str, int, int], Path]
    """By channel, and by the numbers of the time step and the plane."""
    strays: list[Path]
    """TIFFs beside them that are named in another way."""


def sequence_in(folder: Path) -> Sequence | None:
    """None where the folder holds whole stacks, separate pictures, or mostly other data."""
    data = [path for path in visible_entries(folder) if suffix_of(path) in DATA_SUFFIXES]
    tiffs = [path for path in data if DATA_SUFFIXES[suffix_of(path)] == "tiff.Tiff"]
    parts = {path: _NUMBER.split(stem_of(path)) for path in tiffs}
    patterns = {path: tuple(map(str.casefold, own[::2])) for path, own in parts.items()}
    counts = Counter(patterns.values())
    if len(tiffs) < 2:
        return None
    usual, most = counts.most_common(1)[0]
    alike = {one for one, count in counts.items() if len(one) == len(usual) and 2 * count > most}
    members = {path: parts[path] for path in tiffs if patterns[path] in alike}
    if most < 2 or len(members) < 0.75 * len(data) or not (files := _placed(members)):
        return None
    if not all(map(_is_one_plane, {min(members), max(members)})):
        return None
    return Sequence(files, [path for path in tiffs if path not in members])


def _placed(members: dict[Path, list[str]]) -> dict[tuple[str, int, int], Path] | None:
    """Each name is text and numbers in turn. Text that differs names a channel: DAPI_z01."""
    columns = list(zip(*members.values(), strict=True))
    texts = [at for at, own in enumerate(columns) if not at % 2 and len(_folded(own)) > 1]
    numbers = [at for at, own in enumerate(columns) if at % 2 and len({*map(int, own)}) > 1]
    named = {at: _AXIS_OF.get(_last_word(columns[at - 1][0])) for at in numbers}
    where = {axis: at for at, axis in named.items() if axis}
    bare = [at for at, axis in named.items() if axis is None]
    if len(bare) == 1 and "z" not in where and not texts:
        if len({*columns[bare[0]]}) < _LEAST or _last_word(columns[bare[0] - 1][0]) == "s":
            return None
        where["z"] = bare[0]
    if len(where) != len(numbers) or len(texts) > 1 or (texts and "z" not in where):
        return None
    words = _differing(columns[texts[0]]) if texts else {}
    files = {}
    for path, own in members.items():
        c, t, z = (int(own[where[axis]]) if axis in where else 0 for axis in "ctz")
        channel = words[own[texts[0]]] if texts else f"c{c}" if "c" in where else ""
        files[channel, t, z] = path
    return files if len(files) == len(members) else None


def _folded(texts: tuple[str, ...]) -> set[str]:
    return set(map(str.casefold, texts))


def _last_word(text: str) -> str:
    return str(re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", text.rstrip("_-=. "))[-1]).lower()


def _differing(texts: tuple[str, ...]) -> dict[str, str]:
    """Each text without the words that all have."""
    words = {text: re.findall(r"[^\W_]+", text) for text in set(texts)}
    shared = set.intersection(*({word.casefold() for word in own} for own in words.values()))
    return {
        text: " ".join(word for word in own if word.casefold() not in shared) or "image"
        for text, own in words.items()
    }


def _is_one_plane(path: Path) -> bool:
    """A damaged file counts, so that the reader can say what is wrong with it."""
    import tifffile

    from ocula.sources.reader import captured_log

    try:
        with captured_log("tifffile"), tifffile.TiffFile(path) as tiff:
            # Past 4 GB, ImageJ writes a whole stack behind one page.
            planes = (tiff.imagej_metadata or {}).get("images", 1)
            return not tiff.pages.is_multipage and planes == tiff.pages.first.imagedepth == 1
    except Exception:
        return True
