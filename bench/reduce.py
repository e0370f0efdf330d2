"""Reducing: whole processes beside Blender's decimate, unwrap and bake, how far each result is off, and a large one.

TANGENTRY_BENCH_SCANS may name further PLY files to compare on, separated as in PATH.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from bench.bake import BLENDER, blender_python
from bench.harness import PEERS, SCRATCH, Command, Row, inputs, output, peer, race, run, tangentry
from bench.render import write_terrain

TRIANGLES = "5000"
SIZE = "2048"
OURS = SCRATCH / "reduced.glb"


def reduce(high: Path) -> Command:
    """Return our command."""
    return [tangentry(), "reduce", high, "-o", OURS, "--force", "--triangles", TRIANGLES, "--size", SIZE]


def beside_blender(name: str, high: Path) -> Row:
    """Time both, and judge both by the same eight views."""
    theirs = SCRATCH / "decimated.glb"
    script: Command = [blender_python(), PEERS / "blender_reduce.py", high, theirs, TRIANGLES, SIZE]
    ours, blender = race(reduce(high), script, rounds=2)
    used = json.loads(output([*reduce(high), "--json"]))["levels"][0]["map_used"]
    one, other = map(json.loads, output(peer("reduce_error.py", tangentry(), high, OURS, theirs)).splitlines())
    notes = [
        f"{ours.memory} against {blender.memory}",
        f"{one['degrees']}° off against {other['degrees']}°",
        f"{one['over_20']:.3%} of pixels over 20° against {other['over_20']:.3%}",
        f"{used:.0%} of the map used",
    ]
    job = f"Reduce {name} to 5k triangles, {SIZE}²"
    return Row(job, ours.seconds, f"Blender {BLENDER}", blender.seconds, "; ".join(notes))


def rows() -> Iterator[Row]:
    """Yield every row."""
    tangentry()
    terrain = SCRATCH / "terrain.ply"
    yield beside_blender("a torus of 1M", inputs() / "high.ply")
    write_terrain(terrain, 200, 175)
    yield beside_blender("an open terrain of 70k", terrain)
    for scan in filter(None, os.environ.get("TANGENTRY_BENCH_SCANS", "").split(os.pathsep)):
        yield beside_blender(Path(scan).name, Path(scan).absolute())
    write_terrain(terrain, 2500, 2000)
    ours = run(reduce(terrain))
    yield Row(f"Reduce a terrain of 10M to 5k triangles, {SIZE}²", ours.seconds, notes=ours.memory)
