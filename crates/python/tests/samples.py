"""Inputs whose right answers are known in closed form."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import tangentry

CORNERS = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], np.float32)
UP = np.broadcast_to(np.array([0, 0, 1], np.float32), (4, 3))
UVS = (CORNERS[:, :2] + 1) / 2
INDICES = np.array([[0, 1, 2], [0, 2, 3]], np.uint32)
OBJ = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\nf 1/1/1 2/2/1 3/3/1 4/4/1\n"
FRONT: dict[str, Any] = {"eye": (0, 0, 5), "target": (0, 0, 0), "ortho": 2, "size": 16}


def hills(side: int = 128, seed: int = 0) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return tiling heights from 0 to 1, and their exact green-up normals where white stands 5% of the width high."""
    random = np.random.default_rng(seed)
    down, across = (np.mgrid[0:side, 0:side] + 0.5) / side
    heights, slopes = np.full((side, side), 0.5), np.zeros((side, side, 2))
    for waves in random.integers(1, 5, (8, 2)) * random.choice([-1, 1], (8, 2)):
        phase = 2 * np.pi * (waves[0] * across - waves[1] * down + random.random())
        heights += np.sin(phase) / 16
        slopes += 0.05 * 2 * np.pi * waves * np.cos(phase)[..., None] / 16
    normals = np.dstack([-slopes, np.ones((side, side))])
    return heights, normals / np.linalg.norm(normals, axis=2, keepdims=True)


def normal_map(side: int = 128, seed: int = 0, directx: bool = False) -> NDArray[np.uint8]:
    """Return the normals of `hills` in 8 bits."""
    pixels: NDArray[np.uint8] = np.rint(hills(side, seed)[1] * 127.5 + 127.5).astype(np.uint8)
    if directx:
        pixels[..., 1] = 255 - pixels[..., 1]
    return pixels


def quad(**more: Any) -> tangentry.Mesh:
    """Return a square that faces +Z."""
    return tangentry.Mesh(CORNERS, INDICES, **{"normals": UP, "uvs": UVS, **more})


def write_model(path: Path, pixels: NDArray[np.uint8]) -> Path:
    """Write that square as an OBJ file, with this normal map in NAME_normal.png."""
    tangentry.write_image(path.with_name(f"{path.stem}_normal.png"), pixels)
    path.with_suffix(".mtl").write_text(f"newmtl Wall\nnorm {path.stem}_normal.png\n")
    path.write_text(f"mtllib {path.stem}.mtl\nusemtl Wall\n{OBJ}")
    return path


def layouts(array: NDArray[Any]) -> Iterator[NDArray[Any]]:
    """Yield the same values as they may lie in memory."""
    yield np.asfortranarray(array)
    yield array[::-1].copy()[::-1]
    yield array[..., ::-1].copy()[..., ::-1]
    yield np.repeat(array, 2, axis=0)[::2]
    yield np.concatenate([array, array], axis=-1)[..., array.shape[-1] :]
    yield array.astype(array.dtype.newbyteorder())
    yield np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def errors(report: tangentry.reports.CheckReport) -> list[str]:
    """Return the codes of the errors."""
    return [finding["code"] for finding in report["findings"] if finding["severity"] == "error"]
