"""Whether the explorer finds what is planted in a large noisy volume, and nothing where nothing is.

    python benchmarks/exploration.py planted [--only explorer] [--first 0] [--count 50]
    python benchmarks/exploration.py controls
    python benchmarks/exploration.py paper

The volumes are those of `tests/explore/planted.py`, served on loopback. A structure is located if
the first finding lies within a tenth of its size of its centre. Each read may take 2 MB.

The baselines use the explorer's own detector. Fixed-coarse reads the overview of each time step.
Fixed-fine reads twelve blocks at a resolution four times finer, spread evenly through the volume.
Times leave out the pictures, which the baselines do not make, and the server.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import ocula
from ocula.analysis.standouts import Search, beyond_chance, standouts
from ocula.settings import load_settings
from ocula.sources import open_source

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.explore import paper
from tests.explore.planted import CHUNK, OVERVIEW, VOXEL, Volume, control, planted
from tests.remote.server import Server

Places = list[tuple[int, np.ndarray]]
"""Each finding's time step and position, the first being the most notable."""
FINE, BLOCK, READS = OVERVIEW - 2, 2 * CHUNK, 12


def explorer(url: str, volume: Volume) -> Places:
    turn = ocula.open(url, transfer="2MB").explore("find anything unusual inside")
    assert turn.status == "done", turn.reply
    reads = [one["parameters"] for one in turn.actions if one["action"] == "read_data"]
    assert max(read["estimate"] for read in reads) <= 2e6
    return [(one["time"], np.array(one["position"])) for one in turn.values["findings"]]


def fixed_coarse(url: str, volume: Volume) -> Places:
    return _searched(url, [(step, OVERVIEW, None) for step in range(volume.times)])


def fixed_fine(url: str, volume: Volume) -> Places:
    blocks = np.multiply(volume.shape, VOXEL >> FINE) // BLOCK
    picks = np.linspace(0, blocks.prod() - 1, READS).astype(int)
    corners = np.transpose(np.unravel_index(picks, blocks)) * BLOCK
    regions = [tuple((at, at + BLOCK) for at in corner.tolist()) for corner in corners]
    return _searched(url, [(n % volume.times, FINE, one) for n, one in enumerate(regions)])


def _searched(url: str, reads: list) -> Places:
    source, found = open_source(url, None, 2**30, load_settings()), []
    field = source.describe().fields[0].name
    for step, level, region in reads:
        grid = source.levels(field)[level].grid
        values = source.read(field, step, region, level)
        grid, sure = grid.cropped(region) if region else grid, beyond_chance(values.size)
        for one in standouts(values, (1, 1, 1), Search(sure, sure, 8, 8)):
            corner = [side.start for side in one.outline.window]
            middle = np.argwhere(one.outline.mask).mean(axis=0) + corner
            found.append((one.weight, step, grid.to_world(middle[::-1])))
    return [(step, place) for _, step, place in sorted(found, key=lambda one: -one[0])]


POLICIES = {"explorer": explorer, "fixed-coarse": fixed_coarse, "fixed-fine": fixed_fine}


def _serve(pipe) -> None:
    with Server() as server:
        while volume := pipe.recv():
            pipe.send((server.url, server.sent))
            server.pages, server.log = volume, []


@contextmanager
def serving() -> Iterator[Callable[[Volume], tuple[str, int]]]:
    """In another process. Each call gives the URL, and the bytes sent since the last."""
    ours, theirs = get_context("spawn").Pipe()
    (process := get_context("spawn").Process(target=_serve, args=(theirs,), daemon=True)).start()
    yield lambda volume: (ours.send(volume), ours.recv())[1]
    ours.send(None)
    process.join()


def compare(volumes: list[Volume], policies: list[str]) -> None:
    rows: dict[str, list[dict]] = {name: [] for name in policies}
    with serving() as serve:
        for volume in volumes:
            for name in policies:
                url, _ = serve(volume)
                started = time.process_time()
                places = POLICIES[name](f"{url}/{volume.name}", volume)
                row = {"seed": volume.seed, "policy": name, "findings": len(places)}
                row |= {
                    "seconds": round(time.process_time() - started, 2),
                    "bytes": serve(volume)[1],
                }
                if thing := volume.structure:
                    misses = [np.linalg.norm(at - volume.centre(step)) for step, at in places[:1]]
                    miss = round(misses[0] / VOXEL / thing.size, 3) if misses else None
                    row |= {"kind": thing.kind, "averaged": volume.is_averaged, "miss": miss}
                print(json.dumps(row), flush=True)
                rows[name].append(row)
    for name, own in rows.items():
        located = sum(row.get("miss") is not None and row["miss"] <= 0.1 for row in own)
        megabytes, seconds = (median(row[key] for row in own) for key in ("bytes", "seconds"))
        print(
            f"{name}: {located} of {len(own)} located, {sum(bool(row['findings']) for row in own)} "
            f"with a finding; medians of {megabytes / 1e6:.1f} MB and {seconds:.1f} s of CPU"
        )


def repeat_the_paper(data: Path, folder: Path, repeats: int) -> None:
    with paper.served(data) as source_of:
        for name, (source, objective) in paper.OBJECTIVES.items():
            turns, seconds = [], []
            for _ in range(repeats):
                study, started = ocula.open(source_of(source), transfer="2MB"), time.perf_counter()
                turns.append(study.explore(objective))
                assert turns[-1].status == "done", turns[-1].reply
                seconds.append(time.perf_counter() - started)
            study.save(folder / f"{name}.html")
            actions = [action for turn in turns for action in turn.actions]
            agree = all(turn.values["findings"] == turns[0].values["findings"] for turn in turns)
            print(
                f"{name}: {turns[0].status}, {turns[0].values['steps']} steps, "
                f"{len(turns[0].values['findings'])} findings, "
                f"{sum(one['ok'] for one in actions)} of {len(actions)} actions accepted, "
                f"largest read {paper.largest_read(turns):,} bytes, "
                f"repeats {'agree' if agree else 'differ'}, median {median(seconds):.0f} s",
                flush=True,
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("which", choices=["planted", "controls", "paper"])
    parser.add_argument("--only", choices=POLICIES)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int)
    parser.add_argument("--data", type=Path, default=Path(__file__).parents[2] / "shared" / "data")
    parser.add_argument("--out", type=Path, default=Path("out", "explorations"))
    options = parser.parse_args()
    with TemporaryDirectory() as home:
        os.environ |= {"OCULA_HOME": home, "OCULA_CACHE_SIZE": "0"}
        if options.which == "paper":
            return repeat_the_paper(options.data, options.out, options.count or 5)
        make, count = (planted, 50) if options.which == "planted" else (control, 40)
        seeds = range(options.first, options.first + (options.count or count))
        pictures = ["explore.loop.picture_of", "study.media.draw"]
        pictures += [f"explore.plates.{name}" for name in ("of_thing", "of_times", "stacked")]
        for name in pictures:
            patch(f"ocula.{name}", return_value=None).start()
        return compare([*map(make, seeds)], [options.only] if options.only else [*POLICIES])


if __name__ == "__main__":
    main()
