"""Where IDX blocks are kept: many to a file, one to a file, or behind mod_visus.

Each layout turns the blocks of a read into tasks that fetch and place them.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby
from urllib.parse import quote, urlencode, urlsplit

import numpy as np

from ocula.sources.stores.idx.blocks import Assembly, check_codec
from ocula.sources.stores.idx.header import Header
from ocula.sources.stores.idx.hz import Block
from ocula.sources.stores.transport.crew import Task
from ocula.sources.stores.transport.files import Content, Damaged, File, Folder, Span, runs
from ocula.sources.stores.transport.web import WebFile, WebFolder

BATCH = 8
"""Blocks in one request to mod_visus. Each adds nine headers, and proxies limit those."""
_LARGEST_TABLE = 2**26
_CODECS = {0: "raw", 3: "zip", 4: "jpg", 5: "exr", 6: "png", 7: "lz4", 8: "zfp"}
_ROW_MAJOR = 0x10
_SLOT = re.compile(r"%0(\d)x")


class Classic:
    """Files that each start with a table of their blocks, field by field."""

    def __init__(self, header: Header, folder: Folder) -> None:
        self._header, self._folder = header, folder
        template = header.file_template.replace("\\", "/").replace("$(CurrentFileDirectory)", ".")
        if not template or header.blocks_per_file < 1:
            raise ValueError("its header does not say which files hold its blocks")
        if "%" in _SLOT.sub("", template) or "%00x" in template:
            raise ValueError("its filename_template has a slot that is not like %04x")
        if not re.fullmatch(r"[^%]*(%\d{0,2}d[^%]*)?", header.time_template):
            raise ValueError("its time template is not like time%04d/")
        if folder.is_remote and re.match(r"/|\w+:", template):
            raise ValueError("its header names files on another machine's disk")
        self._template = template.removeprefix("./")
        self._words = 10 if header.version == 6 else 3
        if 4 * self._words * header.blocks_per_file > _LARGEST_TABLE:
            raise ValueError(f"it claims {header.blocks_per_file:,} blocks in each file")

    @property
    def root(self) -> str:
        start, slot, _ = self._template.partition("%")
        return start.rpartition("/")[0] if slot else start

    def tasks(self, blocks: list[Block], read: Assembly) -> Iterator[Task]:
        files: dict[int, list[tuple[int, Block]]] = defaultdict(list)
        step = self._header.interleave
        for block in blocks:
            row = block.number // step % self._header.blocks_per_file
            files[block.number - step * row].append((row, block))
        for first, rows in files.items():
            file = self._folder.file(self._key(first, read.time), read.crew)
            yield partial(self._look_up, file, rows, read)

    def _key(self, number: int, time: int) -> str:
        """The number fills the slots from the right, and what is left over repeats the first."""
        start, *rest = _SLOT.split(self._template)
        if not rest:
            return start
        name, widths = "", [int(width) for width in rest[::2]]
        for width, after in reversed(list(zip(widths, rest[1::2], strict=True))):
            number, part = divmod(number, 16**width) if self._header.version > 4 else (0, number)
            name = f"{part:0{width}x}{after}{name}"
        while number:
            number, part = divmod(number, 16 ** widths[0])
            name = f"{part:0{widths[0]}x}/{name}"
        when = self._header.time_template
        return start + (when % time if "%" in when else when) + name

    def _look_up(self, file: File, rows: list[tuple[int, Block]], read: Assembly) -> list[Task]:
        header, width = self._header, 4 * self._words
        preamble = {1: 0, 6: 40}.get(header.version, 16)
        table = preamble + width * header.blocks_per_file * header.fields.index(read.field)
        first, last = min(row for row, _ in rows), max(row for row, _ in rows)
        data = preamble + width * header.blocks_per_file * len(header.fields)

        def entries(content: Content) -> list[tuple[Span, int]] | None:
            if content.body is None:
                return None
            words = np.frombuffer(content.body, ">u4").reshape(-1, self._words)
            found = [_entry(words[row - first].tolist()) for row, _ in rows]
            if any(all(at) and (at[0] < data or at[1] > read.packed_bytes) for at, _ in found):
                raise Damaged("has a corrupt table of blocks")
            return found

        span = table + width * first, width * (last - first + 1)
        found = file.read(entries, _LARGEST_TABLE, span) or [((0, 0), 0)] * len(rows)
        stored = [(at, (block, flags)) for (at, flags), (_, block) in zip(found, rows, strict=True)]
        read.lack([block for at, (block, _) in stored if not all(at)])
        # A run never spans tiers, so that a finer read finds a coarser one's runs in the cache.
        tiers = groupby((part for part in stored if all(part[0])), lambda part: part[1][0].tier)
        return [
            partial(file.read, partial(_place_run, run, read), at[1], at)
            for _, parts in tiers
            for at, run in runs(parts)
        ]


def _entry(words: list[int]) -> tuple[Span, int]:
    """A block's place and its flags, which before version 6 said only whether it is zipped."""
    if len(words) == 3:
        return (words[0], words[1]), 3 * bool(words[2])
    return (words[3] << 32 | words[2], words[4]), words[5]


def _place_run(run: list[tuple[slice, tuple[Block, int]]], read: Assembly, got: Content) -> None:
    if got.body is None:
        raise Damaged("has gone")
    for part, (block, flags) in run:
        codec = _CODECS.get(flags & 0xF, "an unknown codec")
        read.place(block, memoryview(got.body)[part], codec, not flags & _ROW_MAJOR)


class Arco:
    """One bare block in each file, as cloud storage likes it."""

    def __init__(self, root: str, folder: Folder) -> None:
        self.root, self._folder = root, folder

    def tasks(self, blocks: list[Block], read: Assembly) -> Iterator[Task]:
        check_codec(read.field.codec)
        return (partial(self._fetch, block, read) for block in blocks)

    def _fetch(self, block: Block, read: Assembly) -> None:
        def place(content: Content) -> None:
            if content.body is None:
                return read.lack([block])
            # With no codec declared, OpenVisus writes raw blocks to disk and zips them for a cloud.
            is_raw = len(content.body) == read.block_bytes
            codec = read.field.codec or ("raw" if is_raw else "zip")
            return read.place(block, content.body, codec, read.field.is_hz)

        number = "/".join(re.findall("....", f"{block.number:016x}"))
        key = f"{self.root}/{read.time}/{read.field.name}/{number}.bin"
        self._folder.file(key, read.crew).read(place, read.packed_bytes)


class ModVisus:
    """Asked for blocks and not for boxes, whose replies would pass off absent blocks as zeros."""

    root = ""

    def __init__(self, url: str, folder: WebFolder) -> None:
        self._url, self._folder = url, folder

    def tasks(self, blocks: list[Block], read: Assembly) -> Iterator[Task]:
        for _, members in groupby(blocks, lambda block: block.tier):
            tier = list(members)
            for start in range(0, len(tier), BATCH):
                yield partial(self._fetch, tier[start : start + BATCH], read)

    def _fetch(self, blocks: list[Block], read: Assembly) -> None:
        url = visus_url(
            self._url,
            action="blockquery",
            field=read.field.name,
            time=str(read.time),
            compression="zip",
            block=" ".join(str(block.number) for block in blocks),
        )
        file = WebFile(self._folder, url, f"the reply for block {blocks[0].number}", read.crew)
        file.read(partial(_place_batch, blocks, read), len(blocks) * read.packed_bytes)


def visus_url(url: str, **asked: str) -> str:
    """The dataset's URL with these parameters, and without those meant for other clients."""
    parts = urlsplit(url)
    dropped = {"action", "cached", "compression", "format", "field", "time", *asked}
    kept = [part for part in parts.query.split("&") if part.partition("=")[0] not in dropped]
    query = "&".join(filter(None, [*kept, urlencode(asked, quote_via=quote)]))
    return parts._replace(query=query).geturl()


def _place_batch(blocks: list[Block], read: Assembly, reply: Content) -> None:
    said, body, start, absent = reply.headers, memoryview(reply.body or b""), 0, []
    is_single = len(blocks) == 1 and "response-compose-num" not in said
    if reply.body is None and not (is_single and _is_absent(said.get("visus-errormsg"))):
        raise ValueError(f"the server says: {said.get('visus-errormsg', 'not found')}")
    if not is_single and said.get("response-compose-num") != str(len(blocks)):
        raise Damaged("does not hold the blocks that were asked for")
    for place, block in enumerate(blocks):
        end = "" if is_single else f"-{place}"
        status = said.get(f"status{end}", "200" if reply.body else "404" if is_single else "")
        size = said.get(f"body-size{end}", str(len(body)))
        if status not in ("200", "404") or not size.isdigit():
            raise Damaged(f"reports the error {status[:3]}")
        packed, start = body[start : start + int(size)], start + int(size)
        if status == "404":
            absent.append(block)
        else:
            is_hz = "hz" in said.get(f"visus-layout{end}", "")
            read.place(block, packed, said.get(f"visus-compression{end}", ""), is_hz)
    read.lack(absent)


def _is_absent(message: str | None) -> bool:
    """A 404 also stands for an unknown dataset or field, and for a web server with no mod_visus."""
    return message is not None and not message.startswith(("Cannot find", "unknown action"))
