"""Node.js, which builds the workbench's page: the machine's, or else conda-forge's.

`python -m ocula.runtime.node ARGUMENTS` runs npm in the working folder.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from ocula.runtime.conda import Environment

NODE = Environment(name="node", title="Node.js", specs=("nodejs>=22.12",))


def npm(*arguments: str, folder: Path) -> None:
    """Raises `CalledProcessError` if it fails."""
    path = os.environ.get("PATH", "")
    if not _is_on_the_machine():
        prefix = NODE.require()
        path = os.pathsep.join([str(prefix / "bin"), str(prefix), path])
    command = [shutil.which("npm", path=path) or "npm", *arguments]
    subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, check=True)


def _is_on_the_machine() -> bool:
    """In a version that Vite accepts."""
    if not (shutil.which("npm") and (node := shutil.which("node"))):
        return False
    printed = subprocess.run([node, "--version"], capture_output=True, text=True).stdout
    version = tuple(int(part) for part in printed.lstrip("v").split(".")[:2] if part.isdigit())
    return (20, 19) <= version < (21,) or version >= (22, 12)


if __name__ == "__main__":
    try:
        npm(*sys.argv[1:], folder=Path.cwd())
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
