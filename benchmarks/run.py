"""Runs every benchmark in turn, and keeps what each prints.

    python benchmarks/run.py DATA [--only NAME...] [--model NAME --model-url URL]

Those of a language model need one to be named. All of them take some hours on two cores.
"""

import argparse
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[1]
BENCHMARKS = {
    "scene_requests": "scene_requests {data}/volumes",
    "figure_requests": "figure_requests {data}/tables --run",
    "features": "features {data}",
    "features_vision": "features {data} --vision --improve",
    "documents": "documents {data}",
    "scene_speed": "scene_speed {data}/volumes/headsq.vti",
    "figure_speed": "figure_speed",
    "remote_speed": "remote_speed",
    "read_memory": "read_memory {scratch}",
    "planted": "exploration planted",
    "controls": "exploration controls",
    "objectives": "exploration paper --data {data} --out {scratch}",
    "measurements": "measurements {data}/volumes --gib 0.5",
    "ensembles": "ensembles {scratch}",
    "replay": "replay {scratch}",
    "workbench_load": "workbench_load",
    "catalog_search": "catalog_search {data}/catalog",
    "tuning": "tuning {scratch}",
    "model": "model {data} {model}",
    "documents_model": "documents {data} {model}",
}


def run(line: str, log: Path, **values: str) -> bool:
    with TemporaryDirectory() as scratch, log.open("w", encoding="utf-8") as kept:
        script, *arguments = shlex.split(line.format(scratch=shlex.quote(scratch), **values))
        command = [sys.executable, "-u", f"benchmarks/{script}.py", *arguments]
        if script == "workbench_load":
            command[2:3] = ["-m", f"benchmarks.{script}"]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
            for printed in process.stdout:
                print(printed, end="")
                kept.write(printed)
    return process.returncode == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=BENCHMARKS)
    parser.add_argument("--model")
    parser.add_argument("--model-url")
    parser.add_argument("--out", type=Path, default=ROOT / "out" / "bench")
    given = parser.parse_args()
    named = {"--model": given.model, "--model-url": given.model_url}
    model = shlex.join(word for pair in named.items() if pair[1] for word in pair)
    given.out.mkdir(parents=True, exist_ok=True)
    failed = []
    for name in given.only:
        line, data = BENCHMARKS[name], shlex.quote(str(given.data.resolve()))
        print(f"\n== {name}", flush=True)
        if "{model}" in line and not given.model:
            print("Not run: it needs --model.")
        elif "{data}" in line and not given.data.is_dir():
            print(f"Not run: {given.data} is absent.")
        elif not run(line, given.out / f"{name}.txt", data=data, model=model):
            failed.append(name)
    print(f"\nWhat they printed is in {given.out}.")
    sys.exit(f"These failed: {', '.join(failed)}." if failed else 0)


if __name__ == "__main__":
    main()
