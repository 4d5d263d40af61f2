"""Budgets as a user meets them, with the server's log as the witness."""
# ruff: noqa: F811

import _thread
import threading
import tracemalloc

import numpy as np
import pytest
from PIL import Image, ImageSequence

import ocula
from ocula import actions as a
from ocula.settings import load_settings
from ocula.study.progressive import show_early
from ocula.study.replay import Replay
from tests.pictures import difference, middle, pixels, tinted
from tests.remote import pyramid
from tests.remote.planned import (  # noqa: F401
    CENTRE,
    SIZE,
    ball,
    done,
    drawn_from,
    reads,
    served,
    server,
    study_of,
    write_pyramid,
)


@pytest.mark.parametrize(
    ("address", "shape"),
    [
        # The next level of the Zarr is 1 MiB, but half of each of its 16 chunks is padding.
        ("big.zarr", [64, 64, 8]),
        ("big.idx", [128, 128, 16]),
        ("mod_visus?dataset=big", [128, 128, 16]),
    ],
)
def test_32_gib_are_seen_within_2_mb(server, address, shape):
    study = study_of(server, address, transfer="2MB")
    turn = done(study, "isosurface at 50 in red")
    data, (read,) = study.state["data"], reads(turn)
    assert (data["shape"], data["full_shape"]) == (shape, [4096, 4096, 512])
    assert data["bytes"] == np.prod(shape) * 4 <= read["estimate"] <= 2e6
    assert 0 < read["moved"] <= server.sent < 4e6
    assert read["seconds"] > 0 and read["latency"] > 0
    assert "finest that fits the transfer budget of 2 MB" in read["reason"] in turn.reply
    lines = (np.arange(0, full, full // n) for full, n in zip(pyramid.SHAPE, shape, strict=True))
    np.testing.assert_array_equal(drawn_from(study).values, pyramid.values(*lines))
    assert tinted(pixels(turn), 0).mean() > 0.02


def test_looks_and_slices_within_loaded_data_read_nothing(server):
    study = study_of(server, "ball.zarr", transfer="200kB")
    done(study, "isosurface at 70")
    before = len(server.log)
    for request in (
        "make it red", "change the isovalue to 60", "view from the top", "add a slice at z 41",
        "move the slice to 7", "use the magma colormap", "hide the isosurface", "what is the max?",
        "undo",
    ):  # fmt: skip
        assert not reads(done(study, request)), request
    assert len(server.log) == before
    assert study.state["layers"][1]["index"] == 7


def test_a_slice_alone_is_read_as_a_finer_slab(server):
    study = study_of(server, "ball.zarr", transfer="300kB")
    turn = done(study, "slice at z 41 in gray from 0 to 100")
    assert (study.state["data"]["shape"], "slab z 32–47" in turn.reply) == ([64, 64, 16], True)
    assert server.sent < 300_000
    before = len(server.log)
    done(study, "move the slice to 33", "use viridis", "colour range 20 to 90", "next slice")
    assert len(server.log) == before
    turn = done(study, "move the slice to 21")
    assert len(server.log) > before
    whole = study_of(server, "ball.zarr").apply(
        a.AddSlice(index=21, colormap="viridis", color_min=20, color_max=90)
    )
    assert reads(whole)[0]["window"] == [[0, 64]] * 3
    assert difference(pixels(turn), pixels(whole)) < 0.01


def test_a_word_that_needs_the_whole_is_not_answered_from_a_slab(server):
    study = study_of(server, "ball.zarr", transfer="300kB")
    done(study, "slice at z 2", "add a z slice through the maximum")
    assert abs(study.state["layers"][-1]["index"] - CENTRE[2]) <= 1


@pytest.mark.slow
def test_a_feature_keeps_its_place_at_every_level(server):
    study, places = study_of(server, "ball.zarr"), []
    study.apply(a.SetSpacing(x=2), a.AddIsosurface(value=70, color="red"), a.Annotate(outline=True))
    for level in range(3):
        turn = study.apply(a.SetResolution(level=level))
        block = drawn_from(study)
        weights = (block.values - 70).clip(0).ravel()
        points = block.grid.to_world(np.indices(block.values.shape).reshape(3, -1)[::-1].T)
        assert block.grid.shape == (64 >> level,) * 3
        assert weights @ points / weights.sum() == pytest.approx((80, 24, 30), abs=0.1)
        places.append(middle(tinted(pixels(turn), 0)))
    assert np.ptp(places, axis=0).max() < 0.01


def test_a_crop_is_read_finer_and_in_the_full_grid_s_indices(server):
    study = study_of(server, "ball.zarr", transfer="140kB")
    done(study, "volume render", "crop x from 32 to 50, y from 16 to 31 and z from 20 to 40")
    np.testing.assert_array_equal(drawn_from(study).values, ball()[20:41, 16:32, 32:51])
    before = len(server.log)
    done(study, "crop x from 35 to 45", "remove the crop")
    assert (study.state["data"]["shape"], len(server.log)) == ([32, 32, 32], before)


def test_with_no_coarse_level_the_region_is_narrowed(server):
    study = study_of(server, "single.zarr", transfer="140kB")
    turn = done(study, "volume render")
    assert "only the part x 16–47, y 16–47 and z 16–47" in turn.reply
    np.testing.assert_array_equal(drawn_from(study).values, ball()[16:48, 16:48, 16:48])
    assert "only the part" in done(study, "what is the minimum?").reply


def test_a_budget_below_one_chunk_is_refused_with_one_that_works(server):
    study = study_of(server, "ball.zarr", transfer="5kB")
    turn, before = study.ask("show it"), server.sent
    assert turn.status == "failed"
    assert 'Say "use 20 kB"' in turn.reply
    assert before < 5000
    done(study, "show it and use 20 kB")


def test_a_statistic_from_a_coarse_level_says_so(server):
    study = study_of(server, "ball.zarr", transfer="140kB")
    turn = done(study, "how many voxels are above 70?")
    assert "estimate, from a coarse level" in turn.reply
    assert turn.values["approximate"]
    assert turn.values["count"] == pytest.approx((ball() > 70).sum(), rel=0.03)
    assert not (study.state["layers"] or study.state["reads"])
    turn = done(study, "at full resolution, how many voxels are above 70?")
    assert (turn.values["count"], "estimate" in turn.reply) == ((ball() > 70).sum(), False)


def test_full_resolution_keeps_to_where_the_camera_looks(server):
    study = study_of(server, "big.zarr", transfer="2MB")
    study.apply(a.AddVolume(), a.SetCamera(target=pyramid.CENTRE))
    turn = done(study, "full resolution here")
    part = study.state["data"]["part"]
    assert all(low <= at < high for (low, high), at in zip(part, pyramid.CENTRE, strict=True))
    np.testing.assert_array_equal(
        drawn_from(study).values, pyramid.values(*(range(*p) for p in part))
    )
    assert "all of it would take 32 GiB" in turn.reply
    assert server.sent < 4e6


def test_channels_share_the_budget(server):
    study = study_of(server, "stains.zarr", transfer="200kB")
    turn = done(study, "show it")
    assert [read["level"] for read in reads(turn)] == [1, 1, 1]
    assert server.sent < 200_000


@pytest.mark.slow
def test_an_animation_gives_up_resolution_and_then_time_steps(server, tmp_path):
    study = study_of(server, "series.zarr", transfer="20kB")
    done(study, "slice at z 7")
    before, turn = server.sent, done(study, "animate over time")
    (read,) = reads(turn)
    assert (read["level"], read["steps"][0], read["steps"][-1]) == (1, 0, 29)
    assert "9 time steps of 30" in turn.reply
    assert server.sent - before <= 20_000
    assert len(list(ImageSequence.Iterator(Image.open(study.save(tmp_path / "a.gif"))))) == 9


def test_a_replay_makes_the_same_reads_on_a_machine_with_other_defaults(server, monkeypatch):
    monkeypatch.setattr("ocula.analysis.budgets.usual_transfer", lambda memory: 140_000)
    study = study_of(server, "ball.zarr")
    requests = "what is the mean?", "isosurface at half the max", "crop x from 0 to 40", "finer"
    turns = [done(study, request) for request in (*requests, "undo")]
    monkeypatch.setattr("ocula.analysis.budgets.usual_transfer", lambda memory: 10**9)
    replay = Replay(study.id, load_settings())
    for old, new in zip(turns, replay.turns(previews=False), strict=True):
        assert (new.actions, new.values, new._png) == (old.actions, old.values, old._png)
    assert replay.conversation.document() == study.state


def test_a_replay_with_less_memory_plans_afresh_and_says_so(server):
    study = study_of(server, "ball.zarr")
    done(study, "isosurface at 70")
    replay = Replay(study.id, load_settings(memory="200kB"))
    (turn,) = replay.turns()
    assert (turn.status, "planned afresh" in turn.warnings[0]) == ("done", True)
    assert replay.conversation.document()["data"]["shape"] == [32, 32, 32]


@pytest.mark.slow
def test_a_slow_read_gives_way_to_a_coarser_one_until_it_is_insisted_on(server, monkeypatch):
    monkeypatch.setattr("ocula.analysis.budgets.PATIENCE", 1.0)
    server.fail(r"ball\.zarr/0/\d", "hang")
    study = study_of(server, "ball.zarr")
    turn = done(study, "isosurface at 70")
    assert study.state["data"]["level"] > 0
    assert "a read of 1 MiB was given up" in turn.reply
    server.mend()
    done(study, "full resolution")
    assert study.state["data"]["shape"] == [64, 64, 64]


def test_a_source_that_is_known_to_be_slow_is_not_asked_for_more(server):
    study = study_of(server, "ball.zarr")
    pace = study._conversation.workspace.holdings.paces[f"{server.url}/ball.zarr"]
    pace.observe(cost=50_000, seconds=10.03, latency=0.03)
    turn = done(study, "isosurface at 70")
    assert (study.state["data"]["level"], "4.9 KiB a second" in turn.reply) == (1, True)


@pytest.mark.parametrize("fault", ["404", "hang"])
def test_chunks_that_do_not_come_are_never_passed_off_as_data(server, monkeypatch, fault):
    monkeypatch.setattr("ocula.analysis.budgets.PATIENCE", 0.2 if fault == "hang" else 30)
    server.fail(r"ball\.zarr/\d/\d", fault)
    study = study_of(server, "ball.zarr")
    turn = study.ask("what is the mean?")
    if fault == "404":
        assert "none of the 64 chunks" in turn.warnings[0]
    else:
        assert (turn.status, study.state["reads"]) == ("failed", [])


def test_absent_chunks_are_counted(server):
    server.fail(r"ball\.zarr/0/0\.0\.", "404")
    assert "4 of 64 chunks" in done(study_of(server, "ball.zarr"), "show it").reply


def test_a_coarse_picture_comes_first_and_ctrl_c_leaves_the_study_whole(
    server, tmp_path, monkeypatch
):
    monkeypatch.setattr("ocula.engine.reads._LONG_READ", 2**19)
    monkeypatch.setattr("ocula.analysis.budgets.GLANCE_BYTES", 2**17)
    study = study_of(server, "ball.zarr")
    done(study, "describe it")
    state, seen = study.state, []

    def interrupt(message):
        seen.extend(request.path for request in server.log)
        threading.Timer(0.2, _thread.interrupt_main).start()

    show_early(study._conversation, tmp_path, interrupt)
    server.fail(r"ball\.zarr/0/\d", "hang")
    with pytest.raises(KeyboardInterrupt):
        study.ask("isosurface at 70 in red")
    assert tinted(pixels(tmp_path / "coarse.png"), 0).mean() > 0.05
    assert not [path for path in seen if "/0/0." in path]
    assert (study.state, len(ocula.resume(study.id).turns)) == (state, 1)
    server.mend()
    study._conversation.workspace.watcher = None
    done(study, "isosurface at 70 in red")
    assert study.state["data"]["shape"] == [64, 64, 64]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["local.npy", "local.zarr"])
def test_decoded_data_stays_within_the_memory_budget(tmp_path, name):
    if name == "local.npy":
        np.save(tmp_path / name, ball())
    else:
        write_pyramid(tmp_path / name, ball(), levels=1, chunk=(16, 16, 16))
    study = ocula.open(tmp_path / name, size=SIZE, memory="200kB")
    done(study, "isosurface at 70")
    np.testing.assert_array_equal(drawn_from(study).values, ball()[::2, ::2, ::2])
    tracemalloc.start()
    try:
        for request in ("crop x from 20 to 60", "full resolution", "crop z from 10 to 35", "undo"):
            done(study, request)
            held = tracemalloc.take_snapshot().filter_traces(
                [tracemalloc.Filter(True, "*/sources/*", domain=np.lib.tracemalloc_domain)]
            )
            assert 100_000 < sum(trace.size for trace in held.traces) <= 200_000, request
    finally:
        tracemalloc.stop()


def test_a_small_local_file_is_read_as_it_is_with_nothing_to_decide():
    study = ocula.open(ball(), size=SIZE)
    turn = done(study, "isosurface at 70 and crop x from 20 to 60")
    assert not (reads(turn) or study.state["reads"])
    assert "All of the data is at full resolution" in done(study, "full resolution here").reply


def test_labels_stay_labels_at_a_stride_that_parts_their_neighbours():
    patches = np.random.default_rng(0).integers(0, 6, (12, 12, 12), dtype="u1")
    labels = np.kron(patches, np.ones((6, 6, 6), "u1"))
    study = ocula.open(labels, size=SIZE, transfer="6kB")
    assert done(study, "how many labels are there?").values["labels"] == [1, 2, 3, 4, 5]
    assert study.state["data"]["stride"] == [4, 4, 4]


@pytest.mark.slow
def test_full_resolution_keeps_to_the_surface_that_is_drawn(server):
    study = study_of(server, "big.zarr", transfer="2MB")
    turn = done(study, "isosurface at 80", "full resolution here")
    values = drawn_from(study).values
    assert (values.min() < 80 < values.max(), turn.warnings) == (True, [])
