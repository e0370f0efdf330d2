"""Python calls beside the Rust calls that they wrap, and two Python threads beside one."""

import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from numpy.typing import NDArray

from bench.harness import CORPUS, SCRATCH, Row, calls, inputs, output, package

ROUNDS = 3


def terrain(side: int) -> tuple[NDArray[np.float32], NDArray[np.uint32]]:
    """Return the interleaved positions, normals and UVs of a wavy grid, and its indices."""
    v, u = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j].reshape(2, -1)
    normals = np.column_stack([-np.cos(20 * u), np.sin(20 * v), np.ones_like(u)])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    vertices = np.column_stack([u, v, (np.sin(20 * u) + np.cos(20 * v)) / 20, normals, u, v])
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    return vertices.astype(np.float32), (first + np.array([0, 1, side + 1, 0, side + 1, side])).astype(
        np.uint32
    ).ravel()


def best(call: Callable[[], object]) -> float:
    """Return the seconds of the quickest of a few calls."""
    return min(timeit.repeat(call, number=1, repeat=3))


def rows() -> Iterator[Row]:
    """Yield a row for each call, and one for threads."""
    tangentry, rust = package(), (str(calls()), "3")
    vertices, indices = terrain(708)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    vertices.tofile(SCRATCH / "vertices")
    indices.tofile(SCRATCH / "indices")
    tangents = partial(tangentry.corner_tangents, vertices[:, :3], vertices[:, 3:6], vertices[:, 6:], indices)
    helmet, heights = next(CORPUS.rglob("FlightHelmet.gltf")), inputs() / "height16.png"
    from_height = partial(tangentry.from_height, tangentry.read_image(heights))

    jobs: list[tuple[str, str, object, Callable[[], object]]] = [
        ("tangents of 1M triangles", "tangents", SCRATCH, tangents),
        ("FlightHelmet to a 1080p array", "render", helmet, partial(tangentry.render, helmet)),
        ("check FlightHelmet", "check", helmet, partial(tangentry.check, helmet)),
        ("height to normal, 4096² array", "from-height", heights, from_height),
    ]
    for title, job, path, call in jobs:
        rounds = [(best(call), min(map(float, output([*rust, job, str(path)]).split()))) for _ in range(ROUNDS)]
        ours, theirs = map(min, zip(*rounds, strict=True))
        yield Row(f"Python: {title}", ours, "The Rust call", theirs, f"{ours / theirs - 1:+.0%}")

    def twice(pool: ThreadPoolExecutor) -> None:
        for future in [pool.submit(tangents, threads=1) for _ in range(2)]:
            future.result()

    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(2) as two:
        together, in_turn = best(partial(twice, two)), best(partial(twice, one))
    yield Row("Python: two one-thread calls, from two threads", together, "From one thread", in_turn)
