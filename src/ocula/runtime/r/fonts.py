"""The fonts that a Linux server lacks. Without them R draws plain type or boxes, and says nothing.

conda-forge's DejaVu has no bold, italic or serif; Matplotlib's has. Noto is downloaded if needed.
"""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from ocula.errors import OculaError
from ocula.runtime.conda import Environment

CJK_FONTS = Environment(
    name="cjk-fonts", title="Noto (Chinese, Japanese and Korean type)", specs=("font-ttf-noto-cjk",)
)

_HERE = Path(__file__).parent
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]")


def font_folders() -> list[Path]:
    """What R must be able to read."""
    return [_HERE / "fontconfig", *(folder / "fonts" for folder in _data_folders())]


def font_variables() -> dict[str, str]:
    """fontconfig looks in `fonts` under each data folder, and reads `fontconfig/fonts.conf`."""
    folders = ["/usr/local/share", "/usr/share", *map(str, _data_folders())]
    return {"XDG_DATA_DIRS": os.pathsep.join(folders), "XDG_CONFIG_HOME": str(_HERE)}


def provide_fonts(folder: Path, environment: Mapping[str, str]) -> None:
    """Download `CJK_FONTS` if the folder's scripts or tables have a letter that no font has."""
    if sys.platform != "linux" or CJK_FONTS.installed:
        return
    for path in (*folder.glob("*.R"), *folder.glob("*.csv")):
        data = path.read_bytes()
        letter = None if data.isascii() else _CJK.search(data.decode(errors="replace"))
        if letter and not _has_font(letter[0], environment):
            _download()
            return


def _has_font(letter: str, environment: Mapping[str, str]) -> bool:
    command = ["fc-list", f":charset={ord(letter):x}"]
    try:
        return bool(subprocess.run(command, env=environment, capture_output=True).stdout)
    except OSError:
        return False


@cache
def _download() -> None:
    """A failure is said once, and figures are still drawn."""
    try:
        CJK_FONTS.require()
    except OculaError as error:
        print(f"Some letters will be drawn as boxes. {error}", file=sys.stderr)


def _data_folders() -> list[Path]:
    matplotlib = find_spec("matplotlib")
    assert matplotlib and matplotlib.origin
    return [Path(matplotlib.origin).with_name("mpl-data"), CJK_FONTS.prefix]
