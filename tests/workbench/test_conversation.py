import pytest
from playwright.sync_api import expect

from ocula.runtime.sandbox import get_sandbox
from tests.agents.replies import SHRUNK, SPOOKY, code, python
from tests.agents.server import SILENCE, Said
from tests.pictures import difference, tinted

pytestmark = pytest.mark.slow


def test_an_edit_made_while_the_model_works_shows_at_once_and_outlives_a_stop(user, model):
    user.open(user.served.folder / "blobs.vti")
    user.ask("isosurface at 0.5")
    before = user.view()
    user.choose_model(model.url)
    model.says({"number": 42}, Said(tool_arguments={"number": 42}), "black", SILENCE)
    user.press("Try it")
    expect(user.find("list", "Trial").get_by_label("Fails")).to_have_count(1)
    user.press("Use it")
    expect(user.find("dialog")).to_be_hidden()

    with user.turn():
        user.say(SPOOKY)
        expect(user.find("button", "Stop")).to_be_visible()
        user.find("textbox", "Opacity, as a number").fill("30")
        user.page.keyboard.press("Enter")
        expect(user.page.get_by_text("Then 1 change of yours")).to_be_visible()
        expect(user.find("slider", "Opacity")).to_have_value("30")
        assert difference(user.view(), before) > 0.3
        user.press("Stop")
    expect(user.page.get_by_text("Stopped.")).to_be_visible()
    assert user.last_action == ("set_style", {"layers": [1], "opacity": 0.3})


def test_generated_code_is_shown_with_its_repair_and_its_parameters(user, model):
    if not (sandbox := get_sandbox()).confines:
        pytest.skip(sandbox.obstacle)
    user.open(user.served.folder / "blobs.vti")
    user.choose_model(model.url)
    user.press("Use it")
    expect(user.find("dialog")).to_be_hidden()
    plan = code("Shrink the cells of the isosurface at 0.5.", shows="isosurface")
    model.says(plan, python(SHRUNK.replace("SetShrinkFactor", "SetShrinkness")), python(SHRUNK))
    user.ask("shatter the isosurface at 0.5 into shards")
    shards = tinted(user.view(), 0).mean()
    assert shards > 0.01

    user.press("Reasoning", "tab")
    expect(user.find("region", "The code of attempt 1")).to_contain_text("SetShrinkness")
    expect(user.find("region", "The code of attempt 2")).to_contain_text("SetShrinkFactor")
    for words in ("Shrink the cells", "AttributeError", "360 tokens"):
        expect(user.page.locator(".trace")).to_contain_text(words)

    with user.turn():
        user.find("textbox", "Shrink factor").fill("0,2")
        user.page.keyboard.press("Enter")
    assert user.last_action == ("set_parameters", {"layer": 1, "values": {"shrink_factor": 0.2}})
    assert tinted(user.view(), 0).mean() < shards / 2


def test_the_conversation_goes_on_after_words_began_an_exploration(user):
    user.open(user.served.folder / "blobs.vti")
    user.ask("explore it and give me an overview")
    expect(user.find("list", "Findings")).to_be_visible()
    user.ask("black background")
    assert user.state["turns"][-1]["kind"] == "ask"
    expect(user.find("list", "Turns")).to_contain_text("black background")


def test_a_candidate_a_suggestion_and_a_dataset_are_chosen_by_a_click(user):
    user.open(user.served.folder / "blobs.vti")
    user.ask("show the pulp")
    assert user.state["turns"][0]["status"] == "unclear"
    with user.turn():
        user.find("button", "Show the first material").first.click()
    assert user.last_action[0] == "show_feature"
    expect(user.find("tab", "View")).to_have_attribute("aria-selected", "true")

    suggestion = user.find("list", "Suggestions").get_by_role("button").first
    words = suggestion.inner_text()
    with user.turn():
        suggestion.click()
    assert user.state["turns"][-1]["request"] == words

    user.ask("search the catalog for a casting")
    with user.turn():
        user.press("Open Cast block")
    assert user.last_action[0] == "resolve_dataset"
    expect(user.find("banner")).to_contain_text("2048 × 2048 × 1024")
