"""The example package, and broken ones, through real entry-point metadata."""

import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx2
import numpy as np
import pandas as pd
import pytest
from hatchling.builders.wheel import WheelBuilder

from tests.ecosystem.conftest import assistant, call, ocula

ROOT = Path(__file__).parents[2]
SMALL = "--size", "200x150"
VALUES = np.zeros((10, 12, 14), ">u2")
VALUES[2:8, 3:9, 4:10], VALUES[4:6, 5:7, 6:8], VALUES[5, 6, 7] = 450, 900, 1000
BROKEN = {
    "absent": "no_such_module:Absent",
    "leaves": "leaving:Leaves",
    "plain": "faulty:plain",
    "zoom": "faulty:Zoom",
    "misnamed": "faulty:Noisy",
    "wordless": "faulty:Wordless",
}
FAULTY = '''
from ocula.plugins import Result, VolumeAction

def plain(path):
    raise KeyError("header")

class Zoom(VolumeAction):
    """Takes a name of Ocula's."""
    words = ("zoom",)

class Wordless(VolumeAction):
    """Has none."""

class Noisy(VolumeAction):
    """Prints, and then fails or ends the process."""
    words = ("noisy", "histogram")
    dies: bool = False

    def run(self, volume):
        import os
        print("chatter", flush=True)
        return os._exit(9) if self.dies else 1 / 0
'''


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    """The environment of a process for which the example's wheel is installed."""
    site = tmp_path_factory.mktemp("site")
    (wheel,) = WheelBuilder(str(ROOT / "examples" / "plugin")).build(directory=str(site))
    with zipfile.ZipFile(wheel) as packed:
        packed.extractall(site)
    return {"PYTHONPATH": str(site)}


@pytest.fixture
def faulty(tmp_path, example):
    (about := tmp_path / "site" / "faulty-2.0.dist-info").mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: faulty\nVersion: 2.0\n")
    points = [f"{name} = {target}" for name, target in BROKEN.items()]
    points += [
        "noisy = faulty:Noisy",
        "[ocula.readers]",
        ".npy = faulty:plain",
        ".odd = faulty:plain",
    ]
    (about / "entry_points.txt").write_text("\n".join(["[ocula.actions]", *points]))
    (about.parent / "faulty.py").write_text(FAULTY)
    (about.parent / "leaving.py").write_text("raise SystemExit('no licence')")
    return {"PYTHONPATH": f"{about.parent}:{example['PYTHONPATH']}"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("lesion.df3").write_bytes(np.array([14, 12, 10], ">u2").tobytes() + VALUES.tobytes())
    np.save("lesion.npy", VALUES)
    rows = {
        "Site": [*"abcd"],
        "before": [1, 2, 3, 4],
        "after": [3, 2.5, 5, 1],
        "income": [0, 0, 0, 8],
    }
    pd.DataFrame(rows).to_json("sites.jsonl", orient="records", lines=True)


def python(code, environment):
    """What the code leaves in `found`, in a process that has the plugins."""
    whole = f"import json, sys, ocula\n{code}\nprint(json.dumps(found))"
    done = subprocess.run(
        [sys.executable, "-c", whole], capture_output=True, text=True, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.slow
def test_a_plugged_format_is_read_and_a_plugged_action_answers_to_its_words(example):
    request = "hot spot outline at 40% in red, then view from the top"
    found, errors = ocula("ask", "lesion.df3", request, *SMALL, **example)
    ((turn,), (layer,)) = found["turns"], found["scene"]["layers"]
    assert (turn["values"]["volume"], turn["values"]["peak"], errors) == (6**3, [7, 6, 5], "")
    assert (layer["kind"], layer["value"], layer["color"]) == ("isosurface", 400, "#ff0000")
    assert [step["action"] for step in turn["actions"]] == ["half_maximum", "set_style", "set_view"]


def test_the_manual_shows_the_example_as_it_is():
    package = "\n".join(path.read_text() for path in (ROOT / "examples" / "plugin").glob("*.*"))
    blocks = re.findall(
        r"```(?:python|toml)\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.S
    )
    assert blocks and [block for block in blocks if block not in package] == []


WORDINGS = {
    "half maximum": {},
    "What is the half maximum?": {},
    "please draw the half maximum with a share of 0.25": {"share": 0.25},
    "half maximum of values at 30 percent": {"field": "values", "share": 0.3},
    "half maximum, share = 0.2, on a black background": {"share": 0.2},
    "black background and then half maximum at time step 0": {"time": 0},
    "half maximum titled 'Lesion'": {},
    "don't draw the half maximum": None,
    "remove the half maximum": None,
    "half maximum of the left half": None,
    "half maximum, but only above z = 3": None,
    "half maximum at 0.2 and 0.4": None,
    "half maximum at 400": None,
}


@pytest.mark.slow
def test_plugins_load_when_called_for_and_every_word_is_accounted_for(example):
    code = f"""
assert ocula.open("lesion.npy").ask("what is the maximum?").status == "done"
assert not {{"ocula_example", "ocula.plugins", "mcp"}} & sys.modules.keys()
turns = [ocula.open("lesion.df3", size=(200, 150)).ask(words) for words in {[*WORDINGS]}]
found = [(turn.status, [step for step in turn.actions if step["ok"]]) for turn in turns]"""
    for (words, wanted), (status, steps) in zip(
        WORDINGS.items(), python(code, example), strict=True
    ):
        own = [step["parameters"] for step in steps if step["action"] == "half_maximum"]
        assert (own, status == "done") == ([wanted] * (wanted is not None), wanted is not None), (
            words
        )


@pytest.mark.slow
def test_a_study_replays_with_its_plugins_and_names_those_that_are_absent(example):
    code = """
acted, read = (ocula.open(name, size=(200, 150)) for name in ("lesion.npy", "lesion.df3"))
found = [acted.id, read.id, acted.apply(ocula.actions.HalfMaximum(share=0.8)).values]
assert read.ask("what is the maximum?").values["max"] == 1000
assert "HalfMaximum" not in ocula.actions.__all__"""
    acted, read, values = python(code, example)
    assert ocula("replay", acted, **example)[0]["turns"][0]["values"] == values
    assert values["volume"] == 8
    error = ocula("replay", acted, status=1)[0]["error"]
    assert "needs the action half_maximum of the plugin ocula-example 1.0" in error
    error = ocula("ask", "lesion.df3", "undo", "--study", read, status=1)[0]["error"]
    assert "needs the reader .df3 of the plugin ocula-example 1.0" in error
    goes_on, _ = ocula("ask", "lesion.npy", "make it green", "--study", acted)
    assert goes_on["scene"]["layers"][0]["value"] == 800


@pytest.mark.slow
def test_a_table_action_and_a_recipe(example):
    requests = "Gini coefficient of income", "Bland–Altman plot of Before and after, titled 'Gains'"
    found, _ = ocula("ask", "sites.jsonl", *requests, "set the limits to 3", **example)
    assert found["turns"][0]["values"] == {"gini": pytest.approx(0.75)}
    assert [layer["geom"] for layer in found["figure"]["layers"]] == ["hline", "point"]
    script = Path(found["files"]["script"]).read_text()
    assert 'list(first = "before", second = "after", limits = 3)' in script
    assert "The plugin ocula-example wrote" in script and '"Gains"' in script
    assert pd.read_csv(found["files"]["table"])["difference"].tolist() == [-2, -0.5, -2, 3]
    assert pd.read_csv(found["files"]["result_table"])["share"].tolist() == [0, 0, 0, 0, 1]


@pytest.mark.slow
def test_a_broken_plugin_is_named_and_breaks_nothing_else(faulty):
    found, errors = ocula("ask", "lesion.npy", "half maximum", "histogram", *SMALL, **faulty)
    assert sorted(re.findall(r"Warning: The action (\w+) of the plugin faulty", errors)) == sorted(
        BROKEN
    )
    assert "Traceback" not in errors and "histogram" in found["files"]
    Path("scan.odd").write_text("?")
    error = ocula("info", "scan.odd", status=1, **faulty)[0]["error"]
    assert "reader .odd of the plugin faulty cannot read scan.odd: KeyError" in error
    checks = [c for c in ocula("doctor", **faulty)[0]["checks"] if c["name"].startswith("Plugin")]
    assert len([check for check in checks if not check["ok"]]) == len(BROKEN) + 1
    assert {
        "name": "Plugin ocula-example 1.0",
        "ok": True,
        "detail": "the reader .df3",
        "fix": "",
    } in checks


@pytest.mark.slow
@pytest.mark.anyio
async def test_an_assistant_reaches_plugins_and_outlives_their_faults(faulty):
    async with assistant(**faulty) as client:
        study = (await call(client, "open_data", source="lesion.df3"))[0]["study"]
        found, _ = await call(client, "find_actions", study=study, words="hot spot outline")
        assert found["best"][0].startswith("half_maximum(share")
        for parameters, cause in ({}, "plugin faulty failed: ZeroDiv"), ({"dies": True}, "ended"):
            actions = [{"action": "noisy", "parameters": parameters}]
            assert cause in str(
                await call(client, "apply", study=study, actions=actions, fails=True)
            )
        facts, pictures = await call(
            client, "apply", study=study, actions=[{"action": "half_maximum"}]
        )
        assert (facts["values"]["volume"], len(pictures)) == (8, 1)


@pytest.mark.slow
def test_the_workbench_takes_a_plugged_action(example):
    command = [sys.executable, "-m", "ocula", "serve", "lesion.df3", "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=os.environ | example
    ) as server:
        try:
            url = httpx2.URL(server.stdout.readline().split()[-1])
            own = url.join(f"api/v1/studies/{url.params['study']}/")
            headers = {"Authorization": f"Bearer {url.params['token']}"}
            applied = {"actions": [{"action": "half_maximum", "parameters": {"share": 0.4}}]}
            volumes = [
                httpx2.post(
                    own.join(f"{kind}?wait=true"), json=body, headers=headers, timeout=120
                ).json()["turn"]["values"]["volume"]
                for kind, body in (("apply", applied), ("ask", {"request": "half maximum"}))
            ]
        finally:
            server.terminate()
    assert volumes == [6**3, 8]
