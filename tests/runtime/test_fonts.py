import sys
from pathlib import Path

import pytest

from ocula.runtime.r import fonts

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="others come with their fonts")


def test_bold_italic_and_serif_need_no_system_font(new_runner):
    runner = new_runner()
    with runner.work_folder() as folder:
        (folder / "list.R").write_text("writeLines(systemfonts::system_fonts()$path)")
        paths = runner.run(folder / "list.R").output.splitlines()
    lent = {Path(path).stem for path in paths if "mpl-data" in path}
    assert {"DejaVuSans-Bold", "DejaVuSans-Oblique", "DejaVuSerif"} <= lent
    assert all(name.startswith("DejaVu") for name in lent)


@pytest.mark.parametrize(
    ("file", "text", "listed", "wanted"),
    [
        ("figure.R", "基因", "", True),
        ("data.csv", "유전자", "", True),
        ("figure.R", "基因", "NotoSansCJK.ttc", False),
        ("figure.R", "TNF-α µm", "", False),
    ],
)
def test_noto_is_sought_only_for_a_letter_that_no_font_has(
    empty_cache, tmp_path, monkeypatch, capsys, file, text, listed, wanted
):
    monkeypatch.setenv("OCULA_OFFLINE", "1")
    (tmp_path / "fc-list").write_text(f"#!/bin/sh\nprintf '{listed}'")
    (tmp_path / "fc-list").chmod(0o755)
    (tmp_path / file).write_text(text, encoding="utf-8")
    fonts._download.cache_clear()
    for _ in range(2):
        fonts.provide_fonts(tmp_path, {"PATH": str(tmp_path)})
    fonts._download.cache_clear()
    assert capsys.readouterr().err.count("drawn as boxes") == wanted
