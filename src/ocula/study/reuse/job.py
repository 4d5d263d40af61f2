"""One file's share of the work: its picture and numbers, kept so that a rerun can skip it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import xxhash

import ocula
from ocula.analysis.workspace import Workspace
from ocula.engine.draft import Status
from ocula.errors import OculaError, Refusal
from ocula.models.team import Team
from ocula.runtime.aside import aside
from ocula.settings import Settings
from ocula.sources import address_of, fence, fingerprint, kind_of
from ocula.sources.addresses import is_url, name_of, remember
from ocula.sources.names import TABLE_SUFFIXES, suffix_of
from ocula.state.scene import Scene
from ocula.store.journal import Json
from ocula.study import files, media
from ocula.study.references import moved
from ocula.study.reuse.companions import companion_of
from ocula.study.reuse.following import Following
from ocula.study.reuse.recipe import Recipe
from ocula.study.reuse.views import View
from ocula.wording import listing

if TYPE_CHECKING:
    from ocula.study.reuse.scales import Scales

FOLDER_ENDING = "_files"
_RECEIPT = ".replay.json"


@dataclass(frozen=True)
class Result:
    source: str
    name: str
    """What its outputs are called."""
    status: Status = "failed"
    reason: str = ""
    skipped: bool = False
    """Whether it was finished before."""
    warnings: list[str] = field(default_factory=list)
    answers: list[tuple[str, Json]] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    tables: list[str] = field(default_factory=list)
    """The roles of the files that hold measurements."""
    state: Json = field(default_factory=dict)
    """The scene or the figure, under that key."""


@dataclass(frozen=True)
class Order:
    """What is the same for every file."""

    recipe: Recipe
    held: "View | Scales | None"
    columns: tuple[str, ...]
    """Those of the study's table that it asked for by name."""
    pixels: tuple[int, int] | None
    out: Path
    settings: Settings
    fence: fence.Fence | None
    urls: tuple[str, ...]
    """With their passwords."""

    @property
    def mark(self) -> str:
        """Of all that shapes a result, besides the data."""
        moves = [(move.request, move.steps, move.is_undone) for move in self.recipe.moves.values()]
        shaping = ocula.__version__, self.recipe.start, moves, self.held, self.pixels
        return xxhash.xxh3_128_hexdigest(ascii(shaping).encode())


@dataclass(frozen=True)
class Job:
    order: Order
    source: str
    name: str
    mark: str

    def run(self) -> Result:
        try:
            return aside(self._result)
        except OculaError as error:
            with suppress(OculaError, OSError):
                self._clear()
            return Result(self.source, self.name, reason=str(error))

    @property
    def _folder(self) -> Path:
        return self.order.out / f"{self.name}{FOLDER_ENDING}"

    @property
    def _image(self) -> Path:
        return self.order.out / f"{self.name}.png"

    def _result(self) -> Result:
        fence.put_up(self.order.fence)
        for url in self.order.urls:
            remember(url)
        folder = None if is_url(self.source) else Path(self.source).parent
        workspace = Workspace(self.order.settings, folder)
        workspace.team = Team(self.order.settings)
        following = Following(self.order.recipe, self._places(), workspace)
        start = following.start
        marks = {one: _mark(one, start, workspace) for one in following.places.values()}
        if earlier := self._finished(marks):
            return earlier
        with files.writing(self.order.out):
            self._clear()
            with TemporaryDirectory(dir=self.order.out, prefix=f".{self.name}.") as scratch:
                (draft := Path(scratch, "files")).mkdir()
                result = self._made(following, draft)
                receipt = {"mark": self.mark, "data": marks, "result": asdict(result)}
                (draft / _RECEIPT).write_text(json.dumps(receipt, default=str), encoding="utf-8")
                draft.rename(self._folder)
                if "image" in result.files:
                    shutil.move(self._folder / result.files["image"], self._image)
        return self._located(result)

    def _places(self) -> dict[str, str]:
        recipe, source = self.order.recipe, address_of(self.source)
        is_table, was_table = _is_table(source), "source" in recipe.start
        if is_table != was_table:
            kinds = "a volume or mesh", "a table"
            raise Refusal(f"This is not {kinds[was_table]}, as the study's data is.")
        places = {one: companion_of(source, recipe.source, one) for one in recipe.companions}
        return {old: self._local(new) for old, new in (places | {recipe.source: source}).items()}

    def _local(self, address: str) -> str:
        from ocula.sources import urls

        is_remote_table = is_url(address) and urls.is_table(address)
        return str(urls.kept_table(address, self.order.settings)) if is_remote_table else address

    def _finished(self, marks: dict[str, str]) -> Result | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            receipt = json.loads((self._folder / _RECEIPT).read_text(encoding="utf-8"))
            result = self._located(Result(**receipt["result"] | {"skipped": True}))
            is_whole = all(Path(path).is_file() for path in result.files.values())
            if is_whole and (receipt["mark"], receipt["data"]) == (self.mark, marks):
                return result
        return None

    def _located(self, result: Result) -> Result:
        paths = {role: self._folder / name for role, name in result.files.items()}
        paths |= {"image": self._image} if "image" in paths else {}
        return replace(result, files={role: str(path) for role, path in paths.items()})

    def _clear(self) -> None:
        """What an earlier run left must not pass for this one's."""
        for scratch in self.order.out.iterdir():
            if scratch.name.rpartition(".")[0] == f".{self.name}" and scratch.is_dir():
                shutil.rmtree(scratch)
        if (self._folder / _RECEIPT).exists():
            self._image.unlink(missing_ok=True)
            shutil.rmtree(self._folder)
        elif self._folder.exists():
            raise OculaError(f"{self._folder} is in the way; write to another folder.")

    def _made(self, following: Following, folder: Path) -> Result:
        workspace, held = following.workspace, self.order.held
        self._require_columns(following)
        state, unseen = self._sized(following.state(), workspace), list[str]()
        warnings = [*following.warnings, *self._unlike(state, following)]
        if held and state.is_drawn:
            state, unseen = held.impose(state, workspace)
        drawing = media.draw(state, workspace)
        if drawing:
            unseen += held.unseen(drawing) if held and not isinstance(held, View) else ()
            blank = [one for one in drawing.warnings if one.startswith("The picture is blank")]
            if blank:
                raise Refusal(" ".join([*blank, *unseen]))
            state = drawing.state
            warnings += [*unseen, *drawing.warnings, *_stated(state)]
        elif not (following.values or following.files):
            raise Refusal(" ".join(following.unanswered) or "It gave no picture and no number.")
        drawn = drawing.write(folder) if drawing else {}
        written = _with_extras(drawn, following, folder)
        tables = [
            r
            for r, path in written.items()
            if path.suffix == ".csv" and (r not in drawn or r == "tests")
        ]
        answers = [*following.values, ("the plot", drawing.values if drawing else {})]
        document = {media.kind_of(state): media.document(state, workspace, drawing)}
        return Result(
            self.source,
            self.name,
            "partial" if following.unanswered else "done",
            " ".join(following.unanswered),
            False,
            list(dict.fromkeys(warnings)),
            answers,
            {role: path.relative_to(folder).as_posix() for role, path in written.items()},
            tables,
            document,
        )

    def _require_columns(self, following: Following) -> None:
        """A near miss is good enough in a request, whose reply is read, but not here."""
        if not self.order.columns:
            return
        from ocula.analysis.tables.usual import key

        source = following.places[self.order.recipe.source]
        table = following.workspace.table(source, self.order.recipe.final.get("sheet"))
        names = [column.name for column in table.columns]
        if missing := [one for one in self.order.columns if key(one) not in map(key, names)]:
            raise Refusal(f"It has no column {listing(missing, 'or')}; it has {listing(names)}.")

    def _sized(self, state: Any, workspace: Workspace) -> Any:
        if self.order.pixels is None:
            return state
        width, height = self.order.pixels
        resize = ocula.actions.SetSize(width=width, height=height, unit="px")
        return resize.apply(state, workspace).state

    def _unlike(self, state: Any, following: Following) -> Iterator[str]:
        recipe = self.order.recipe
        for one in recipe.companions:
            if following.places[one] == one and self.source != recipe.source:
                yield f"It was given the study's own {name_of(one)}."
        if not isinstance(state, Scene):
            own: Any = media.state_from(moved(recipe.final, following.places))
            meant = [
                [(p.intent.recipe, p.intent.mapping, p.intent.steps) for p in one.panels]
                for one in (own, state)
            ]
            if meant[0] != meant[1]:
                yield f"Its plot is not quite the study's. {' '.join(media.plan(state).split())}"


def _is_table(address: str) -> bool:
    if is_url(address):
        return suffix_of(Path(name_of(address))) in TABLE_SUFFIXES
    return kind_of(Path(address)) == "table"


def _mark(source: str, start: Any, workspace: Workspace) -> str:
    if _is_table(source):
        return fingerprint([Path(source)])
    return workspace.source(start, source).fingerprint()


def _stated(state: Any) -> list[str]:
    """What composing a figure found, such as rows that were left out."""
    return [one for panel in getattr(state, "panels", ()) for one in panel.defaults.warnings]


def _with_extras(drawn: dict[str, Path], following: Following, folder: Path) -> dict[str, Path]:
    """By role. With no picture of the data, a histogram or a profile is the image."""
    written = dict(drawn)
    for role, write in following.files:
        number = 1
        while (own := role + f"_{number}" * (number > 1)) in written:
            number += 1
        (within := folder / own if number > 1 else folder).mkdir(exist_ok=True)
        written[own] = made = write(within)
        if made.suffix != ".csv" and made.with_suffix(".csv").exists():
            written[f"{own}_table"] = made.with_suffix(".csv")
        if made.suffix == ".png" and not drawn:
            written["image"] = Path(shutil.copy(made, folder / ".image.png"))
    return written
