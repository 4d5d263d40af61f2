"""The `sweep` and `tune` commands."""

from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ocula.cli import options, output
from ocula.cli.options import Dtype, Json, Memory, Model, ModelUrl, Offset, Shape, Source, Transfer
from ocula.errors import OculaError
from ocula.wording import listing, plural

if TYPE_CHECKING:
    from ocula.knowledge.tuning.measures import Change
    from ocula.knowledge.tuning.run import Report

app = typer.Typer()


@app.command()
def sweep(
    source: Source,
    folder: Annotated[Path, typer.Argument(help="Where the pictures and captions.csv go.")],
    views: Annotated[int, typer.Option(min=1, max=64, metavar="N", help="Of each subject.")] = 8,
    field: Annotated[str | None, typer.Option(metavar="NAME", help="If not the first.")] = None,
    time: Annotated[int | None, typer.Option(metavar="STEP", help="Counted from 0.")] = None,
    describe: Annotated[
        bool, typer.Option("--describe", help="Let the local vision model add to the drafts.")
    ] = False,
    as_json: Json = False,
    model: Model = None,
    model_url: ModelUrl = None,
    memory: Memory = None,
    transfer: Transfer = None,
    shape: Shape = None,
    dtype: Dtype = None,
    offset: Offset = 0,
) -> None:
    """Draw a volume from many views, with draft captions for `tune`."""
    with output.reporting(as_json):
        sizes = options.shape_of(shape)
        settings = options.settings_with(memory, transfer, model=model, model_url=model_url)

        from ocula.actions.scene.base import OnData
        from ocula.knowledge.tuning.drafts import Drafter
        from ocula.knowledge.tuning.sweep import sweep
        from ocula.state.scene import Scene
        from ocula.study import opening

        drafter = Drafter(settings, describe)
        opened = opening.begin(source, settings, None, sizes, dtype, offset)
        scene, workspace = opened.state, opened.workspace
        if not (isinstance(scene, Scene) and scene.data):
            raise OculaError("A sweep is of one volume, not of a table, a folder or the catalog.")
        data = OnData(field=field, time=time).select(scene, workspace)
        done = sweep(scene.but(data=data), workspace, folder, views, drafter)
        notes = [*done.notes, *drafter.notes]
        if as_json:
            output.show_json(asdict(done) | {"notes": notes, "tokens": drafter.tokens})
            return
        drafts = plural(done.added, "new draft caption")
        output.say(f"{plural(done.pictures, 'picture')} in {folder}, and {drafts}.")
        for note in notes:
            output.say(note)
        output.say(f"Correct the column caption of {done.table}, and then run `ocula tune`.")


@app.command()
def tune(
    folder: Annotated[
        Path | None, typer.Argument(metavar="FOLDER", help="Pictures, and their captions.csv.")
    ] = None,
    steps: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, metavar="N", help="By default, two for each picture."),
    ] = None,
    drop: Annotated[bool, typer.Option("--drop", help="Stop using the adopted adapter.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where runs go; by default, FOLDER/tuning.")
    ] = None,
    as_json: Json = False,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A language model, to judge the captions.")
    ] = None,
    model_url: ModelUrl = None,
) -> None:
    """Teach the local vision model your pictures, and keep the result if it is better."""
    if drop == bool(folder):
        raise typer.BadParameter("give either FOLDER or --drop.")
    with output.reporting(as_json):
        settings = options.settings_with(None, model=model, model_url=model_url)
        if folder is None:
            from ocula.knowledge.tuning import adoption
            from ocula.models.vision import adopted_adapter

            dropped = adoption.drop(adopted_adapter(settings))
            said = "Dropped the adapter." if dropped else "No adapter is in use."
            output.show_json({"dropped": dropped}) if as_json else output.say(said)
            return

        from ocula.knowledge.tuning import run

        try:
            report = run.tune(folder, settings, steps, out, partial(typer.echo, err=True))
        except KeyboardInterrupt:
            raise OculaError("Interrupted; the same command resumes the run.") from None
        output.show_json(asdict(report)) if as_json else output.say("\n".join(_lines(report)))


def _lines(report: "Report") -> list[str]:
    held = report.held_out
    rows = {
        "Agreement with your captions": held.agreement,
        "Stability across views": held.stability,
        "The judge's rating": report.judge,
        "Vocabulary, in words": held.vocabulary,
        "Right on other domains": report.other_domains,
    }
    heading = f"On {plural(held.pictures, 'held-out picture')}"
    counts = [f"{word} {one.before:g} → {one.after:g}" for word, one in held.keywords.items()]
    rival = "the adapter that was in use" if report.baseline == "adapter" else "the plain model"
    verdict = f"Adopted, in place of {rival}; `ocula tune --drop` drops it."
    return [
        f"{heading:<32}{'before':>8}{'after':>8}{'p':>10}",
        *(f"{title:<32}{_cells(change)}" for title, change in rows.items() if change),
        f"Keywords: {listing(counts, most=10)}.",
        *["Stability needs a subject that is held out from two views."] * (not held.stability),
        *report.notes,
        verdict if report.adopted else " ".join([f"Not adopted over {rival}.", *report.reasons]),
        f"Each caption is in {report.files['report']}.",
    ]


def _cells(change: "Change") -> str:
    if change.p is None:
        return f"{change.before:>8g}{change.after:>8g}"
    return f"{change.before:>8.2f}{change.after:>8.2f}{change.p:>10.2g}"
