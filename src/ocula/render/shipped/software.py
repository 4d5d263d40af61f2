"""For a script that was written on a machine with no OpenGL of its own."""

import ctypes
import os
from pathlib import Path


def use_software_opengl(library: str) -> None:
    """VTK crashes where it finds no OpenGL. On a machine without this file, nothing is done."""
    if Path(library).exists():
        ctypes.CDLL(library, ctypes.RTLD_GLOBAL)
        os.environ["VTK_DEFAULT_OPENGL_WINDOW"] = "vtkOSOpenGLRenderWindow"
