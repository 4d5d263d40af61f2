import pytest

from tests.explore import paper
from tests.explore.conftest import study_of

KINDS = {"T1": "material", "T2": "material", "T3": "material", "T4": "porosity", "T5": "change"}


@pytest.mark.slow
@pytest.mark.usefixtures("unillustrated")
def test_the_objectives_of_webvisus_are_met_within_the_budget(real_data):
    with paper.served(real_data) as source_of:
        turns = {
            name: study_of(source_of(source), transfer="2MB").explore(objective)
            for name, (source, objective) in paper.OBJECTIVES.items()
        }
    for name, turn in turns.items():
        assert turn.status == "done", turn.reply
        assert KINDS[name] in [one["kind"] for one in turn.values["findings"]]
        assert all(action["ok"] for action in turn.actions)
    assert paper.largest_read(turns.values()) <= 2e6
    assert "Chose Engine block" in turns["T2"].reply and "Chose Hurricane" in turns["T5"].reply
