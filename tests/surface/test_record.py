import pytest

from tests.surface.record import RENEW, breaks, recorded
from tests.surface.survey import PARTS

SLOW = dict.fromkeys(("routes", "keys"), pytest.mark.slow)


@pytest.mark.parametrize("part", [pytest.param(one, marks=SLOW.get(one, ())) for one in PARTS])
def test_the_public_surface_is_as_recorded(part):
    old, new = recorded(part), set(PARTS[part]())
    assert old and breaks(old, new) == []
    assert sorted(new - old) == [], f"What is public is kept for good. If that is meant: {RENEW}"


@pytest.mark.parametrize(
    ("new", "fault"),
    [
        ({"Zoom"}, "gone: Zoom > factor"),
        ({"Zoom", "Zoom > factor (required)"}, "newly required: Zoom > factor (required)"),
        ({"Zoom", "Zoom > factor", "Zoom > to (required)"}, "newly required: Zoom > to (required)"),
        ({"Zoom", "Zoom > factor", "Zoom > to", "Pan", "Pan > by (required)"}, None),
    ],
)
def test_what_counts_as_a_break(new, fault):
    assert breaks({"Zoom", "Zoom > factor"}, new) == [fault] * bool(fault)
