"""The `improve` command."""

from dataclasses import asdict
from typing import Annotated

import typer

from ocula.cli import options, output
from ocula.cli.options import Json, Model, ModelUrl
from ocula.wording import plural

app = typer.Typer()

Tokens = Annotated[
    int, typer.Option(min=0, metavar="N", help="The most to spend; without it, no model is called.")
]


@app.command()
def improve(
    tokens: Tokens = 0, as_json: Json = False, model: Model = None, model_url: ModelUrl = None
) -> None:
    """Test the library of modules again, and fill in the feature index."""
    with output.reporting(as_json):
        from ocula.study.improvement import Improvement

        settings = options.settings_with(None, model=model, model_url=model_url)
        work, findings, stopped = Improvement(settings, tokens), [], None
        try:
            for finding in work.run():
                findings.append(finding)
                output.say(finding.text, err=as_json)
            stopped = "a study took a turn" if work.stopped else None
        except KeyboardInterrupt:
            stopped = "it was interrupted"
        changes = sum(finding.kind not in ("passed", "left") for finding in findings)
        if as_json:
            facts = {"changes": changes, "tokens": work.team.tokens, "stopped": stopped}
            output.show_json({"findings": [*map(asdict, findings)]} | facts)
            return
        output.say(
            f"Made {plural(changes, 'change')}, and spent {plural(work.team.tokens, 'token')}."
        )
        if stopped:
            output.say(f"Stopped early, as {stopped}; `ocula improve` goes on from here.")
