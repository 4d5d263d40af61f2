"""One tuning run: train, compare on what was held out, and adopt the adapter if it is better."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from random import Random

from ocula.errors import OculaError
from ocula.knowledge.tuning import adoption, others
from ocula.knowledge.tuning.files import alone_in
from ocula.knowledge.tuning.judge import judge
from ocula.knowledge.tuning.measures import Change, Comparison, compare, paired
from ocula.knowledge.tuning.pairs import Pair, read_pairs
from ocula.knowledge.tuning.split import split
from ocula.models import embeddings, vision
from ocula.models.endpoints import ModelError
from ocula.models.team import Team
from ocula.models.vision.scope import Scope
from ocula.progress import progress
from ocula.settings import Settings
from ocula.sources.atomic import write_whole
from ocula.sources.fingerprints import fingerprint
from ocula.wording import plural

RECIPE = 1
"""Changes whenever training or a run's files do, so that no run resumes as another."""
EPOCHS = 6
_BATCH = 2
_REHEARSAL = 0.3
_WEIGHTS = "adapter_model.safetensors"


@dataclass(frozen=True)
class Said:
    picture: Path
    reference: str
    before: str
    after: str


@dataclass(frozen=True)
class Report:
    adopted: bool
    reasons: list[str]
    """Why not."""
    baseline: str
    """What "before" is: the plain `model`, or the `adapter` that was in use."""
    trained_on: int
    steps: int
    resumed_at: int
    held_out: Comparison
    other_domains: Change
    judge: Change | None
    tokens: int
    notes: list[str]
    files: dict[str, Path]
    captions: list[Said]


def tune(
    folder: Path,
    settings: Settings,
    steps: int | None = None,
    out: Path | None = None,
    tell: Callable[[str], object] = lambda news: None,
) -> Report:
    """Each stage leaves its result in the run's own folder, and is not done again."""
    vision.require_extra()
    has_judge = Team(settings).endpoint("answering") is not None
    pairs, notes = read_pairs(folder)
    parts = split(pairs)
    if parts.twins:
        notes.append(f"Left out {plural(len(parts.twins), 'picture')} too like one in training.")
    embeddings.install(settings)
    embedder = embeddings.find_embedder(settings)
    assert embedder
    steps = steps or -(-EPOCHS * len(parts.training) // _BATCH)
    rehearsed = others.pairs_of(others.REHEARSED, settings)
    tested = others.pairs_of(others.TESTED, settings)
    asked, held = [*parts.held_out, *tested], len(parts.held_out)
    run = (out or folder / "tuning") / _digest([*parts.training, *rehearsed], steps)
    adapter, place = run / "adapter", vision.adopted_adapter(settings)
    with alone_in(run):
        tell(f"Training on {plural(len(parts.training), 'picture')}, with {held:,} held out.")
        lessons = batches(parts.training, rehearsed, steps)
        resumed_at = steps
        if not adapter.exists():
            resumed_at = _train(lessons, parts.training, asked, adapter, settings, tell)
        is_in_use = place.exists() and _mark(place) == _mark(adapter)
        rival = place if place.exists() and not is_in_use else None
        before, after = (_captions(asked, one, run, settings) for one in (rival, adapter))
        held_out = compare(parts, before[:held], after[:held], embedder.embed)
        facts = [pair.caption for pair in tested]
        elsewhere = paired(*([*map(others.recall, said[held:], facts)] for said in (before, after)))
        team, references = Team(settings), [pair.caption for pair in parts.held_out]
        try:
            judged = judge(references, before[:held], after[:held], team) if has_judge else None
        except ModelError as error:
            raise OculaError(
                f"The judge failed, so nothing was adopted. {error} The adapter is kept: the same "
                "command goes on from here."
            ) from error
        if not (reasons := adoption.objections(held_out, elsewhere, judged)):
            adoption.adopt(adapter, place)
        elif is_in_use:
            notes.append("An earlier run adopted this adapter; `ocula tune --drop` drops it.")
        said = zip(asked, before, after, strict=True)
        report = Report(
            not reasons, reasons, "adapter" if rival else "model", len(parts.training), steps,
            resumed_at, held_out, elsewhere, judged, team.tokens, notes,
            {"adapter": adapter, "report": run / "report.json"},
            [Said(pair.picture, pair.caption, old, new) for pair, old, new in said],
        )  # fmt: skip
        text = json.dumps({"version": RECIPE, **asdict(report)}, indent=2, default=str)
        write_whole(report.files["report"], text.encode())
    return report


def batches(training: Sequence[Pair], rehearsed: Sequence[Pair], steps: int) -> list[list[Pair]]:
    """Each epoch has every training pair once, and its share of those rehearsed, in turn."""
    order: list[Pair] = []
    turns, share = count(), max(round(_REHEARSAL * len(training)), 1)
    while len(order) < steps * _BATCH:
        epoch = [*training, *(rehearsed[next(turns) % len(rehearsed)] for _ in range(share))]
        order += Random(len(order)).sample(epoch, len(epoch))
    return [order[step * _BATCH : (step + 1) * _BATCH] for step in range(steps)]


def _train(
    lessons: list[list[Pair]],
    training: Sequence[Pair],
    asked: Sequence[Pair],
    adapter: Path,
    settings: Settings,
    tell: Callable[[str], object],
) -> int:
    """Gives the step from which it went on."""
    from ocula.knowledge.tuning.captioner import Captioner
    from ocula.knowledge.tuning.training import Trainer

    captioner = Captioner(settings)
    trainer = Trainer(captioner, lessons, adapter.with_name("checkpoint.safetensors"))
    start = trainer.done
    tell(f"Step {start + 1:,} of {len(lessons):,}, on the {vision.device()}.")
    pictures = {pair.picture for some in (*lessons[start:], training, asked) for pair in some}
    with progress("Looking at the pictures", len(pictures)) as advance:
        for picture in pictures:
            captioner.features(picture)
            advance(1)
    trainer.finish(adapter, Scope.of(captioner.features(pair.picture) for pair in training))
    return start


def _captions(
    pairs: Sequence[Pair], adapter: Path | None, run: Path, settings: Settings
) -> list[str]:
    path = run / f"captions-{_digest(pairs, adapter and _mark(adapter))}.json"
    try:
        return list(json.loads(path.read_bytes()))
    except (OSError, ValueError):
        from ocula.knowledge.tuning.captioner import Captioner

        captions = Captioner(settings, adapter).captions(pairs)
        write_whole(path, json.dumps(captions).encode())
        return captions


def _mark(adapter: Path) -> str:
    return fingerprint([adapter / _WEIGHTS])


def _digest(pairs: Sequence[Pair], detail: object) -> str:
    """Of what a stage's result depends on."""
    texts = [pair.caption for pair in pairs]
    model = RECIPE, vision.CAPTIONER.revision, vision.CAPTION_PROMPT
    whole = model, fingerprint(pair.picture for pair in pairs), texts, detail
    return sha256(ascii(whole).encode()).hexdigest()[:10]
