"""A mesh made of arrays."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tangentry import _arrays
from tangentry._request import StrPath
from tangentry.options import UvOrigin


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles with one material, to render, check or bake. Front faces are counter-clockwise, and +Y is up.

    Without `indices`, each three vertices are a triangle. Without `normals` the triangles are flat, and without
    `tangents` MikkTSpace's are used. `normal_map` has green up. v points up unless `uv_origin` is "top-left", as in
    glTF.
    """

    positions: ArrayLike
    indices: ArrayLike | None = None
    _: KW_ONLY
    normals: ArrayLike | None = None
    uvs: ArrayLike | None = None
    tangents: ArrayLike | None = None
    uv_origin: UvOrigin = "bottom-left"
    normal_map: _arrays.ImageLike | None = None
    color_map: _arrays.ImageLike | None = None


class MeshArrays(NamedTuple):
    """A mesh as the native module reads it."""

    positions: NDArray[np.float32]
    normals: NDArray[np.float32]
    tangents: NDArray[np.float32]
    uvs: NDArray[np.float32]
    triangles: NDArray[np.uint32]
    v_points_up: bool
    normal_map: NDArray[Any] | StrPath | None
    color_map: NDArray[Any] | StrPath | None


def mesh_arrays(mesh: Mesh) -> MeshArrays:
    """Check a mesh's types and shapes."""
    positions = _arrays.attribute("positions", mesh.positions, 3)

    def optional(name: str, value: ArrayLike | None, width: int) -> NDArray[np.float32]:
        if value is None:
            return np.empty((0, width), np.float32)
        array = _arrays.attribute(name, value, width)
        if len(array) != len(positions):
            raise ValueError(f"there are {len(positions)} positions but {len(array)} {name}")
        return array

    given = np.arange(len(positions), dtype=np.uint32) if mesh.indices is None else mesh.indices
    indices = _arrays.numbers("indices", given)
    if len(indices) % 3 or not len(indices):
        raise ValueError(f"{len(indices)} corners are not one or more whole triangles")
    return MeshArrays(
        positions,
        optional("normals", mesh.normals, 3),
        optional("tangents", mesh.tangents, 4),
        optional("uvs", mesh.uvs, 2),
        indices.reshape(-1, 3),
        _arrays.v_points_up(mesh.uv_origin),
        None if mesh.normal_map is None else _arrays.image(mesh.normal_map),
        None if mesh.color_map is None else _arrays.image(mesh.color_map),
    )
