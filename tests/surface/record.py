"""What has been released of the public surface. `python -m tests.surface.record` adds to the
record what is new, and refuses if a user's program would break."""

import sys
from pathlib import Path

from tests.surface.survey import IN, PARTS, REQUIRED

RECORD = Path(__file__).with_name("record.txt")
RENEW = "python -m tests.surface.record"


def recorded(part):
    lines = RECORD.read_text("utf-8").splitlines()
    return {line.removeprefix(f"{part}: ") for line in lines if line.startswith(f"{part}: ")}


def breaks(old, new):
    """What has gone, and what must now be given where it need not have been."""
    known, kept = ({line.removesuffix(REQUIRED) for line in lines} for lines in (old, new))
    demands = (line for line in new - old if line.endswith(REQUIRED))
    return sorted(
        [f"gone: {line}" for line in known - kept]
        + [f"newly required: {line}" for line in demands if line.rpartition(IN)[0] in known]
    )


if __name__ == "__main__":
    found = {part: set(survey()) for part, survey in PARTS.items()}
    if faults := [
        f"{part}: {one}" for part in found for one in breaks(recorded(part), found[part])
    ]:
        sys.exit("\n".join(["The record was left as it is, since these break it:", *faults]))
    text = "".join(f"{part}: {line}\n" for part in found for line in sorted(found[part]))
    RECORD.write_text(text, "utf-8")
