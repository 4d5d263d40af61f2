import pytest

from benchmarks.workbench_load import measure


@pytest.mark.slow
def test_twenty_clients_each_get_their_own_answers_from_few_workers(tmp_path):
    found = measure(tmp_path, clients=20, seconds=12, workers=3)
    assert (found.errors, found.mixed_up) == ([], [])
    assert len(found.turns) == 20 and found.most_workers == 3
