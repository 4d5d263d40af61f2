import os
import subprocess
import sys

import numpy as np
import pytest

from ocula.errors import OculaError
from ocula.models import embeddings
from ocula.settings import load_settings

install = embeddings.install


def test_like_texts_lie_closer(embedder):
    heart, cardiac, taxes = embedder.embed(["a scan of the heart", "cardiac imaging", "tax law"])
    assert np.linalg.norm(heart) == pytest.approx(1)
    assert heart @ cardiac > 0.5 > 0.2 > heart @ taxes
    assert embedder.embed(["", "word " * 5000]).shape == (2, embeddings.WIDTH)


def test_offline_nothing_is_downloaded_and_a_listing_is_still_added(add, monkeypatch):
    monkeypatch.setenv("OCULA_OFFLINE", "1")
    monkeypatch.setattr(embeddings, "install", install)
    assert list(add("a.json", [{"name": "walnut"}])) == ["walnut"]
    assert "stay offline" in add.facts["warnings"][0]
    assert not load_settings().cache.exists()


def test_a_partial_download_is_no_model_and_a_damaged_one_is_named():
    settings = load_settings()
    for extra in (-1, 0):
        assert embeddings.find_embedder(settings) is None
        assert "words alone" in embeddings.check().detail
        for name, size in embeddings.MINILM.sizes.items():
            path = embeddings.MINILM.folder(settings) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(bytes(size + extra))
    with pytest.raises(OculaError, match="damaged"):
        embeddings.find_embedder(settings)
    assert not embeddings.check().ok


@pytest.mark.slow
def test_a_failed_download_says_what_it_was_and_the_listing_is_kept(server, tmp_path, catalog):
    (tmp_path / "a.csv").write_text("name,group\nwalnut,seeds\n")
    command = [sys.executable, "-m", "ocula", "catalog", "add", tmp_path / "a.csv"]
    hub = os.environ | {"HF_ENDPOINT": server.url}
    done = subprocess.run(command, env=hub, capture_output=True, text=True, check=True)
    assert "24 MB" in done.stderr
    assert "Could not download the embedding model" in done.stderr
    assert catalog.named("walnut")
