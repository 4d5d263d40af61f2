"""The page's patterns for the wording of replies, on real replies."""

import re
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

SOURCE = Path(__file__).parents[2] / "web/src/study/wording.ts"
PATTERNS = {
    name: re.compile(pattern, re.MULTILINE if "m" in flags else 0)
    for name, pattern, flags in re.findall(r"export const (\w+) = /(.+)/(\w*);", SOURCE.read_text())
}


def test_each_pattern_is_tried_here():
    own = Path(__file__).read_text()
    assert len(PATTERNS) == SOURCE.read_text().count("export ")
    assert all(f'PATTERNS["{name}"]' in own for name in PATTERNS)


def test_materials_are_counted(bench):
    study = bench.open("sample:head")
    listed, unsure = (bench.ask(study, one) for one in ("list the materials", "show the pulp"))
    for turn in (listed, unsure):
        assert "materials" in [file["role"] for file in turn["files"]]
        count = PATTERNS["MATERIAL_COUNT"].search(turn["reply"])[1]
        assert int(count) == len(listed["values"]["materials"])


def test_findings_are_taken_out_of_a_reply(bench):
    study = bench.open("blobs.vti")
    reply = bench.ask(study, "explore it and give me an overview")["reply"]
    findings = [one["text"] for one in bench.get(f"studies/{study}")["scene"]["findings"]]
    before, after = PATTERNS["NUMBERED_FINDINGS"].split(reply)
    assert findings and all(one in reply and one not in before + after for one in findings)


def test_a_plan_is_taken_out_of_a_reply_and_parted(bench):
    study = bench.open("trial.csv")
    reply = bench.ask(study, "scatter plot of response against dose")["reply"]
    plan = bench.get(f"studies/{study}")["plan"]
    assert PATTERNS["PLAN"].search(reply)[0].strip() == plan
    assert [PATTERNS["PLAN_PART"].match(line)[1] for line in plan.splitlines()] == ["Data", "Plot"]

    reply = bench.ask(study, "add a panel B with a histogram of dose")["reply"]
    lines = bench.get(f"studies/{study}")["plan"].splitlines()
    parts = [PATTERNS["PLAN_PART"].match(line)[1] for line in lines]
    assert parts == ["Data A", "Plot A", "Data B", "Plot B"]
    assert PATTERNS["PLAN"].search(reply)[0].strip().splitlines() == lines[2:]


def test_a_table_in_a_reply_is_found(bench):
    reply = bench.ask(bench.open("sample:vortex"), "the maximum pressure at each time step")[
        "reply"
    ]
    assert len(PATTERNS["ALIGNED_TABLE"].search(reply)[0].splitlines()) > 3


@pytest.mark.parametrize(("source", "part"), [("trial.csv", "dose"), ("blobs.vti", "heat")])
def test_an_introduction_loses_its_list(bench, source, part):
    says = bench.get(f"studies/{bench.open(source)}/data")["says"]
    rest = PATTERNS["LISTED_CONTENTS"].sub("", says)
    assert part in says and part not in rest and "\n" not in rest


def test_a_raw_file_asks_for_its_layout(bench):
    kept = bench.client.post("uploads", params={"name": "scan.raw"}, content=bytes(120)).json()
    refusal = bench.client.post("studies", json={"source": kept["source"]}).json()["error"]
    assert PATTERNS["ASKS_FOR_LAYOUT"].search(refusal)
