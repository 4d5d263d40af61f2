"""A coarse picture, written while the finer data is still being read."""

from collections.abc import Callable
from pathlib import Path

from ocula.state.scene import Scene
from ocula.study import media
from ocula.study.conversation import Conversation
from ocula.study.files import writing


def show_early(conversation: Conversation, folder: Path, tell: Callable[[str], object]) -> None:
    """From now on, a long read is preceded by `coarse.png` in the folder."""
    workspace = conversation.workspace

    def show(scene: Scene) -> None:
        if drawing := media.draw(scene, workspace):
            with writing(folder):
                (folder / "coarse.png").write_bytes(drawing.png)
            tell(f"A coarse picture is in {folder / 'coarse.png'}; reading on. Ctrl-C stops.")

    workspace.watcher = show
