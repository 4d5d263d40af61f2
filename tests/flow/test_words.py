import pytest
from pytest import approx

from ocula import language
from ocula.actions import flow
from ocula.engine.draft import Draft


def shown(scene):
    return [(layer.kind, *layer.data.blocks) for layer in scene.shown]


@pytest.mark.parametrize(
    ("requests", "value"),
    [
        ("volumetric flow rate across x = 1.3", 2),
        ("how much air passes x=3.5 at the last step", 8),
        ("net flux through the boundary", 0),
        ("area-averaged pressure at the inlet", 8),
        ("what is the area of the walls?", 24),
        ("integrate p over the volume", 32),
        ("max velocity at the outlet", 1.375),
        ("slice at x = 1.2|area of the slice", 2),
        ("slice at x = 1.2|mean pressure on the slice", 5.5),
        ("slice at x = 1.2|flux through it?", 2),
    ],
)
def test_questions_about_a_case(talk, requests, value):
    *before, request = requests.split("|")
    (outcome,) = talk("case", *before).say(request).outcomes
    assert outcome.values["value"] == approx(value, abs=1e-5)


def test_an_answer_has_its_units_and_can_be_asked_again_elsewhere(talk):
    conversation = talk("case")
    first = conversation.say("flow rate at the inlet")
    assert "-2 m³/s" in first.outcomes[0].says
    again = Draft(conversation.timeline, conversation.workspace)
    again.last_actions = [step.to_json() for step in first.steps]
    language.interpret("and the outlet?", again)
    assert again.outcomes[0].values["flux"] == approx(2)


def test_a_flow_rate_over_time(talk):
    (outcome,) = talk("case").say("flow rate through the outlet over time").outcomes
    assert [row["flux"] for row in outcome.values["series"]] == approx([2, 8])


@pytest.mark.parametrize(
    ("requests", "layers"),
    [
        ("show the inlet and the outlet", [("surface", "inlet"), ("surface", "outlet")]),
        ("pressure on the inlet and the walls", [("surface", "inlet", "walls")]),
        ("show it|hide the walls", [("surface", "inlet", "outlet")]),
        ("show the patches|hide all but the inlet", [("surface", "inlet")]),
        ("slice at y = 1|hide upstream", [("slice", "downstream")]),
        ("slice at y = 1|show only block 1|show downstream", [("slice",)]),
        ("show the inlet|colour it by p|slice at y = 1", [("surface", "inlet"), ("slice",)]),
        ("slice at y = 1|hide upstream|show everything", [("slice",)]),
        (
            "show it|hide the walls|show everything",
            [("surface", "inlet", "outlet"), ("surface", "walls")],
        ),
        ("colour by block", [("surface", "upstream"), ("surface", "downstream")]),
    ],
)
def test_blocks_and_patches_by_name(talk, requests, layers):
    assert shown(talk("a.vtm", *requests.split("|")).scene) == layers


def test_what_is_hidden_is_not_measured(talk):
    (outcome,) = talk("a.vtm", "show it", "hide upstream").say("the maximum of p").outcomes
    assert outcome.values["max"] == 6


@pytest.mark.parametrize(
    ("requests", "warp"),
    [
        ("show the deformed shape", (200, False)),
        ("deformed shape x1000", (1000, False)),
        ("stress on the deformed shape, magnified 1e4 times", (1e4, False)),
        ("warp by displacement with the undeformed outline, scale factor 50", (50, True)),
        ("warp it by 50|double that|ghost the undeformed outline", (100, True)),
        ("warp by vector|true scale", (1, False)),
        ("deformed shape|add arrows, scale 2|zoom in 3x", (200, False)),
        ("deformed shape|undeformed again", None),
    ],
)
def test_warps(talk, requests, warp):
    own = talk("bar.vtu", *requests.split("|")).scene.warp
    assert (own and (own.factor, own.outline)) == warp


@pytest.mark.parametrize(
    "request_",
    ["show the vortices", "vortex cores", "Q-criterion isosurface coloured by velocity magnitude"],
)
def test_vortices_are_coloured_by_speed_at_a_stated_level(talk, request_):
    draft = talk("swirl.vti").say(request_)
    (layer,) = draft.state.shown
    # Q is (1 - 2r²) exp(-2r²), whose mean within r² < 1/2 is 1/e.
    assert (layer.value, layer.color_by.field) == (approx(0.368, abs=0.02), "velocity")
    assert "where rotation outweighs strain" in draft.outcomes[-1].says


@pytest.mark.parametrize("plane", ["plane z = 0.25", "middle z plane"])
def test_marks_stay_on_their_slice(talk, plane):
    conversation = talk("swirl.vti", f"velocity vectors on the {plane}", "add contour lines")
    section, *marks = conversation.scene.shown
    assert len(marks) == 7 and {layer.on for layer in marks} == {section.id}
    assert len(conversation.try_("remove the arrows on the slice").state.shown) == 7
    conversation.say("remove the slice")
    assert {layer.on for layer in conversation.scene.shown} == {None}


@pytest.mark.parametrize(
    ("name", "request_", "why"),
    [
        ("case", "mass flow rate at the outlet", "density"),
        ("case", "total pressure", "no amount"),
        ("case", "drag on the walls", "viscous"),
        ("case", "view from the inlet", "shown, hidden"),
        ("case", "show the deformed shape", "no displacement"),
        ("case", "hide the block called rotor", "no block or patch rotor"),
        ("case", "turbulent flux through the outlet", ""),
        ("bar.vtu", "warp by stress", "needs a vector"),
        ("swirl.vti", "heat flux through x = 0", "heat flux"),
    ],
)
def test_what_cannot_be_done_is_said(talk, name, request_, why):
    draft = talk(name).try_(request_)
    assert draft.status != "done" and why in draft.apology and not draft.state.warp


@pytest.mark.parametrize("name", flow.__all__)
def test_the_examples_of_an_action_lead_to_it(talk, name):
    action, conversation = getattr(flow, name), talk("case", "slice")
    for example in action.examples:
        assert any(isinstance(step.action, action) for step in conversation.try_(example).steps)
