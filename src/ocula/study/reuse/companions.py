"""Which file stands to a new dataset as a label map or a sample sheet stood to the study's."""

import posixpath
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path, PurePosixPath

from ocula.errors import Refusal
from ocula.sources import fence
from ocula.sources.addresses import is_url, name_of
from ocula.sources.names import suffix_of

_WORD = re.compile(r"[^\W\d_]+|\d+|.", re.DOTALL)


def companion_of(new: str, old: str, companion: str) -> str:
    """`companion` itself where it is plainly one for all, such as an atlas in another folder."""
    if is_url(companion) != is_url(old) or _split(new)[0] == _split(old)[0]:
        return companion
    guesses = list(dict.fromkeys(guesses_at(new, old, companion)))
    if found := next(filter(_may_be_there, guesses), None):
        return found
    folder = posixpath.dirname
    is_apart = folder(_posix(companion)) != folder(_posix(old))
    is_named_alike = posixpath.basename(_split(old)[0]) in name_of(companion)
    if is_apart and name_of(guesses[0]) == name_of(companion) and not is_named_alike:
        shared = posixpath.commonpath([_posix(old), _posix(companion)])
        if _posix(new).startswith(shared):
            return companion
    raise Refusal(
        f"It has no {name_of(guesses[0])} to go with it, as {name_of(companion)} goes with "
        f"{name_of(old)}."
    )


def guesses_at(new: str, old: str, companion: str) -> Iterator[str]:
    """In the same place as seen from the data, with what differs in the data's name changed."""
    (was, old_suffix), (now, new_suffix), (own, suffix) = map(_split, (old, new, companion))
    folder, _, name = posixpath.relpath(own, posixpath.dirname(was)).rpartition("/")
    old_name, new_name = posixpath.basename(was), posixpath.basename(now)
    whole = re.compile(rf"(?<![^\W_]){re.escape(old_name)}(?![^\W_])")
    if whole.search(name):
        name = whole.sub(lambda _: new_name, name, count=1)
    else:
        name = _changed(_changed(name, old_name, new_name), was, now, unless=name)
    scheme, _, base = posixpath.dirname(now).rpartition("://")
    path = posixpath.normpath(posixpath.join(base, _changed(folder, was, now), name))
    for ending in (suffix, new_suffix) if suffix == old_suffix else (suffix,):
        yield f"{scheme}://{path}{ending}" if scheme else str(Path(path + ending))


def _changed(text: str, old: str, new: str, unless: str | None = None) -> str:
    """With each word that differs between `old` and `new` exchanged. With `unless`, a text that
    is no longer that one has been changed already."""
    if unless not in (None, text):
        return text
    before, after, words = map(_WORD.findall, (old, new, text))
    edits = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    # A word is known by the one before it too, so that the 01 of ses-01 is not that of sub-01.
    swaps = [
        (before[max(a - 2, 0) : a], before[a:b], after[c:d])
        for how, a, b, c, d in edits
        if how == "replace"
    ]
    for lead, gone, come in reversed(swaps):
        places = [at for at in range(len(words)) if words[at : at + len(gone)] == gone]
        led = [at for at in places if words[max(at - len(lead), 0) : at] == lead]
        for at in reversed(led or places):
            words[at : at + len(gone)] = ["".join(come) + "\0"]
    return "".join(words).replace("\0", "")


def _posix(address: str) -> str:
    return address if is_url(address) else Path(address).as_posix()


def _split(address: str) -> tuple[str, str]:
    whole = _posix(address).rstrip("/")
    cut = len(whole) - len(suffix_of(Path(PurePosixPath(whole).name)))
    is_bare = not is_url(address) and Path(address).is_dir() and not whole.endswith(".zarr")
    return (whole, "") if is_bare else (whole[:cut], whole[cut:])


def _may_be_there(address: str) -> bool:
    return is_url(address) or (fence.allows(Path(address)) and Path(address).exists())
