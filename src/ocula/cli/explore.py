"""`ocula explore`."""

from typing import Annotated, Any

import typer

from ocula.cli import output
from ocula.cli.options import (
    Continue,
    Dtype,
    Json,
    Memory,
    Model,
    ModelUrl,
    Offset,
    Out,
    Shape,
    Size,
    Source,
    Transfer,
)

app = typer.Typer()


@app.command()
def explore(
    source: Source,
    objective: Annotated[str, typer.Argument(help='Such as "find anything unusual inside".')],
    steps: Annotated[int, typer.Option(min=1, max=100, help="The most steps to take.")] = 12,
    out: Out = None,
    as_json: Json = False,
    study: Continue = None,
    size: Size = None,
    model: Model = None,
    model_url: ModelUrl = None,
    memory: Memory = None,
    transfer: Transfer = None,
    shape: Shape = None,
    dtype: Dtype = None,
    offset: Offset = 0,
) -> None:
    """Explore a volume on its own, and write a report. Ctrl-C gives the report so far."""
    with output.reporting(as_json):
        from ocula.cli.commands import begin
        from ocula.study import exploring

        named = {"transfer": transfer, "model": model, "model_url": model_url}
        opened = begin(source, study, size, memory, shape, dtype, offset, **named)
        opened.workspace.onlooker = _show_step
        turn = exploring.explore(opened, objective, steps)
        if not as_json:
            output.show_turn(turn)
        nothing = {"findings": [], "steps": 0, "stopped": turn.reply.splitlines()[0]}
        output.conclude(
            opened, [turn], out, as_json, {n: turn.values.get(n, own) for n, own in nothing.items()}
        )


def _show_step(event: dict[str, Any]) -> None:
    if event["event"] == "step":
        output.say(f"{event['number']:>2}. {event['title']}", err=True)
