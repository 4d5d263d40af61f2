"""Entries from the data itself: a folder, a file, or one dataset's URL."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from ocula import sources
from ocula.catalog.entry import Entry
from ocula.catalog.listings.records import LONGEST_NAME, clean, entry_of, years_in
from ocula.errors import OculaError
from ocula.progress import progress
from ocula.settings import Settings
from ocula.sources.addresses import name_of
from ocula.sources.collection import MOST_FOLDERS, Collection
from ocula.sources.names import DATA_SUFFIXES, stem_of, suffix_of
from ocula.wording import listing, plural


def of_folder(folder: Path, settings: Settings, notes: list[str]) -> list[Entry]:
    collection = Collection(folder)
    members = [member for member in collection.datasets if member.kind == "data"]
    entries, unread = [], []
    with progress("Reading headers", len(members)) as advance:
        for member in members:
            group = clean("/".join([folder.name, *member.name.split("/")[:-1]]))
            entry = replace(_at(member.path, group), description=clean(collection.about(member)))
            try:
                entries.append(_described(entry, settings))
            except OculaError:
                entries.append(entry)
                unread.append(member.name)
            advance(1)
    if unread:
        names = listing(unread, most=5)
        notes.append(f"Listed by name only, as `ocula info` cannot read them: {names}.")
    if tables := len(collection.datasets) - len(members):
        notes.append(f"Left out {plural(tables, 'table')}; a listing is added by its own path.")
    if not collection.is_complete:
        notes.append(f"Only the first {MOST_FOLDERS:,} folders were looked into.")
    return entries


def of_file(path: Path, settings: Settings) -> Entry:
    return _described(_at(path, clean(path.parent.name)), settings)


def of_url(url: str, host: str, settings: Settings, notes: list[str]) -> Entry:
    entry = entry_of({"url": url}, None, host)
    if entry is None or entry.address is None:
        raise OculaError(f"{url} names no dataset.")
    if suffix_of(Path(name_of(url))) in DATA_SUFFIXES:
        notes.append("It is a plain file, so it was neither read nor checked.")
        return entry
    return _described(entry, settings)


def _at(path: Path, group: str) -> Entry:
    name = clean(stem_of(path).removesuffix(".zarr").removesuffix(".ome"), LONGEST_NAME)
    return Entry(name or path.name, str(path), group=group, alias=clean(path.name))


def _described(entry: Entry, settings: Settings) -> Entry:
    description = sources.open_source(entry.require_address(), settings=settings).describe()
    fields, times = description.fields, len(description.times)
    step = sum(one.samples * one.components * np.dtype(one.dtype).itemsize for one in fields)
    dates = [label for label in description.time_labels if label[4:5] == "-"]
    return replace(
        entry,
        keywords=clean(" ".join([description.format, *(field.long_name for field in fields)])),
        fields=tuple(clean(field.name) for field in fields),
        shape=fields[0].grid.shape if fields[0].grid else None,
        channels=sum(field.role == "channel" for field in fields) or None,
        times=times,
        years=years_in(" ".join(dates)),
        bytes=min(step * times, 2**62),
    )
