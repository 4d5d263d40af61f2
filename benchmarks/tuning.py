"""A LoRA run on captions made from label volumes, with its held-out figures before and after.

    python benchmarks/tuning.py FOLDER [SOURCE...] [--views 8] [--steps N]

The sources are label volumes, by default sample:frog. Their draft captions are left as they are.
The run has a home of its own in FOLDER, so your adapter is neither used nor replaced. Run it
again to resume.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

from ocula.knowledge.tuning.measures import keywords_of


def ocula(folder: Path, *arguments: object) -> dict:
    command = [sys.executable, "-m", "ocula", *map(str, arguments), "--json"]
    environment = os.environ | {"OCULA_HOME": str(folder / "home")}
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=False)
    return json.loads(done.stdout) if done.returncode == 0 else sys.exit(done.returncode)


def named_rightly(captions: list[dict], side: str) -> tuple[int, int]:
    """Of the isosurfaces, how many captions have their label's name and no word of another's."""
    surfaces = [said for said in captions if said["reference"].startswith("An isosurface")]
    wanted = [set(keywords_of(said["reference"])) for said in surfaces]
    names = set.union(*wanted) - set.intersection(*wanted)
    right = (
        set(keywords_of(said[side])) & names == words & names
        for said, words in zip(surfaces, wanted, strict=True)
    )
    return sum(right), len(surfaces)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("sources", nargs="*", default=["sample:frog"])
    parser.add_argument("--views", type=int, default=8)
    parser.add_argument("--steps", type=int)
    given = parser.parse_args()
    for source in given.sources:
        ocula(given.folder, "sweep", source, given.folder, "--views", given.views)
    steps = ["--steps", given.steps] if given.steps else []
    report = ocula(given.folder, "tune", given.folder, *steps)

    held = report["held_out"]
    print(f"{report['trained_on']} trained on for {report['steps']} steps; {held['pictures']} held")
    print("\n| Measure | Before | After | p |\n|---|---|---|---|")
    named = ("{} of {}".format(*named_rightly(report["captions"], s)) for s in ("before", "after"))
    print("| Isosurfaces named rightly | {} | {} | |".format(*named))
    rows = {
        "Agreement": held["agreement"],
        "Agreement, from the best constant caption": held["constant"],
        "Stability": held["stability"],
        "Judge": report["judge"],
        "Vocabulary": held["vocabulary"],
        "Other domains": report["other_domains"],
        **{f'"{word}"': change for word, change in held["keywords"].items()},
    }
    for title, change in rows.items():
        if change:
            p = "" if change["p"] is None else f"{change['p']:.1g}"
            print(f"| {title} | {change['before']:.3g} | {change['after']:.3g} | {p} |")
    print("\nAdopted." if report["adopted"] else "\nNot adopted.", *report["reasons"])
    print(*report["notes"], report["files"]["report"], sep="\n")


if __name__ == "__main__":
    main()
