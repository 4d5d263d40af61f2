"""One file's share of the work: its picture and its numbers."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ocula
from ocula.analysis.workspace import Workspace
from ocula.errors import OculaError, Refusal
from ocula.models.team import Team
from ocula.runtime.aside import aside
from ocula.settings import Settings
from ocula.sources import address_of, fence, fingerprint, kind_of
from ocula.sources.addresses import is_url, name_of, remember
from ocula.sources.names import TABLE_SUFFIXES, suffix_of
from ocula.state.scene import Scene
from ocula.study import media
from ocula.study.references import moved
from ocula.study.reuse.companions import companion_of
from ocula.study.reuse.following import Following
from ocula.study.reuse.outputs import Outputs, Result
from ocula.study.reuse.recipe import Recipe
from ocula.study.reuse.views import View
from ocula.wording import listing

if TYPE_CHECKING:
    from ocula.study.reuse.scales import Scales


@dataclass(frozen=True)
class Order:
    """What is the same for every file."""

    recipe: Recipe
    held: "View | Scales | None"
    columns: tuple[str, ...]
    """Those of the study's table that it asked for by name."""
    notes: tuple[str, ...]
    """What the reader said of the study's own data."""
    pixels: tuple[int, int] | None
    out: Path
    settings: Settings
    fence: fence.Fence | None
    urls: tuple[str, ...]
    """With their passwords."""
    mark: str
    """Of all that shapes a result, besides the data."""


@dataclass(frozen=True)
class Job:
    order: Order
    source: str
    name: str

    def run(self) -> Result:
        try:
            return aside(self._result)
        except OculaError as error:
            with suppress(OculaError, OSError):
                Outputs(self.order.out, self.name).clear()
            return Result(self.source, self.name, reason=str(error))

    def _result(self) -> Result:
        order, outputs = self.order, Outputs(self.order.out, self.name)
        fence.put_up(order.fence)
        for url in order.urls:
            remember(url)
        places = self._places()
        workspace = Workspace(
            order.settings, None if is_url(self.source) else Path(self.source).parent
        )
        workspace.team = Team(order.settings)
        following = Following(order.recipe, places, workspace, is_fixed=order.held is not None)
        read = {one: _reading(one, following) for one in places.values()}
        mark = {"order": order.mark, "data": {one: own[0] for one, own in read.items()}}
        # A gap in a series, say, that the study's own data did not have.
        following.warnings += [
            n for _, notes in read.values() for n in notes if n not in order.notes
        ]
        return outputs.finished(mark) or outputs.write(mark, partial(self._made, following))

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

    def _made(self, following: Following, folder: Path) -> Result:
        workspace, held = following.workspace, self.order.held
        self._require_columns(following)
        state, unseen = self._sized(following.state(), workspace), list[str]()
        warnings = [*following.warnings, *self._unlike(state, following)]
        if held and state.is_drawn:
            state, unseen = held.impose(state, workspace)
        elif isinstance(state, Scene):
            # A camera that was placed by hand keeps its direction, and frames this data.
            state = state.but(camera=state.camera.but(target=None, distance=None))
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
        results = (role for role in written if role not in drawn or role == "tests")
        return Result(
            self.source,
            self.name,
            "partial" if following.unanswered else "done",
            " ".join(following.unanswered),
            reply=" ".join([*following.said, *(drawing.notes if drawing else ())]),
            warnings=list(dict.fromkeys(warnings)),
            answers=[*following.values, ("the plot", drawing.values if drawing else {})],
            files={role: path.relative_to(folder).as_posix() for role, path in written.items()},
            tables=[role for role in results if written[role].suffix == ".csv"],
            state={media.kind_of(state): media.document(state, workspace, drawing)},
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
        if isinstance(state, Scene):
            if any(read.is_coarse or read.part for read in state.reads):
                yield "It is too large for the budget, so not all of its samples were read."
        else:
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


def _reading(source: str, following: Following) -> tuple[str, tuple[str, ...]]:
    """Its fingerprint, and its reader's notes."""
    if _is_table(source):
        return fingerprint([Path(source)]), ()
    return media.reading(following.start, following.workspace, source)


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
