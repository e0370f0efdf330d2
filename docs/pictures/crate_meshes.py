"""Writes the meshes of docs/baking.md into the current folder: a plain cube, and a crate to bake onto it."""

import math
from collections.abc import Iterator
from pathlib import Path

Point = tuple[float, float, float]

BEVEL = 0.06
QUADS = 200
# The right, up and outward direction of each side.
SIDES: list[tuple[Point, Point, Point]] = [
    ((1, 0, 0), (0, 1, 0), (0, 0, 1)),
    ((0, 0, -1), (0, 1, 0), (1, 0, 0)),
    ((-1, 0, 0), (0, 1, 0), (0, 0, -1)),
    ((0, 0, 1), (0, 1, 0), (-1, 0, 0)),
    ((1, 0, 0), (0, 0, -1), (0, 1, 0)),
    ((1, 0, 0), (0, 0, 1), (0, -1, 0)),
]


def step(edge: float, width: float, at: float) -> float:
    """Rise smoothly from 0 to 1 across `edge`."""
    share = min(max((at - edge) / width + 0.5, 0.0), 1.0)
    return share * share * (3 - 2 * share)


def relief(x: float, y: float) -> float:
    """Return the height of a sunken panel with a ring and slats in it, and rivets round it."""
    panel, radius = 1 - step(0.34, 0.03, max(abs(x), abs(y))), math.hypot(x, y)
    ring = step(0.17, 0.025, radius) - step(0.25, 0.025, radius)
    slats = (1 - step(0.14, 0.02, radius)) * math.cos(y * 80) * 0.006
    rivet = min(math.hypot(abs(x) - across, abs(y) - down) for across, down in ((0.4, 0.4), (0.4, 0), (0, 0.4)))
    return -0.04 * panel + 0.03 * ring + slats + 0.018 * (1 - step(0.018, 0.03, rivet))


def on_side(side: int, x: float, y: float, z: float) -> list[float]:
    """Return a point given in one side's axes."""
    return [right * x + up * y + out * z for right, up, out in zip(*SIDES[side], strict=True)]


def on_crate(side: int, x: float, y: float) -> list[float]:
    """Return the crate's point for a point of the cube."""
    core_x, core_y = (min(max(at, BEVEL - 0.5), 0.5 - BEVEL) for at in (x, y))
    shrink = BEVEL / math.hypot(x - core_x, y - core_y, BEVEL)
    height = 0.5 - BEVEL + BEVEL * shrink + relief(x, y)
    return on_side(side, core_x + (x - core_x) * shrink, core_y + (y - core_y) * shrink, height)


def line(tag: str, numbers: list[float]) -> str:
    """Return one line of an OBJ file."""
    return " ".join([tag, *(f"{number:.6f}" for number in numbers)]) + "\n"


def low() -> Iterator[str]:
    """Yield the cube, with an island for each side."""
    for side in range(6):
        for x, y in (-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5):
            yield line("v", on_side(side, x, y, 0.5))
            yield line("vt", [(side % 3 + 0.5 + x * 0.9) / 3, (side // 3 + 0.5 + y * 0.9) / 2])
        yield "f -4/-4 -3/-3 -2/-2 -1/-1\n"


def high(hole: float) -> Iterator[str]:
    """Yield the crate, without the quads of its first side that are within `hole` of a point."""
    for side in range(6):
        for row in range(QUADS + 1):
            for column in range(QUADS + 1):
                x, y = column / QUADS - 0.5, row / QUADS - 0.5
                yield line("v", on_crate(side, x, y))
                if row and column and (side or math.hypot(x - 0.15, y - 0.1) >= hole):
                    yield f"f {-QUADS - 3} {-QUADS - 2} -1 -2\n"


for name, lines in ("cube", low()), ("crate", high(0)), ("holed", high(0.2)):
    Path(f"{name}.obj").write_text("".join(lines))
