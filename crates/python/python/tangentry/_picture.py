"""Images in memory."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tangentry import _arrays, _native
from tangentry._request import StrPath, with_keywords
from tangentry.options import CommonOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

Report = TypeVar("Report")


@dataclass(frozen=True, eq=False, repr=False)
class Picture(Generic[Report]):
    """An image that a job made, with the job's report. It passes for an array, and shows itself in a notebook.

    `pixels` is (height, width) if grey and otherwise (height, width, channels), with the top row first. Several
    frames add an axis in front.
    """

    pixels: NDArray[Any]
    report: Report

    def save(self, path: StrPath) -> None:
        """Write it in the format that the extension names."""
        write_image(path, self.pixels)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype) if copy else np.asarray(self.pixels, dtype)

    def __repr__(self) -> str:
        return f"<Picture {self.pixels.shape} of {self.pixels.dtype}>"

    def _repr_png_(self) -> bytes:
        """Return the first frame in 8 bits. Floats that leave the range from 0 to 1 are fitted into it."""
        shown = _arrays.pixels(self.pixels[0] if self.pixels.ndim == 4 else self.pixels)
        if shown.dtype == np.float32:
            shown = np.nan_to_num(shown, posinf=0, neginf=0)
            colors = shown[..., : 3 if shown.shape[2] > 2 else 1]
            extent = max(1.0, float(np.abs(colors).max()))
            colors[...] = colors / (2 * extent) + 0.5 if colors.min() < 0 else colors / extent
        return _native.png(shown)


def squeezed(pixels: NDArray[Any]) -> NDArray[Any]:
    """Return a grey image without its axis of channels."""
    return pixels[..., 0] if pixels.shape[2] == 1 else pixels


@with_keywords(CommonOptions)
def read_image(path: StrPath, **options: Unpack[CommonOptions]) -> NDArray[Any]:
    """Return the values that an image file stores, as uint8, uint16 or float32. No colour curve is applied."""
    return squeezed(_native.read_image(path, options))


def write_image(path: StrPath, pixels: ArrayLike) -> None:
    """Write an image, whole or not at all, at the nearest depth that the extension's format has."""
    _native.write_image(path, _arrays.pixels(pixels))
