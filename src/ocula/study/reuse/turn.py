"""The same again as one turn of a study, asked for in words or from Python."""

import json
import os
import shutil
from collections.abc import Iterable
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import ZipFile

from ocula import language
from ocula.actions.replays import KeepReplay
from ocula.engine.draft import Draft, Unclear
from ocula.errors import Refusal
from ocula.sources import fence
from ocula.sources.addresses import is_url, name_of, redacted
from ocula.sources.names import stem_of
from ocula.store.journal import Json, TurnRecord
from ocula.study.reuse.batch import Batch, run_batch
from ocula.study.reuse.recipe import Recipe, recipe_of
from ocula.study.reuse.summary import rows_of
from ocula.study.reuse.targets import datasets_in, matching, targets_of
from ocula.wording import listing

if TYPE_CHECKING:
    from ocula.language.again import Again
    from ocula.study.conversation import Conversation
    from ocula.study.turn import Turn

Name = str | os.PathLike[str]
_MOST_TOLD = 10


def replay_on(
    conversation: "Conversation", on: Name | Iterable[Name], out: Name | None, own_view: bool
) -> "Turn":
    typed = [os.fspath(one) for one in ([on] if isinstance(on, str | os.PathLike) else on)]
    folder = Path(out).expanduser().absolute() if out else _folder(conversation)

    def work(draft: Draft) -> None:
        with draft.clause():
            recipe = _recipe(conversation, draft)
            _run(conversation, draft, recipe, targets_of(typed, recipe, folder), folder, own_view)

    names = listing((name_of(redacted(one)) for one in typed), most=5)
    return conversation.take(f"do the same for {names}", work)


def in_words(conversation: "Conversation", asked: "Again", draft: Draft) -> Draft:
    if asked.before:
        language.interpret(asked.before, draft)
    with draft.clause(asked.words):
        if asked.before and draft.status != "done":
            raise Unclear("The other files wait until the rest of that is carried out.")
        if asked.unknown:
            raise Unclear(
                f'I did not understand "{" ".join(asked.unknown)}" there. Finish the picture '
                'first; then say "do the same for the other files", or "same for run_*.vti".'
            )
        recipe, out = _recipe(conversation, draft, asked.before), _folder(conversation)
        _run(
            conversation,
            draft,
            recipe,
            _meant(asked, recipe, conversation, out),
            out,
            asked.own_view,
        )
    return draft


def _folder(conversation: "Conversation") -> Path:
    return conversation.workspace.settings.home / "replays" / conversation.record.id


def _recipe(conversation: "Conversation", draft: Draft, request: str = "") -> Recipe:
    """With what this turn has done so far."""
    turns, timeline = [*conversation.turns], draft.timeline.advanced(draft.state)
    if draft.steps:
        turn = {"request": request, "status": "done", "actions": [s.to_json() for s in draft.steps]}
        state = timeline.present.model_dump(mode="json")
        turns.append(TurnRecord(turn, state, timeline.place, len(timeline.states), {}, {}))
    return recipe_of(conversation.record, turns, conversation.workspace)


def _meant(asked: "Again", recipe: Recipe, conversation: "Conversation", out: Path) -> list[str]:
    own = conversation.workspace.folder
    placed = partial(_placed, own)
    typed = [*map(placed, asked.named)]
    for name in asked.folders:
        if name == "." and own is None:
            raise Refusal("This data is not in a folder; name the other files or their URLs.")
        if not (folder := Path(placed(name))).is_dir():
            typed.append(placed(name))
            continue
        typed += datasets_in(folder, recipe, out, asked.suffixes, asked.with_own)
    sources = targets_of(typed, recipe, out)
    for name in asked.excepted:
        gone = [s for s in sources if fnmatch(name_of(s), name) or stem_of(Path(s)) == name]
        if not gone and name not in (name_of(recipe.source), stem_of(Path(recipe.source))):
            raise Unclear(f"None of those files is named {name}.")
        sources = [source for source in sources if source not in gone]
    if asked.count not in (None, len(sources)):
        names = listing(map(name_of, sources)) or "none"
        raise Unclear(f"Those are {len(sources):,} files, not {asked.count:,}: {names}.")
    return sources


def _placed(own: Path | None, name: str) -> str:
    """A relative name starts from the data's folder or, failing that, from the working one or the
    one above."""
    if is_url(name) or name.startswith("sample:"):
        return name
    bases = [own, Path.cwd(), own.parent] if own else [Path.cwd()]
    tried = [Path(os.path.normpath(base / Path(name).expanduser())) for base in bases]
    there = (one for one in tried if fence.allows(one) and (one.exists() or matching(one)))
    return str(fence.admit(next(there, tried[0])))


def _run(
    conversation: "Conversation",
    draft: Draft,
    recipe: Recipe,
    sources: list[str],
    out: Path,
    own_view: bool,
) -> None:
    batch = run_batch(
        recipe, sources, draft.workspace, out, own_view, None, conversation.fingerprints
    )
    reasons = _some([f"{one.name}: {one.reason}" for one in batch.results if one.reason])
    if len(batch.misfits) == len(batch.results):
        raise Refusal(" ".join([batch.apology, *reasons]))
    warnings = [f"{one.name}: {warning}" for one in batch.results for warning in one.warnings]
    brief = [
        {k: v for k, v in one.items() if k not in ("scene", "figure", "reply")}
        for one in batch.listed()
    ]
    where = f" Their pictures are in {out}." * (not fence.is_up())
    draft.apply(
        KeepReplay(
            summary=batch.says + where,
            results=_plain(brief),
            rows=_plain(rows_of(batch.results)),
            warnings=(*batch.warnings, *_some(warnings)),
        )
    )
    sheets = {role: path for role, path in batch.files.items() if path.suffix == ".png"}
    draft.exhibits = {role: partial(_copied, path) for role, path in reversed(sheets.items())}
    draft.exhibits["all_files"] = partial(_packed, batch, out)
    for one in batch.results:
        if one.reason:
            draft.skip(one.name)
    draft.objections += reasons


def _some(sentences: list[str]) -> list[str]:
    more = len(sentences) - _MOST_TOLD
    return sentences[:_MOST_TOLD] + [f"The table has {more:,} more such notes."] * (more > 0)


def _plain(rows: list[Json]) -> Any:
    """JSON has no NaN."""
    return json.loads(json.dumps(rows, default=str), parse_constant=lambda _: None)


def _copied(path: Path, folder: Path) -> Path:
    return Path(shutil.copy(path, folder))


def _packed(batch: Batch, out: Path, folder: Path) -> Path:
    """Without the scripts' copies of the data."""
    own = (
        Path(path)
        for one in batch.results
        for role, path in one.files.items()
        if role != "script" and not role.startswith("data")
    )
    with ZipFile(folder / "all_files.zip", "w") as archive:
        for path in (*batch.files.values(), *own):
            archive.write(path, path.absolute().relative_to(out))
    return folder / "all_files.zip"
