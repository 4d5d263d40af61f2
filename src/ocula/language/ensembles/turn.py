"""Which clauses of a request are about runs, and carrying those out."""

import re
from contextlib import suppress

from pydantic import ValidationError

from ocula.actions.base import Action
from ocula.actions.ensembles.base import OnRuns
from ocula.analysis.ensembles.parameters import RESULTS
from ocula.analysis.ensembles.runs import Over, has_runs, runs_of
from ocula.engine.draft import Draft, Unclear
from ocula.engine.switching import scene_of
from ocula.errors import OculaError
from ocula.language.ensembles import acts, claims, plots
from ocula.language.ensembles.clause import Clause, Interpreter, Step
from ocula.language.ensembles.phrases import ensemble_grammar
from ocula.language.ensembles.vocabulary import names_in
from ocula.language.scene.climate.claims import is_of_a_place
from ocula.language.scene.derived.claims import is_of_a_field
from ocula.language.tokens import tokenize
from ocula.state.scene import Scene

_MOST_TOKENS = 250
_NOT_OTHERS = (RESULTS, "histograms.csv", "histogram.csv")
_OPENERS = (
    r"(?:show|open|load|plot|graph|compare|overlay|rank|sort|order|summari[sz]e|tabulate|list|make"
    r"|draw|give|put|display|which|what|what's|how|when|add|set|colou?r|use|find|go|title|zoom|rotate"
    r"|view|slice|render|undo|redo|keep|select|subtract|export|save)\b"
)
_BREAK = re.compile(
    r"""(?P<quoted>"[^"]*"|“[^”]*”|`[^`]*`)|(?<=[?;!]) +|(?<=[\w)]\.)(?<!vs\.)(?<!no\.) +"""
    rf"|,? (?:and )?then,? |(?:,? and|,) (?:also |now )?(?={_OPENERS})(?!which (?:have|has|are))",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?i)(?:(?:ok|now|and|so),? )*(?:among|of|out of|for|across|in|at|from) [^.;?!]+"
)
_REMARK = re.compile(
    r"(?i)(?:(?:hi|hello|hey|ok|okay|great|good|nice)\W*)?(?:(?:(?:i|we)(?: have|'ve)(?: got)?"
    r"|these are|this is|this folder has) (?:[\w-]+ ){0,6}(?:runs|simulations|cases|sweep|ensemble)"
    r"(?: here)?)?"
)
_OF_FILES = re.compile(
    r"(?i)\b(?:which|each|every|all|rank)(?: of)?(?: the| my)? (?:data ?set|file|scan)"
)
_OF_STEPS = re.compile(
    r"\b(?:(?:time ?)?steps|(?:each|every|which|what|per) (?:time ?)?step)\b", re.I
)
_OF_TIME = re.compile(r"\b(?:(?:time ?)?step|frames?|snapshots?|time|when|months?|hours?)\b", re.I)


def interpret(request: str, draft: Draft, rest_of: Interpreter) -> None:
    """Clauses that are not about runs go to `rest_of`, as many together as follow each other."""
    start = 0
    for first, last in _spans(request) if len(tokenize(request)) <= _MOST_TOKENS else ():
        text = request[first:last]
        if _plan(text, draft, rest_of) is None:
            continue
        if before := _trimmed(request[start:first]):
            if _REMARK.fullmatch(before):
                draft.note(f'Took "{before}" as a remark.')
            else:
                rest_of(before, draft)
        start = last
        # What came before may have changed what the words refer to.
        if not _carry_out(text, draft, rest_of):
            draft.skip(_trimmed(request[last:]))
            return
    if not start or _trimmed(request[start:]):
        rest_of(_trimmed(request[start:]) if start else request, draft)


def _spans(request: str) -> list[tuple[int, int]]:
    breaks = [found.span() for found in _BREAK.finditer(request) if not found["quoted"]]
    breaks = breaks[bool(breaks and _LEAD_IN.fullmatch(request[: breaks[0][0]])) :]
    ends = [0, *(end for span in breaks for end in span), len(request)]
    return [(a, b) for a, b in zip(ends[::2], ends[1::2], strict=True) if request[a:b].strip()]


def _trimmed(text: str) -> str:
    joints = r"(?:[\s,;.!]|\b(?:and|then|also|thanks|thank you|please)\b)+"
    return re.sub(rf"(?i)^(?:{joints}|\?)+|{joints}$", "", text)


def _carry_out(text: str, draft: Draft, rest_of: Interpreter) -> bool:
    """Whether it went through; what follows may rest on it."""
    found = _plan(text, draft, rest_of)
    if found is None:
        rest_of(text, draft)
        return True
    if isinstance(found, tuple) and _is_plotted_by_others(found[0], rest_of):
        return True
    with draft.clause(text.strip()):
        if isinstance(found, Exception):
            raise found
        clause, steps = found
        for typed, read in (typo for phrase in clause.phrases for typo in phrase.typos):
            draft.note(f'Read "{typed}" as "{read}".')
        for note in clause.notes:
            draft.note(note)
        for step in steps:
            draft.apply(step) if isinstance(step, Action) else step()
        return True
    return False


def _is_plotted_by_others(clause: Clause, rest_of: Interpreter) -> bool:
    """A measurement's table may have a time and a mean of its own, and the scene can chart more
    over time than a whole field's statistics: a point's value, or a label's."""
    draft, table = clause.draft, clause.draft.workspace.result
    has_table = table is not None and table.name not in _NOT_OTHERS
    is_of_a_part = (
        bool(clause.scene.data) and clause.has("in_time") and clause.has("unknown", "number")
    )
    if not (plots.is_plot(clause) and (has_table or is_of_a_part)):
        return False
    rest_of(clause.text, trial := draft.copy())
    is_figure = not isinstance(trial.state, Scene) and trial.state != draft.state
    is_charted = is_of_a_part and any(one.files for one in trial.outcomes[len(draft.outcomes) :])
    if is_plotted := (is_figure or is_charted) and trial.unused == draft.unused:
        draft.adopt(trial)
    return is_plotted


def _plan(
    text: str, draft: Draft, rest_of: Interpreter
) -> tuple[Clause, list[Step]] | Exception | None:
    """None where the words are not about runs, and the objection where they plainly are."""
    scene, workspace = scene_of(draft.state), draft.workspace
    assert scene
    is_plain = claims.OF_RUNS.search(text) or _OF_FILES.search(text)
    try:
        if not (has_runs(scene, workspace) or (is_plain and workspace.folder)):
            return None
        runs = runs_of(scene, workspace, _over(text, scene))
    except OculaError as error:
        return error if re.search(r"(?i)\b(?:which|all|each|every|the) runs\b", text) else None
    phrases = ensemble_grammar().parse(text, names_in(text, runs, scene))
    clause = Clause(text, phrases, runs, draft)
    if (
        not claims.may_be_about_runs(clause)
        or is_of_a_field(text, draft)
        or is_of_a_place(text, draft)
    ):
        return None
    try:
        return clause, acts.plan(clause, rest_of)
    except (OculaError, ValidationError) as error:
        return (
            error if claims.is_surely_about_runs(clause, not isinstance(error, Unclear)) else None
        )


def _over(text: str, scene: Scene) -> Over | None:
    if claims.OF_RUNS.search(text) or _OF_FILES.search(text):
        return "runs"
    is_of_runs = scene.ensemble and not scene.ensemble.series
    if _OF_STEPS.search(text) or (_OF_TIME.search(text) and not is_of_runs):
        return "steps"
    return "steps" if _OF_TIME.search(text) and scene.data and "their" not in text else None


def suggest(draft: Draft) -> list[str]:
    """What to ask next, straight after a question about runs."""
    scene, last = draft.state, [step.action for step in draft.steps[-1:]]
    if not (isinstance(scene, Scene) and scene.ensemble and last and isinstance(last[0], OnRuns)):
        return []
    ideas, count = [], len(scene.ensemble.chosen)
    with suppress(OculaError):
        varied = runs_of(scene, draft.workspace).parameters.varied
        axes = ["time"] if scene.ensemble.series else [one for one in varied if " " not in one]
        ideas += ["open the top one" if scene.ensemble.scores else "open the first"] * (count > 0)
        ideas += ["compare their histograms", "show them side by side"] * (1 < count <= 36)
        ideas += [f"plot the peak against {axis}" for axis in axes[:1]]
    done = {"overlay_histograms": "histograms", "show_small_multiples": "side"}.get(last[0].action)
    return [idea for idea in ideas if not (done and done in idea)][:3]
