"""What of a study is done again: the turns that led to its picture, and its questions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ocula.analysis.workspace import Workspace
from ocula.errors import Refusal
from ocula.store.journal import Json, StudyRecord, TurnRecord
from ocula.study.references import addressed, moved, sources_in, sources_of
from ocula.wording import listing

START = -1
_TRAVELS = {"undo": -1, "redo": 1}
_OPENINGS = ("open_dataset", "resolve_dataset", "open_run")
_NOT_REPEATED = (
    "answer",
    "ask_documents",
    "read_data",
    "keep_replay",
    "list_datasets",
    "search_catalog",
    "recommend_datasets",
    "list_groups",
    "get_catalog_statistics",
)
"""They are not about the data, or are planned afresh for each file."""
_OF_RUNS = (
    "select_runs",
    "summarize_runs",
    "check_runs",
    "overlay_histograms",
    "show_small_multiples",
    "show_difference",
    "find_feature",
    "open_run",
)


@dataclass(frozen=True)
class Move:
    """A turn, or the part of one on either side of an undo."""

    request: str
    steps: tuple[Json, ...]
    parent: int
    """The move that left the state which this one begins with."""
    before: Json
    after: Json
    """The study's own states."""
    is_question: bool = False
    is_undone: bool = False
    """If so, it is made only for a question that was asked after it."""


@dataclass(frozen=True)
class Recipe:
    source: str
    """The data whose place each file takes."""
    start: Json
    moves: dict[int, Move]
    """In order."""
    last: int
    """The move that left the picture."""
    final: Json
    warnings: tuple[str, ...]

    @property
    def steps(self) -> list[Json]:
        return [step for move in self.moves.values() for step in move.steps]

    @property
    def companions(self) -> list[str]:
        named = (source for step in self.steps for source in sources_of(step).values())
        return [source for source in dict.fromkeys(named) if source != self.source]


def scene_in(state: Json) -> Json:
    """Empty where the study is of a table."""
    return (state.get("origin") or {}) if "source" in state else state


def recipe_of(record: StudyRecord, turns: Sequence[TurnRecord], workspace: Workspace) -> Recipe:
    moves, last = _lineage(record.start, turns, workspace)
    final, start = turns[-1].state if turns else record.start, record.start
    path = _path(moves, last)
    if "layout" not in final or not any(p.get("picture") for p in _panels(final)):
        start, moves = _from_last_opening(start, moves, path)
    source = next(sources_in([start, *(moves[at].after for at in path if at in moves)]), "")
    if not source:
        raise Refusal("This study has opened no dataset, so there is nothing to do again.")
    earlier_runs = {one: source for at in path if at in moves for one in _runs_left(moves[at])}
    source = next((_chosen(moves[at].after) for at in path[::-1] if earlier_runs), source)
    places = dict.fromkeys(earlier_runs, source)
    questions = [at for at, move in moves.items() if move.is_question and [*_repeated(move)]]
    needed = {at for end in (last, *questions) for at in _path(moves, end)}
    kept = {
        at: replace(
            move,
            steps=tuple(moved([*_repeated(move)], places)),
            before=moved(move.before, places),
            after=moved(move.after, places),
            is_undone=not (move.is_question or at in path),
        )
        for at, move in moves.items()
        if at in needed
    }
    if not any(move.steps for move in kept.values()):
        raise Refusal("This study has no picture or measurement yet, so nothing to do again.")
    warnings = _left_out([*moves.values()], turns, {move.request for move in kept.values()})
    return Recipe(source, moved(start, places), kept, last, final, tuple(warnings))


def _lineage(
    start: Json, turns: Sequence[TurnRecord], workspace: Workspace
) -> tuple[dict[int, Move], int]:
    """Every move, and the one whose state is the present."""
    moves: dict[int, Move] = {}
    line, place, newest = [START], 0, start["revision"]
    for turn in turns:
        steps = [addressed(step, turn, workspace) for step in turn.turn["actions"] if step["ok"]]
        cuts = [at for at, step in enumerate(steps) if step["action"] in _TRAVELS]
        hops = [
            _TRAVELS[steps[at]["action"]] * steps[at]["parameters"].get("steps", 1) for at in cuts
        ]
        parts = [steps[a + 1 : b] for a, b in pairwise([-1, *cuts, len(steps)])]
        ends_changed = bool(parts[-1]) and turn.state["revision"] > newest
        # Only the places tell whether what came before an undo changed anything.
        changes = turn.place - place - sum(hops) - ends_changed
        for part, hop in zip(parts, [*hops, None], strict=True):
            is_change = ends_changed if hop is None else bool(part) and changes > 0
            if part:
                before = moves[line[place]].after if place else start
                after = turn.state if hop is None else before
                own = tuple({key: step[key] for key in ("action", "parameters")} for step in part)
                move = Move(turn.turn["request"], own, line[place], before, after, not is_change)
                moves[len(moves)] = move
            if is_change:
                line, place, changes = [*line[: place + 1], len(moves) - 1], place + 1, changes - 1
            place += hop or 0
        newest = max(newest, turn.state["revision"])
    return moves, line[place]


def _path(moves: dict[int, Move], end: int) -> list[int]:
    path = []
    while end in moves:
        path.append(end)
        end = moves[end].parent
    return path[::-1]


def _panels(figure: Json) -> list[Json]:
    return [figure, *figure["layout"]["others"]]


def _chosen(state: Json) -> str:
    return str((scene_in(state).get("data") or {}).get("source", ""))


def _runs_left(move: Move) -> list[str]:
    """Going to another run takes the picture along, so the earlier run stands for the same data."""
    goes = any(step["action"] == "open_run" for step in move.steps)
    old, new = _chosen(move.before), _chosen(move.after)
    return [old] * bool(goes and old != new and scene_in(move.before).get("layers"))


def _from_last_opening(
    start: Json, moves: dict[int, Move], path: list[int]
) -> tuple[Json, dict[int, Move]]:
    """Opening a dataset clears the scene, so what went before was of other data."""
    for at in reversed(path):
        move, scene = moves[at], scene_in(moves[at].after)
        opens = [place for place, step in enumerate(move.steps) if step["action"] in _OPENINGS]
        if not opens or _chosen(move.before) == _chosen(move.after) or _runs_left(move):
            continue
        source = sources_of(move.steps[opens[-1]]).get("source", _chosen(move.after))
        chosen = [scene["data"], *(layer["data"] for layer in scene["layers"])]
        field = next((data["field"] for data in chosen if data["source"] == source), None)
        if field is None:
            continue
        start = {key: scene[key] for key in ("page", "background")}
        start |= {"data": {"source": source, "field": field}}
        start |= {"budget": {"transfer": scene["budget"]["transfer"]}}
        first = replace(move, steps=move.steps[opens[-1] + 1 :], parent=START)
        return start, {at: first} | {n: m for n, m in moves.items() if at in _path(moves, n)[:-1]}
    return start, moves


def _is_of_runs(step: Json, move: Move) -> bool:
    """And not of one file's time steps."""
    series = (scene_in(move.after).get("ensemble") or {}).get("series")
    is_of_times = series or "time" in map(step["parameters"].get, ("over", "across"))
    return step["action"] in _OF_RUNS and not is_of_times


def _repeated(move: Move) -> Iterator[Json]:
    for step in move.steps:
        if step["action"] not in _NOT_REPEATED and not _is_of_runs(step, move):
            yield step


def _left_out(moves: list[Move], turns: Sequence[TurnRecord], kept: set[str]) -> Iterator[str]:
    steps = [(step, move) for move in moves for step in move.steps]
    of_runs = (m for s, m in steps if _is_of_runs(s, m) and s["action"] != "open_run")
    if requests := dict.fromkeys(f'"{move.request}"' for move in of_runs):
        yield f"What was asked of the whole folder is not done again: {listing(requests)}."
    if any(step["parameters"].get("content") for step, _ in steps):
        yield "A panel that was taken from another study is the same in every figure."
    for turn in turns:
        if turn.turn["status"] == "partial" and turn.turn["request"] in kept:
            yield f'"{turn.turn["request"]}" was only partly carried out, then as now.'
