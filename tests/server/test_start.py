"""Finding data: the served folder, uploads, samples and earlier studies."""

import os
import socket
import time
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import ocula
from ocula.server.samples import EXAMPLES
from ocula.server.uploads import UPLOAD_LIMIT, sweep
from ocula.store.journal import Journal, StudyRecord, TurnRecord
from tests.server.serving import serve
from tests.sources.writers import dicom


def upload(bench, name, content, **more):
    return bench.client.post("uploads", params={"name": name, **more}, content=content)


def refusal(reply):
    return reply.status_code, reply.json()["error"]


def test_a_folder_lists_what_can_be_opened_and_no_way_out(bench):
    (inner := bench.folder / "inner").mkdir()
    for name in ("b.csv", "a <b>.nii.gz", "notes.docx", ".hidden.csv"):
        (inner / name).write_text("x")
    (inner / "sub").mkdir()
    (inner / "out").symlink_to(bench.folder.parent / "private")
    found = bench.get("folder", path=str(inner))
    kinds = [(entry["name"], entry["kind"]) for entry in found["entries"]]
    assert kinds == [("sub", "folder"), ("a <b>.nii.gz", "data"), ("b.csv", "table")]
    assert found["parent"] == str(bench.folder) and bench.get("folder")["parent"] is None
    for path in ("..", "inner/out", str(bench.folder.parent / "private"), "a\0b"):
        assert bench.client.get("folder", params={"path": path}).status_code == 403


@pytest.mark.slow
def test_data_outside_the_folder_is_refused_even_in_an_earlier_study(bench, monkeypatch):
    secret = bench.folder.parent / "private" / "secret.npy"
    assert bench.client.post("studies", json={"source": str(secret)}).status_code == 403
    monkeypatch.setenv("OCULA_HOME", str(bench.home))
    outside, moved = ocula.open(secret), ocula.open(bench.folder / "blobs.vti")
    outside.ask("what is the mean?")
    assert moved.apply(ocula.actions.OpenDataset(source=str(secret))).status == "done"
    (listed,) = [one for one in bench.get("studies")["studies"] if one["study"] == outside.id]
    assert "--folder" in listed["problem"]
    for path in (outside.id, f"{outside.id}/histogram", f"{moved.id}/histogram"):
        assert bench.client.get(f"studies/{path}").status_code == 403
    assert "outside the folders" in bench.get(f"studies/{moved.id}")["problem"]


@pytest.mark.slow
def test_an_upload_opens_under_its_own_name_and_lands_nowhere_else(bench):
    np.save(buffer := BytesIO(), np.arange(8.0).reshape(2, 2, 2))
    kept = upload(bench, "../../<b>größe & co.npy", buffer.getvalue()).json()
    assert Path(kept["source"]).parent.parent == bench.home / "uploads"
    study = bench.post("studies", {"source": kept["source"]})
    assert study["name"] == "<b>größe & co.npy"
    assert bench.ask(study["study"], "what is the mean?")["values"]["mean"] == 3.5


@pytest.mark.slow
def test_files_that_belong_together_share_a_batch(bench, tmp_path):
    dicom(tmp_path / "series")
    batch = {}
    for number, path in enumerate(sorted((tmp_path / "series").iterdir())):
        kept = upload(bench, f"1.2.840.{number}", path.read_bytes(), **batch).json()
        batch = {"batch": kept["batch"]}
    assert bench.get(f"studies/{bench.open(kept['folder'])}/data")["shape"][2] == 5


def test_a_wrong_upload_is_refused_and_leaves_nothing(bench):
    before = set(bench.home.glob("uploads/**/*"))
    status, why = refusal(upload(bench, "slides.pptx", b"PK"))
    assert status == 415 and "slides.pptx" in why and ".csv" in why
    assert refusal(upload(bench, "IM0001", b"no scan"))[0] == 415
    assert refusal(upload(bench, "empty.csv", b"")) == (415, "That file is empty.")
    assert refusal(upload(bench, "..", b"x"))[0] == 422
    assert set(bench.home.glob("uploads/**/*")) == before
    damaged = upload(bench, "scan.nrrd", b"not a scan").json()["source"]
    status, why = refusal(bench.client.post("studies", json={"source": damaged}))
    assert status == 422 and "scan.nrrd as NRRD" in why


def batch_of(home, digit, hours):
    (folder := home / "uploads" / (digit * 16)).mkdir(parents=True)
    (folder / "a.csv").write_text("dose,response\n1,2\n")
    os.utime(folder, (time.time() - hours * 3600,) * 2)
    return folder / "a.csv"


def test_only_old_uploads_that_no_study_names_are_deleted(tmp_path):
    opened, joined, unused, foreign = (batch_of(tmp_path, digit, 25) for digit in "123x")
    recent, journal = batch_of(tmp_path, "4", 23), Journal(tmp_path)
    journal.begin(StudyRecord(str(opened), None, "figure", {}))
    turn = TurnRecord({}, {"steps": [{"source": str(joined)}]}, 1, 2, {}, {})
    journal.append(StudyRecord("sample:patients", None, "figure", {}), 1, turn)
    sweep(tmp_path / "uploads", journal)
    assert set(tmp_path.glob("uploads/*/*")) == {opened, joined, recent, foreign}
    assert not unused.parent.exists()

    journal.path.write_text("damaged" * 100)
    sweep(tmp_path / "uploads", journal)
    assert opened.exists()


@pytest.mark.slow
def test_a_server_deletes_old_uploads_but_not_the_one_that_it_opens(tmp_path, home):
    opened, unused = (batch_of(home, digit, 25) for digit in "12")
    with serve(tmp_path, home, opened):
        assert opened.exists() and not unused.exists()


def test_an_oversized_upload_is_refused_before_it_is_sent(bench):
    assert bench.get("server")["upload_limit"] == UPLOAD_LIMIT
    with socket.create_connection(("127.0.0.1", bench.port), timeout=30) as line:
        line.sendall(
            f"POST /api/v1/uploads?name=a.csv&token={bench.token} HTTP/1.1\r\nHost: localhost\r\n"
            f"Content-Length: {UPLOAD_LIMIT + 1}\r\nConnection: close\r\n\r\n".encode()
        )
        reply = line.makefile().read()
    assert " 413 " in reply and "limit of 2 GiB" in reply
    unannounced = (bytes(2**20) for _ in range(21))
    status, why = refusal(bench.client.post("references", content=unannounced))
    assert status == 413 and "20 MiB" in why
    assert bench.client.post("studies", json={"source": "x" * 2**22}).status_code == 413


def test_a_reference_must_be_a_picture(bench):
    status, why = refusal(bench.client.post("references", content=b"dose,response"))
    assert status == 415 and "not a PNG" in why and "/" not in why


@pytest.mark.parametrize(
    ("path", "body", "status", "words"),
    [
        ("studies", {}, 422, "source"),
        ("studies", {"source": "nothing.csv"}, 422, "There is no file"),
        ("studies", {"source": "a\0b"}, 403, "outside"),
        ("studies/nothing/ask", {"request": "show it"}, 404, "There is no study"),
        ("jobs/nothing/stop", None, 404, "There is no job"),
        ("model/trial", {"model": "m", "url": "nowhere"}, 422, "http://localhost"),
    ],
)
def test_bad_requests_get_a_cause(bench, path, body, status, words):
    found, why = refusal(bench.client.post(path, json=body))
    assert found == status and words in why


def test_every_sample_has_a_thumbnail(bench):
    samples = bench.get("samples")["samples"]
    assert {one["kind"] for one in samples} == {"scene", "figure"}
    assert all(Image.open(BytesIO(bench.fetch(one["thumbnail"]))).width > 200 for one in samples)


@pytest.mark.slow
@pytest.mark.parametrize("name", EXAMPLES)
def test_a_samples_examples_are_carried_out(name):
    for request in EXAMPLES[name]:
        turn = ocula.open(f"sample:{name}", size=(320, 240) if name == "ocean" else None).ask(
            request
        )
        assert turn.status == "done", turn.reply
