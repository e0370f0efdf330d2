"""reduce_error.py TANGENTRY HIGH LOW...: how far each LOW's shaded normals and outline are from HIGH's.

It prints a JSON line for each LOW, over eight views: the mean angle in `degrees`, the share of pixels `over_20`
degrees, and as `outline` the share of pixels that only one of the two models covers.
"""

import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

# Towards the corners of a cube.
VIEWS = [np.array(corner) / 3**0.5 for corner in itertools.product((-1, 1), repeat=3)]


def render(tangentry: str, model: str, *flags: object) -> Floats:
    """Return a 16-bit pass as RGBA in 0..1."""
    with tempfile.TemporaryDirectory() as folder:
        out = str(Path(folder, "pass.png"))
        command = [tangentry, "render", model, "-o", out, "--size", "768x768", "--quiet", *map(str, flags)]
        subprocess.run(command, check=True)
        bgra = np.asarray(cv2.imread(out, cv2.IMREAD_UNCHANGED), np.float64)
    return bgra[..., [2, 1, 0, 3]] / 65535


def bounding_sphere(tangentry: str, model: str) -> tuple[Floats, float]:
    """Return a centre and a radius from the position pass, whose range narrows from a wide first guess."""
    limit = 1e4
    for _ in range(3):
        flags = "--pass", "position", "--range", f"{-limit},{limit}"
        pixels = np.concatenate([render(tangentry, model, *flags, "--azimuth", azimuth) for azimuth in (30, 210)])
        points = (pixels[pixels[..., 3] == 1, :3] * 2 - 1) * limit
        # The second term is about one 16-bit step, within which a small model can hide.
        limit = np.abs(points).max() * 2 + limit / 30000
    return (points.min(0) + points.max(0)) / 2, float(np.linalg.norm(np.ptp(points, axis=0))) / 2


def normals(tangentry: str, model: str, centre: Floats, radius: float) -> Floats:
    """Return the normal passes of all the views, one above another."""
    flags = "--pass", "normal", "--target", ",".join(map(str, centre)), "--ortho", 1.8 * radius
    eyes = (",".join(map(str, centre + 4 * radius * view)) for view in VIEWS)
    return np.concatenate([render(tangentry, model, *flags, "--eye", eye) for eye in eyes])


def errors(found: Floats, expected: Floats) -> dict[str, float]:
    """Compare two normal passes."""
    both = found[..., 3] * expected[..., 3] == 1
    either = found[..., 3] + expected[..., 3] > 0
    a, b = found[both, :3] * 2 - 1, expected[both, :3] * 2 - 1
    angles = np.degrees(np.arctan2(np.linalg.norm(np.cross(a, b), axis=1), (a * b).sum(1)))
    return {
        "degrees": round(angles.mean(), 2),
        "over_20": round((angles > 20).mean(), 5),
        "outline": round(1 - both.sum() / either.sum(), 4),
    }


def main(tangentry: str, high: str, *lows: str) -> None:
    """Print each low model's errors."""
    sphere = bounding_sphere(tangentry, high)
    expected = normals(tangentry, high, *sphere)
    for low in lows:
        print(json.dumps({"model": Path(low).name, **errors(normals(tangentry, low, *sphere), expected)}))


if __name__ == "__main__":
    main(*sys.argv[1:])
