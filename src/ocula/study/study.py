"""The Python surface: `ocula.open`, `ocula.resume`, and the study that they give."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from ocula.actions.base import Action
from ocula.settings import load_settings
from ocula.study import files, media, opening
from ocula.study.conversation import Conversation
from ocula.study.turn import Turn
from ocula.wording import plural


class Study:
    """Made by `ocula.open` and `ocula.resume`."""

    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._animation: bytes | None = None

    @property
    def id(self) -> str:
        """What `ocula replay`, `ocula export` and `ocula.resume` know it by."""
        return self._conversation.record.id

    @property
    def turns(self) -> list[Turn]:
        return [Turn(**record.turn) for record in self._conversation.turns]

    @property
    def state(self) -> dict[str, Any]:
        """The scene or the figure, as in the JSON of `ocula ask`."""
        return self._conversation.document()

    def ask(self, request: str, *, like: str | os.PathLike[str] | None = None) -> Turn:
        """Carry out a request in plain words, and look at the turn's `status`. `like` is a
        picture to imitate; only if that cannot be read is anything raised."""
        if not isinstance(request, str):
            raise TypeError(f"`ask` takes words, not {type(request).__name__}; see `apply`.")
        if like is None:
            return self._shown(self._conversation.ask(request))
        from ocula.agents.reference import read_reference

        return self._shown(self._conversation.ask(request, like=read_reference(Path(like))))

    def explore(self, objective: str, *, steps: int = 12) -> Turn:
        """Explore the data on its own, as one turn. The turn's `values` has the findings."""
        from ocula.study import exploring

        return exploring.explore(self._conversation, objective, steps)

    def apply(self, *actions: Action) -> Turn:
        """Carry out actions as one turn; if any is refused, none is applied."""
        for action in actions:
            if not isinstance(action, Action):
                raise TypeError(f"{action!r} is not one of ocula.actions; `ask` takes words.")
        return self._shown(self._conversation.apply(*actions))

    def replay(
        self,
        on: str | os.PathLike[str] | Iterable[str | os.PathLike[str]],
        *,
        out: str | os.PathLike[str] | None = None,
        own_view: bool = False,
    ) -> Turn:
        """Do the same for other files, folders, patterns or URLs, as one turn. The turn's
        `values["results"]` lists them."""
        from ocula.study.reuse.turn import replay_on

        return replay_on(self._conversation, on, out, own_view)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the picture, its script, its table, a report or an RO-Crate, as the suffix says."""
        path = Path(path).expanduser()
        if path.suffix.lower() == ".zip":
            from ocula.study.crate import write_crate
            from ocula.study.replay import Replay

            write_crate(Replay(self.id, self._conversation.workspace.settings), path)
        elif path.suffix.lower() == ".html" and not self._has_just_explored:
            from ocula.study.replay import Replay
            from ocula.study.report import write_report

            write_report(Replay(self.id, self._conversation.workspace.settings), path)
        else:
            files.save(self._conversation, path)
        return path

    @property
    def _has_just_explored(self) -> bool:
        """An exploration has a report of its own."""
        last = self._conversation.turns[-1:]
        return "report" in self._conversation.extras and "stopped" in last[0].turn["values"]

    def _shown(self, turn: Turn) -> Turn:
        """With the animation that it made, which a notebook then plays."""
        made = [path for path in self._conversation.extras.values() if path.suffix == ".gif"]
        latest, earlier = made[-1].read_bytes() if made else None, self._animation
        self._animation = latest
        return turn if latest == earlier else replace(turn, _gif=latest)

    def _repr_html_(self) -> str:
        from ocula.study import inline

        own, title = self._conversation, repr(self)[1:-1]
        drawing = own.picture()
        parts = [inline.heading(title), inline.image(drawing.png if drawing else None, title)]
        parts += [inline.line(turn.status, turn.request) for turn in self.turns]
        if not drawing:
            parts.append(inline.paragraph(media.about(own.state, own.workspace)[1]))
        return "".join(parts)

    def __repr__(self) -> str:
        name, count = Path(self._conversation.record.source).name, len(self._conversation.turns)
        return f"<Study {self.id} of {name}, {plural(count, 'turn')}>"


def open(
    source: object,
    *,
    size: tuple[int, int] | None = None,
    memory: int | str | None = None,
    transfer: int | str | None = None,
    shape: tuple[int, int, int] | None = None,
    dtype: str | None = None,
    offset: int = 0,
    model: str | None = None,
    model_url: str | None = None,
    scheduler: str | None = None,
) -> Study:
    """Start a study of a file, a folder, `sample:NAME`, an array (indexed z, y, x), an xarray
    object, a PyVista mesh or a DataFrame.

    `size` is the picture's, in pixels, and `memory` the most decoded data to hold ("4GiB").
    `shape` (x, y, z), `dtype` and `offset` describe a raw file. `model` names a language model,
    and `model_url` an OpenAI-compatible server that has it. `scheduler` is the address of a Dask
    scheduler, for work on many runs.
    """
    settings = load_settings(
        memory=memory, transfer=transfer, model=model, model_url=model_url, scheduler=scheduler
    )
    return Study(opening.begin(source, settings, size, shape, dtype, offset))


def resume(
    study: str,
    *,
    memory: int | str | None = None,
    model: str | None = None,
    model_url: str | None = None,
    scheduler: str | None = None,
) -> Study:
    """Go on with an earlier study, by its id; "last" is the one most recently worked on."""
    settings = load_settings(memory=memory, model=model, model_url=model_url, scheduler=scheduler)
    return Study(opening.take_up(study, settings))
