"""The `convert` command."""

from dataclasses import asdict
from typing import Annotated

import typer

from ocula.cli import options, output
from ocula.cli.options import Dtype, Json, Memory, Offset, Scheduler, Shape, Source
from ocula.errors import OculaError
from ocula.wording import byte_size, dimensions, listing, plural

app = typer.Typer()


@app.command()
def convert(
    source: Source,
    destination: Annotated[str, typer.Argument(metavar="DEST.zarr", help="A new folder.")],
    field: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this field; may be repeated.")
    ] = None,
    labels: Annotated[
        bool, typer.Option("--labels", help="The values are labels: never average them.")
    ] = False,
    memory: Memory = None,
    scheduler: Scheduler = None,
    as_json: Json = False,
    shape: Shape = None,
    dtype: Dtype = None,
    offset: Offset = 0,
) -> None:
    """Write a volume as a multiresolution OME-Zarr."""
    with output.reporting(as_json):
        sizes, settings = options.shape_of(shape), options.settings_with(memory)
        if bool(sizes) != bool(dtype) or (offset and not sizes):
            raise OculaError("A raw file needs both: --shape 64x64x64 --dtype uint8.")

        from ocula.sources import RawLayout
        from ocula.study import conversion

        done = conversion.convert(
            source,
            destination,
            settings,
            raw=RawLayout(sizes, dtype, offset) if sizes and dtype else None,
            fields=field or (),
            as_labels=labels,
            scheduler=scheduler or settings.scheduler,
        )
        if as_json:
            output.show_json(asdict(done))
            return
        steps = f", {plural(done.times, 'time step')}" * (done.times > 1)
        output.say(f"Wrote {listing(done.fields)} to {done.path} ({byte_size(done.bytes)}{steps}).")
        output.say(f"Levels: {', '.join(map(dimensions, done.levels))}.")
        for note in done.notes:
            output.say(note)
