"""The commands on a study that is there already: `history`, `replay` and `export`."""

import re
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, cast

import typer
from typer.core import TyperCommand

import ocula
from ocula.cli import options, output
from ocula.cli.options import Json, Memory, Out, Scheduler, Size, StudyId

if TYPE_CHECKING:
    from ocula.actions.exports import Format
    from ocula.settings import Settings
    from ocula.study.replay import Replay

app = typer.Typer()

_LISTS = ("--on", "--data")


class Kind(StrEnum):
    CRATE = "crate"
    STL = "stl"
    PLY = "ply"
    GLTF = "gltf"
    GLB = "glb"
    VTI = "vti"


class _TakesLists(TyperCommand):
    """A shell's pattern gives many values after one option, where Click expects one."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        option = None
        for word in args:
            if word.startswith("-"):
                option = next((one for one in _LISTS if word.partition("=")[0] == one), None)
            elif option and spread[-1] != option:
                spread.append(option)
            spread.append(word)
        return super().parse_args(ctx, spread)


@app.command()
def history(
    study: Annotated[str | None, typer.Argument(help="List this study's turns.")] = None,
    as_json: Json = False,
) -> None:
    """List the studies, or the turns of one."""
    with output.reporting(as_json):
        from ocula.settings import load_settings
        from ocula.store.journal import Journal

        journal = Journal(load_settings().home)
        if study is None:
            studies = journal.studies()
            rows = (
                f"{s['study']}  {s['updated'][:16].replace('T', ' ')}  {Path(s['source']).name}"
                f"  [{s['turns']}] {s['request'][:60]}"
                for s in studies
            )
            text = "\n".join(rows) or "There are no studies yet; `ocula ask` starts one."
            output.show_json({"studies": studies}) if as_json else output.say(text)
            return
        record = journal.study(study)
        turns = journal.turns(record.id)
        if as_json:
            kept = ("state", "fingerprints", "versions", "files")
            whole = [turn.turn | {name: getattr(turn, name) for name in kept} for turn in turns]
            output.show_json({"study": record.id, "source": record.source, "turns": whole})
        for turn in turns if not as_json else ():
            output.show_turn(ocula.Turn(**turn.turn))


@app.command(cls=_TakesLists)
def replay(
    study: Annotated[
        str, typer.Argument(metavar="STUDY", help='An id from `ocula history`, "last", or a crate.')
    ],
    on: Annotated[
        list[str] | None,
        typer.Option(metavar="SOURCE...", help="Do the same for these files, folders or URLs."),
    ] = None,
    own_view: Annotated[
        bool,
        typer.Option(
            "--own-view", help="With --on: each file has its own camera and colour range."
        ),
    ] = False,
    data: Annotated[
        list[str] | None,
        typer.Option(metavar="PATH...", help="A crate's data, or folders that hold it."),
    ] = None,
    out: Out = None,
    as_json: Json = False,
    size: Size = None,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Apply a study's actions again, to its own data or to other files."""
    if own_view and not on:
        raise typer.BadParameter("it goes with --on.", param_hint="--own-view")
    with output.reporting(as_json):
        pixels, settings = options.size_of(size), options.settings_with(memory, scheduler=scheduler)
        again, is_crate = _opened(study, data or [], settings, needs_data=not own_view)
        if on:
            _replay_on(again, on, out, own_view, pixels, as_json)
        turns = []
        for turn in again.turns():
            turns.append(turn)
            if not as_json:
                output.show_turn(turn)
        options.resize(again.conversation, pixels)
        if is_crate and again.is_faithful:
            from ocula.study.crate import keep

            keep(again)
        output.conclude(again.conversation, turns, out, as_json)


def _opened(
    study: str, data: list[str], settings: "Settings", needs_data: bool
) -> tuple["Replay", bool]:
    """And whether it is a crate."""
    from ocula.study.replay import Replay

    path = Path(study).expanduser()
    # The folder of a study's outputs has the study's name.
    is_a_name = (
        re.fullmatch("[0-9a-fA-F]*|last", study) and not (path / "ro-crate-metadata.json").exists()
    )
    if path.suffix.lower() == ".zip" or (path.exists() and not is_a_name):
        from ocula.study.crate import open_crate

        return open_crate(path, data, settings, needs_data), True
    if data:
        raise typer.BadParameter("it is for a crate; --on takes other data.", param_hint="--data")
    return Replay(study, settings), False


def _replay_on(
    again: "Replay",
    on: list[str],
    out: Path | None,
    own_view: bool,
    pixels: tuple[int, int] | None,
    as_json: bool,
) -> None:
    from ocula.study.reuse.batch import OWN_VIEW, run_batch
    from ocula.study.reuse.recipe import recipe_of
    from ocula.study.reuse.targets import targets_of

    workspace, folder = again.conversation.workspace, output.folder_for(again.conversation, out)
    recipe = recipe_of(again.record, again.recorded, workspace)
    marks = {source: mark for turn in again.recorded for source, mark in turn.fingerprints.items()}
    sources = targets_of(on, recipe, folder.absolute())
    batch = run_batch(recipe, sources, workspace, folder, own_view, pixels, marks)
    if as_json:
        repeated = {move.request for move in recipe.moves.values() if not move.is_undone}
        turns = [old.turn for old in again.recorded if old.turn["request"] in repeated]
        document: dict[str, Any] = {"study": again.record.id, "turns": turns}
        document |= {"figure" if "source" in recipe.final else "scene": recipe.final}
        document |= {"files": {"image": batch.files["contact_sheet"]} | batch.files}
        document |= {"results": batch.listed(), "warnings": batch.warnings}
        output.show_json(document | ({"error": batch.apology} if batch.misfits else {}))
    else:
        for one in batch.results:
            made = one.files.get("image", "") + " (unchanged)" * one.skipped
            output.show_status(
                one.status, f"{one.name}: {made} {one.reason}".replace("  ", " "), one.warnings
            )
        output.say(f"\n{batch.says} {batch.apology}".rstrip())
        output.warn(batch.warnings)
        if any(" fixed " in text for one in batch.results for text in (one.reason, *one.warnings)):
            output.say(f"The view and colours are fixed, so that the pictures compare; {OWN_VIEW}.")
        output.show_files(batch.files, again.record.id)
    statuses = {one.status for one in batch.results}
    raise typer.Exit(1 if "failed" in statuses else 3 * ("partial" in statuses))


@app.command()
def export(
    study: StudyId,
    kind: Annotated[
        Kind | None,
        typer.Option(
            "--as", help="Instead: the whole study as an RO-Crate, its surfaces, or its data."
        ),
    ] = None,
    out: Out = None,
    as_json: Json = False,
    memory: Memory = None,
    scheduler: Scheduler = None,
) -> None:
    """Write a study's picture, its script and an HTML report."""
    with output.reporting(as_json):
        from ocula.study.replay import Replay

        again = Replay(study, options.settings_with(memory, scheduler=scheduler))
        folder, more = output.folder_for(again.conversation, out), {}
        if kind is None:
            from ocula.study.report import write_report

            warnings = write_report(again, report := folder / "report.html")
            files = output.write_files(again.conversation, out) | {"report": report}
        elif kind is Kind.CRATE:
            from ocula.study.crate import write_crate

            is_named = folder.suffix.lower() == ".zip"
            files = {"crate": folder if is_named else folder / f"ocula-{again.record.id}.crate.zip"}
            warnings = write_crate(again, files["crate"])
        else:
            from ocula.study.files import export as write_export

            warnings, form = again.finish(), cast("Format", kind.value)
            written, more["reply"] = write_export(again.conversation, form, folder)
            files = {kind.value: written}
        output.warn(warnings, err=True)
        if as_json:
            output.show_json(
                {"study": again.record.id, "files": files, "warnings": warnings} | more
            )
        else:
            for reply in more.values():
                output.say(reply)
            output.show_files(files, again.record.id)
