import pytest

from tests.pictures import difference

pytestmark = pytest.mark.slow


def test_a_map_is_the_servers_picture_and_follows_the_controls(user):
    user.open("sample:ocean")
    user.ask("show the tropical Pacific")
    first = user.picture()
    with user.turn():
        user.hold(user.find("slider", "Time step"), 0.55)
        user.page.mouse.up()
    assert user.last_action == ("set_time", {"step": 6})

    assert difference(first, user.picture()) > 0
    with user.turn():
        user.press("Zoom in")
    assert user.state["scene"]["camera"]["zoom"] > 1
    assert user.state["scene"]["camera"]["direction"] is None
