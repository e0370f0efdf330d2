"""Tangents of arrays and of files."""

import tracemalloc
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from samples import CORNERS, INDICES, UP, UVS, layouts, normal_map, write_model

import tangentry


def test_an_upright_quad_has_the_known_tangent() -> None:
    expected = np.tile([1, 0, 0, 1], (6, 1))
    assert np.allclose(tangentry.corner_tangents(CORNERS, UP, UVS, INDICES), expected)
    assert np.allclose(tangentry.corner_tangents(CORNERS, UP, UVS, INDICES, method="classic"), expected)
    assert np.allclose(tangentry.corner_tangents(CORNERS, UP, UVS, INDICES, quads=[0]), expected)
    assert np.allclose(tangentry.corner_tangents(CORNERS, UP, UVS * [1, -1], INDICES, uv_origin="top-left"), expected)
    assert np.allclose(tangentry.corner_tangents(CORNERS, UP, UVS * [-1, 1], INDICES), -expected)
    assert np.allclose(tangentry.corner_tangents(*(a[INDICES.ravel()] for a in (CORNERS, UP, UVS))), expected)


@pytest.mark.parametrize("seed", range(4))
def test_layout_and_type_change_nothing(seed: int) -> None:
    random = np.random.default_rng(seed)
    positions, normals, uvs = (random.random((40, width), np.float32) for width in (3, 3, 2))
    indices = random.integers(0, 40, (60, 3))
    expected = tangentry.corner_tangents(positions, normals, uvs, indices)
    for arrays in zip(layouts(positions), layouts(normals), layouts(uvs), layouts(indices), strict=True):
        assert np.array_equal(tangentry.corner_tangents(*arrays), expected)
    for kind in ("u1", "i2", "i4", "u4", "u8"):
        found = tangentry.corner_tangents(positions.astype(float), normals.tolist(), uvs, indices.astype(kind))
        assert np.array_equal(found, expected)

    tangents, sources, corners = tangentry.vertex_tangents(positions, normals, uvs, indices)
    assert np.array_equal(tangents[corners.ravel()], expected)
    assert np.array_equal(sources[corners], indices)


def test_interleaved_vertices_and_results_are_not_copied() -> None:
    vertices = np.zeros(30_000, [("position", "3f4"), ("color", "4u1"), ("normal", "3f4"), ("uv", "2f4")])
    indices = np.arange(30_000, dtype=np.int32)
    tracemalloc.start()
    tangents = tangentry.corner_tangents(vertices["position"], vertices["normal"], vertices["uv"], indices)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert tangents.shape == (30_000, 4)
    assert peak < indices.nbytes / 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"indices": [0, 1, 4]}, "only 4 vertices"),
        ({"indices": [0, 1, -1]}, "from 0"),
        ({"indices": [0, 1, 2**32 + 2]}, "from 0"),
        ({"indices": [0.0, 1.0, 2.0]}, "integers"),
        ({"indices": [[0, 1, 2, 3]] * 3}, "shape"),
        ({"uvs": UVS[:3]}, "3 UVs"),
        ({"positions": CORNERS.T}, "shape"),
        ({"method": "fast"}, "method"),
    ],
)
def test_arrays_that_do_not_fit_are_refused(change: dict[str, Any], message: str) -> None:
    arrays: dict[str, Any] = {"positions": CORNERS, "normals": UP, "uvs": UVS, "indices": INDICES, **change}
    with pytest.raises((TypeError, ValueError), match=message):
        tangentry.corner_tangents(**arrays)


def test_a_model_gains_tangents(tmp_path: Path) -> None:
    report = tangentry.add_tangents(write_model(tmp_path / "wall.obj", normal_map()), tmp_path / "wall.glb")
    assert report["added"] == 1
    assert b'"TANGENT"' in (tmp_path / "wall.glb").read_bytes()
    assert report.keys() == tangentry.reports.TangentReport.__required_keys__
