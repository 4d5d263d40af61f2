"""The command line. Nothing heavy is imported until a command runs."""

import gc
import os


def main() -> None:
    # Importing VTK makes a great many objects that last, and collecting would only walk them.
    gc.set_threshold(200_000, 20, 20)
    # Otherwise every package's entry points are read twice, for pydantic and for Ocula.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    from ocula.cli.commands import app

    try:
        app(prog_name="ocula")
    finally:
        gc.freeze()
