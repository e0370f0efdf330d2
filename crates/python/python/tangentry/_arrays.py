"""Arrays of any layout and usual type, as the native module reads them. Only a change of type makes a copy."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tangentry._request import PATH_TYPES, StrPath

ImageLike: TypeAlias = StrPath | ArrayLike


def pixels(value: ArrayLike) -> NDArray[Any]:
    """Return an image as rows, columns and channels of uint8, uint16 or float32."""
    array: NDArray[Any] = np.asarray(value)
    if array.dtype.kind == "b":
        array = array * np.uint8(255)
    elif array.dtype.kind == "f":
        array = np.require(array, np.float32, "A")
    elif array.dtype.kind == "u" and array.itemsize <= 2:
        array = np.require(array, array.dtype.newbyteorder("="), "A")
    else:
        raise TypeError(f"an image of {array.dtype} has no known white; convert it to uint8, uint16 or floats")
    shaped = array[..., None] if array.ndim == 2 else array
    if shaped.ndim != 3 or shaped.shape[2] > 4 or shaped.size == 0:
        raise ValueError(f"an image's shape is (height, width) or (height, width, 1 to 4), not {array.shape}")
    return shaped


def image(value: ImageLike) -> NDArray[Any] | StrPath:
    """Return a path as it is, and anything else as pixels."""
    return value if isinstance(value, PATH_TYPES) else pixels(value)


def attribute(name: str, value: ArrayLike, width: int) -> NDArray[np.float32]:
    """Return one row of floats for each vertex."""
    array = np.require(np.asarray(value), np.float32, "A")
    if array.ndim != 2 or array.shape[1] != width:
        raise ValueError(f"{name} must have the shape (vertices, {width}), not {array.shape}")
    return array


def numbers(name: str, value: ArrayLike) -> NDArray[np.uint32]:
    """Return indices, flat or three to a row, as one packed row."""
    array: NDArray[Any] = np.asarray(value)
    if array.size == 0:
        return np.empty(0, np.uint32)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if array.ndim != 1 and array.shape[1:] != (3,):
        raise ValueError(f"{name} must be flat or have the shape (triangles, 3), not {array.shape}")
    if (array.dtype.kind == "i" and array.min() < 0) or (array.itemsize > 4 and array.max() >= 2**32):
        raise ValueError(f"{name} must be from 0 to 2**32 - 1")
    return np.require(array.view(np.uint32) if array.dtype == np.int32 else array, np.uint32, ["A", "C"]).reshape(-1)


def v_points_up(uv_origin: str) -> bool:
    """Return whether v points up the image."""
    if uv_origin not in ("bottom-left", "top-left"):
        raise ValueError(f"uv_origin must be 'bottom-left' or 'top-left', not {uv_origin!r}")
    return uv_origin == "bottom-left"
