import shutil

import numpy as np
import pandas as pd
import pytest

from ocula import ggplot
from ocula.analysis.workspace import Workspace
from ocula.ggplot.csv_files import saved
from ocula.ggplot.script import compile_script
from ocula.runtime.r import run_r, work_folder
from ocula.settings import load_settings
from ocula.state.figure import Figure


class Sketch:
    """A figure of one table, changed by actions and drawn only when a test needs it drawn."""

    def __init__(self, path):
        self.folder = path.parent
        self.workspace = Workspace(load_settings(), path.parent)
        self.figure = Figure(source=str(path))
        self._said, self.warnings = [], []

    def do(self, *actions):
        for action in actions:
            outcome = action.apply(self.figure, self.workspace)
            self.figure, self.values = outcome.state, outcome.values
            self._said.append(outcome.says)
            self.warnings += outcome.warnings
        return self

    @property
    def said(self):
        return " ".join([*self._said, *self.figure.defaults.notes])

    def layer(self, part):
        """Its number in R, from 1."""
        return [layer.part for layer in self.figure.layers].index(part) + 1

    def draw(self):
        drawing = ggplot.draw(self.figure, self.workspace, preview=True)
        self.figure = drawing.state
        return drawing

    def files(self):
        (self.folder / "out").mkdir(exist_ok=True)
        return self.draw().write(self.folder / "out")

    def in_r(self, *tables):
        """What these R expressions come to once the figure's script has run."""
        script = compile_script(self.figure, self.workspace)
        writes = (
            f'write.csv({table}, "{n}.csv", row.names = FALSE, na = "")'
            for n, table in enumerate(tables)
        )
        with work_folder() as folder:
            for file, data in script.inputs.items():
                shutil.copy(saved(data), folder / file)
            (folder / "job.R").write_text("\n".join([script.plotting, *writes]), encoding="utf-8")
            result = run_r(folder / "job.R")
            assert result.ok, result.error
            found = [
                pd.read_csv(folder / f"{n}.csv", keep_default_na=False, na_values=[""])
                for n in range(len(tables))
            ]
        return found if len(found) > 1 else found[0]


@pytest.fixture
def sketch(tmp_path):
    def start(table, *actions):
        path = tmp_path / "table.csv"
        if isinstance(table, str):
            path.write_text(table, encoding="utf-8")
        else:
            pd.DataFrame(table).to_csv(path, index=False)
        return Sketch(path).do(*actions)

    return start


@pytest.fixture
def birds():
    """A table with none of the names that the recipes know."""
    random, count = np.random.default_rng(7), 96
    island = np.tile(["Skua Rock", "Tern Cay", "Gull Isle"], count // 3)
    return pd.DataFrame(
        {
            "ring no": [f"R{n:03}" for n in range(count)],
            "island": island,
            "morph": np.repeat(["pale", "dark"], count // 2),
            "nest": random.choice(["cliff", "dune"], count),
            "beak mm": (random.normal(30, 3, count) + 4 * (island == "Tern Cay")).round(2),
            "wing": random.normal(200, 20, count).round(1),
            "heft": random.lognormal(5, 0.4, count).round(1),
            "shift": random.normal(0, 2, count).round(3),
            "chance": (random.random(count) ** 6).round(12) + 1e-9,
            "wobble": (random.random(count) + 0.2).round(2),
            "eggs": random.integers(1, 40, count),
            "outing": random.choice([0, 7, 14], count),
            "watched": random.integers(1, 60, count),
            "flew": random.integers(0, 2, count),
            "strand": random.choice(["1", "2", "10", "X"], count),
            "locus": random.integers(1, 10**7, count),
            "sang": random.random(count) < 0.5,
            "dived": random.random(count) < 0.6,
            "nested": random.random(count) < 0.4,
        }
    )
