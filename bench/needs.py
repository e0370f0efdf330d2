"""What each benchmark needs from the machine, so that all that is missing is said before anything is built."""

import ctypes.util
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from bench.harness import CORPUS


class Need(NamedTuple):
    """Something to look for, and how to get it."""

    is_met: Callable[[], object]
    advice: str


def program(name: str, packages: str) -> Need:
    """Return the need for a program from Debian's packages."""
    return Need(lambda: shutil.which(name), f"the program `{name}`: apt-get install {packages}")


def library(name: str, packages: str) -> Need:
    """Return the need for a shared library from Debian's packages."""
    return Need(lambda: ctypes.util.find_library(name), f"the library lib{name}: apt-get install {packages}")


CORPUS_FILES = Need(
    (CORPUS / "models/FlightHelmet/FlightHelmet.gltf").exists,
    f"the corpus, which is not in {CORPUS}: run corpus/download.py, or set TANGENTRY_CORPUS",
)
MATERIALS = Need((CORPUS / "materials").exists, f"the corpus's materials in {CORPUS}: run corpus/download.py")
BLENDER_PYTHON = Need(
    lambda: os.environ.get("BLENDER_PYTHON") or sys.version_info[:2] == (3, 11),
    "Python 3.11, for Blender's module: run with it as python3, or set BLENDER_PYTHON to one that has bpy",
)
BLENDER_LIBRARIES = [
    library(name, f"lib{name.lower()}{version}")
    for name, version in [("GL", 1), ("SM", 6), ("Xfixes", 3), ("Xi", 6), ("Xrender", 1), ("xkbcommon", 0)]
]
TIME = program("time", "time")
XVFB = program("xvfb-run", "xvfb xauth")
MESA = library("EGL_mesa", "libegl1 libgl1 libgl1-mesa-dri")
WINDOW = library("xkbcommon-x11", "libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2 libx11-xcb1")

NEEDS: dict[str, list[Need]] = {
    "bake": [TIME, BLENDER_PYTHON, *BLENDER_LIBRARIES],
    "check": [TIME, CORPUS_FILES],
    "folders": [TIME],
    "frames": [TIME, CORPUS_FILES, MESA],
    "maps": [TIME],
    "photos": [TIME, MATERIALS],
    "python": [CORPUS_FILES],
    "reduce": [TIME, BLENDER_PYTHON, *BLENDER_LIBRARIES],
    "render": [TIME, CORPUS_FILES, XVFB, MESA, program("f3d", "f3d")],
    # Its rows for real models are an extra, printed where the corpus is.
    "tangents": [],
    "viewer": [CORPUS_FILES, XVFB, MESA, WINDOW, program("xdotool", "xdotool")],
}

BROWSER = [program("chromium", "chromium"), program("npm", "nodejs npm")]
ENGINE_NEEDS: dict[str, list[Need]] = {
    "three": [CORPUS_FILES, *BROWSER],
    "babylon": [CORPUS_FILES, *BROWSER],
    "blender": [CORPUS_FILES, BLENDER_PYTHON, *BLENDER_LIBRARIES],
}


def require(benchmarks: Iterable[str], needs: Mapping[str, list[Need]] = NEEDS) -> None:
    """Exit with a list of what these benchmarks lack, if they lack anything."""
    lacking: dict[str, list[str]] = {}
    for name in benchmarks:
        for need in needs[name]:
            if not need.is_met():
                lacking.setdefault(need.advice, []).append(name)
    if lacking:
        lines = [f"  {advice} (for {', '.join(names)})" for advice, names in lacking.items()]
        sys.exit("\n".join(["bench/run needs", *lines]))
