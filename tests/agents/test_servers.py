"""What model servers do wrong, over real HTTP."""

import asyncio
import json
import socket
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import ocula
from ocula.cli.commands import app
from ocula.models.client import Client
from ocula.models.endpoints import Endpoint
from ocula.models.replies import object_in
from tests.agents.replies import DARKEN, FINE, SPOOKY, act, step
from tests.agents.server import SILENCE, Raw, Said, Status, has_picture

PLAN = json.dumps(DARKEN)
KEY = "sk-test-0123456789abcdef"


def is_dark(study, turn):
    return (turn.status, study.state["background"]) == ("done", "#000000")


def test_a_key_in_the_environment_is_not_consent(server, volume, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    study = ocula.open(volume, size=(64, 48))
    assert [study.ask(words).status for words in ("show it", SPOOKY)] == ["done", "unclear"]
    assert not server.calls


@pytest.mark.parametrize(
    "reply",
    [
        f"Sure! Here is the plan:\n```json\n{PLAN}\n```\nEnjoy {{it}}.",
        f'<think>Perhaps {{"plan": "decline"}}? No.</think>{PLAN}',
        f'I wonder about {{"plan": "ask"}}.</think>\n{PLAN}',
        f'<tool_call>{{"name": "reply", "arguments": {PLAN}}}</tool_call>',
        json.dumps({"function": {"name": "reply", "arguments": PLAN}}),
        Said(tool_arguments=DARKEN),
        act(
            {"action": "set_background", "for": SPOOKY, "parameters": {"color": "black"}}, view=None
        ),
    ],
)
def test_a_wrapped_plan_is_read_in_one_call(opened, server, volume, reply):
    server.says(reply)
    study = opened(volume)
    assert is_dark(study, study.ask(SPOOKY))


@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.text(), st.text(), st.dictionaries(st.text(), st.text()))
def test_an_object_is_found_in_any_prose(before, after, rest):
    wanted = rest | {"plan": "act"}
    text = before.replace('"', "") + json.dumps(wanted) + after.replace('"', "")
    assert object_in(text, "plan") == wanted


@pytest.mark.parametrize(
    ("reply", "remark"),
    [
        (Said(PLAN[:40], finish="length"), "cut short"),
        ("I would darken it.", "no whole JSON object"),
        ({"plan": "dance"}, "plan: Input should be"),
    ],
)
def test_an_unreadable_reply_is_retried_with_the_error(opened, server, volume, reply, remark):
    server.says(reply, DARKEN)
    study = opened(volume)
    turn = study.ask(SPOOKY)
    assert is_dark(study, turn) and turn.tokens == 240
    assert remark in server.prompt()


def test_replies_that_are_never_readable_leave_what_the_interpreter_did(opened, server, volume):
    server.says(*["Hello."] * 3)
    turn = opened(volume).ask(f"isosurface at 0.5 and {SPOOKY}")
    assert (turn.status, turn.actions[0]["action"]) == ("partial", "add_isosurface")
    assert "could not be read" in turn.reply


@pytest.mark.parametrize(
    ("key", "complaint"),
    [
        ("temperature", "Unsupported value: 'temperature' does not support 0 with this model."),
        ("max_tokens", "Unsupported parameter: 'max_tokens' is not supported with this model."),
        ("response_format", "Bad request"),
    ],
)
def test_what_is_refused_is_dropped_for_good(opened, server, volume, key, complaint):
    server.refuse = lambda body: key in body and Status(400, complaint)
    server.says(DARKEN, act(step("set_background", "cheerful ambience", color="gold")))
    study = opened(volume)
    assert is_dark(study, study.ask(SPOOKY))
    assert study.ask("give it a cheerful ambience").status == "done"
    assert [key in call for call in server.calls] == [True, False, False]


def hosted(model, volume, server):
    assert Client(Endpoint(model))._model.base_url.startswith(server.origin)
    return ocula.open(volume, size=(64, 48), model=model)


def test_without_tools_a_hosted_model_falls_back_to_json(server, volume, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    server.refuse = lambda body: "tools" in body and Status(400, "This model has no tools.")
    server.says(DARKEN)
    study = hosted("openai-chat:some-model", volume, server)
    assert is_dark(study, study.ask(SPOOKY))
    assert ["tools" in call for call in server.calls] == [True, False]


def anthropic_message():
    call = {"type": "tool_use", "id": "1", "name": "reply", "input": DARKEN}
    message = {"id": "1", "type": "message", "role": "assistant", "model": "m", "content": [call]}
    return Raw(
        message | {"stop_reason": "tool_use", "usage": {"input_tokens": 9, "output_tokens": 2}}
    )


def openai_response():
    call = {"type": "function_call", "call_id": "1", "name": "reply", "arguments": PLAN}
    head = {"id": "1", "object": "response", "created_at": 1, "model": "m", "status": "completed"}
    return Raw(head | {"output": [call]})


@pytest.mark.parametrize(
    ("model", "variable", "reply", "path"),
    [
        ("ollama:llama3:8b", "OLLAMA_BASE_URL", DARKEN, "/v1/chat/completions"),
        ("vllm:org/model", "VLLM_BASE_URL", DARKEN, "/v1/chat/completions"),
        ("azure:mine", "AZURE_OPENAI_ENDPOINT", Said(tool_arguments=DARKEN), "/chat/completions"),
        ("openai:some-model", "OPENAI_BASE_URL", openai_response(), "/v1/responses"),
        ("anthropic:some-model", "ANTHROPIC_BASE_URL", anthropic_message(), "/v1/messages"),
    ],
)
def test_each_providers_protocol(server, volume, monkeypatch, model, variable, reply, path):
    for provider in ("OPENAI", "AZURE_OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{provider}_API_KEY", KEY)
    monkeypatch.setenv(variable, server.origin if "anthropic" in model else server.url)
    server.says(reply)
    study = hosted(model, volume, server)
    turn = study.ask(SPOOKY)
    assert is_dark(study, turn), turn.reply
    assert path in server.paths[0] and server.calls[0]["model"] == model.partition(":")[2]


def test_a_model_with_no_vision_is_found_out_once_and_said(opened, server, volume):
    server.refuse = lambda body: has_picture(body) and Status(500, "image input is not supported")
    both = act(step("set_style", "spooky", color="green"), DARKEN["steps"][0])
    server.says(both)
    study = opened(volume, "isosurface at 0.5")
    turn = study.ask(SPOOKY)
    assert is_dark(study, turn) and "only the computed checks" in turn.reply
    assert not has_picture(server.calls[-1]) and has_picture(server.calls[0])


def test_a_429_is_waited_out(opened, server, volume):
    server.says(Status(429, "Slow down.", {"retry-after-ms": 20}), DARKEN)
    study = opened(volume)
    assert is_dark(study, study.ask(SPOOKY))


@pytest.mark.parametrize(
    ("replies", "cause"),
    [
        ([Status(401, f"Incorrect API key: {KEY}")], "refused the key (HTTP 401)"),
        ([Status(429, "Slow down.", {"retry-after-ms": 1})] * 3, "HTTP 429"),
        ([Status(404, "No such model.")], "HTTP 404"),
        ([Status(503, f"Down for {KEY}.", {"retry-after-ms": 1})] * 3, "HTTP 503: Down for [key]"),
        ([Raw("<html>Sign in to the network</html>")], "no usable answer"),
        ([SILENCE], "did not answer in 2 s"),
    ],
)
def test_a_failure_is_named_and_leaves_no_key_and_no_damage(
    server, volume, home, monkeypatch, replies, cause
):
    monkeypatch.setenv("OCULA_MODEL_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", "sk-for-another-service")
    monkeypatch.setenv("OCULA_MODEL_TIMEOUT", "2" if replies == [SILENCE] else "60")
    monkeypatch.chdir(volume.parent)
    server.says(*replies)
    requests = ["isosurface at 0.5", SPOOKY, "make it red"]
    options = ["--model", "m", "--model-url", server.url, "--size", "64x48", "--json"]
    result = CliRunner().invoke(app, ["ask", str(volume), *requests, *options])
    found = json.loads(result.stdout)
    assert result.exit_code == 1 and cause in found["error"]
    assert [turn["status"] for turn in found["turns"]] == ["done", "failed", "done"]
    assert server.headers[0]["authorization"] == f"Bearer {KEY}"
    assert CliRunner().invoke(app, ["export", "last"]).exit_code == 0
    written = [path for path in (*home.rglob("*"), *Path("ocula-out").rglob("*")) if path.is_file()]
    assert not any(KEY.encode() in path.read_bytes() for path in written)
    assert KEY not in result.output


def test_a_server_that_is_not_running(volume):
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://user:hunter2secret@127.0.0.1:{held.getsockname()[1]}/v1"
        turn = ocula.open(volume, model="m", model_url=url).ask(SPOOKY)
    assert turn.status == "failed" and "Is the server running?" in turn.reply
    assert "hunter2" not in turn.reply


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        ({"model": "test"}, "Write it like"),
        ({"model": "nobody:thing"}, "Write it like"),
        ({"model": "anthropic:thing"}, "ANTHROPIC_API_KEY"),
        ({"model": "m", "model_url": "localhost:8080"}, "Write the model's URL like"),
        ({"model_url": "http://127.0.0.1:1/v1"}, "add --model"),
    ],
)
def test_a_model_that_is_wrongly_named(volume, monkeypatch, server, named, cause):
    monkeypatch.delenv("ANTHROPIC_API_KEY", raising=False)
    monkeypatch.delenv("ANTHROPIC_AUTH_TOKEN", raising=False)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.origin)
    turn = ocula.open(volume, **named).ask(SPOOKY)
    assert turn.status == "failed" and cause in turn.reply


def test_each_role_has_its_own_model_and_temperature(opened, server, volume, tmp_path, monkeypatch):
    (tmp_path / "ocula.toml").write_text('[vision]\nmodel = "eyes"\ntemperature = 0.2\n')
    monkeypatch.setenv("OCULA_PLANNING_TEMPERATURE", "0.7")
    server.says(DARKEN | {"priority": "breadth"}, FINE)
    turn = opened(volume, "isosurface at 0.5").ask(SPOOKY)
    sent = [(call["model"], call["temperature"], has_picture(call)) for call in server.calls]
    assert sent == [("scripted", 0.7, False), ("eyes", 0.2, True)]
    calls = [(one["role"], one["tokens"]) for one in turn.reasoning if one["step"] == "call"]
    assert calls == [("planning", 120), ("vision", 120)] and turn.tokens == 240


@pytest.mark.parametrize(("name", "cap"), [("TOKENS", "500"), ("SECONDS", "0.000001")])
def test_a_turn_is_capped(opened, server, volume, monkeypatch, name, cap):
    monkeypatch.setenv(f"OCULA_TURN_{name}", cap)
    turn = opened(volume).ask(SPOOKY)
    assert turn.status == "failed" and f"OCULA_TURN_{name}" in turn.reply
    assert not server.calls


def test_it_works_inside_an_event_loop(opened, server, volume):
    async def as_a_notebook_would():
        return opened(volume).ask(SPOOKY)

    server.says(DARKEN)
    assert asyncio.run(as_a_notebook_would()).status == "done"


def doctor(server):
    arguments = ["doctor", "--json", "--model", "m", "--model-url", server.url]
    checks = json.loads(CliRunner().invoke(app, arguments).stdout)["checks"]
    return [check["ok"] for check in checks if check["name"].startswith("Model")]


@pytest.mark.slow
def test_doctor_is_not_fooled_by_a_server_that_ignores_what_it_lacks(server):
    server.says({"number": 42}, "It is 42.", "I see no picture.")
    assert doctor(server) == [True, True, False, False]
    server.says("42", Said(tool_arguments={"number": 42}), Status(400, "No images."))
    assert doctor(server) == [True, False, True, False]
    server.says(Status(401))
    assert doctor(server) == [False]
