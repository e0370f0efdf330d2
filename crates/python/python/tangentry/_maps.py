"""The map tools."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, overload

from tangentry import _native
from tangentry._arrays import ImageLike, image
from tangentry._picture import Picture, squeezed
from tangentry._request import MEMORY, PATH_TYPES, StrPath, one_file, reported, request, run
from tangentry.options import (
    BlendOptions,
    CommonOptions,
    ConvertOptions,
    FromHeightOptions,
    ShadeOptions,
    ToHeightOptions,
)
from tangentry.reports import MapInfo, MapReport

if TYPE_CHECKING:
    from typing_extensions import Unpack


def make(
    tool: str,
    source: ImageLike,
    output: StrPath | None,
    options: Mapping[str, Any],
    detail: ImageLike | None = None,
    mask: ImageLike | None = None,
) -> Picture[MapReport] | MapReport:
    """Run a tool as the command does if it goes from files to a file, and otherwise in memory."""
    inputs = [source] if detail is None else [source, detail]
    if output is not None and all(isinstance(given, (*PATH_TYPES, type(None))) for given in (*inputs, mask)):
        written: MapReport = run(f"map {tool}", map(one_file, inputs), {**options, "mask": mask}, output)[0]
        return written
    stated = request(f"map {tool}", [MEMORY] * len(inputs), options, MEMORY if output is None else output)
    layers = [None if layer is None else image(layer) for layer in (detail, mask)]
    pixels, told = _native.map(stated, image(source), layers, output is not None)
    report: MapReport = reported(told)
    return report if pixels is None else Picture(squeezed(pixels), report)


def info(source: ImageLike, **options: Unpack[CommonOptions]) -> MapInfo:
    """Say what kind of map an image is, how it is stored, which way its green points and whether it tiles."""
    report: MapInfo = reported(_native.info(request("map info", [MEMORY], options, None), image(source)))
    return report


@overload
def convert(source: ImageLike, output: None = None, **options: Unpack[ConvertOptions]) -> Picture[MapReport]: ...
@overload
def convert(source: ImageLike, output: StrPath, **options: Unpack[ConvertOptions]) -> MapReport: ...
def convert(
    source: ImageLike, output: StrPath | None = None, **options: Unpack[ConvertOptions]
) -> Picture[MapReport] | MapReport:
    """Change a normal map's convention, vectors, size or format."""
    return make("convert", source, output, options)


@overload
def from_height(source: ImageLike, output: None = None, **options: Unpack[FromHeightOptions]) -> Picture[MapReport]: ...
@overload
def from_height(source: ImageLike, output: StrPath, **options: Unpack[FromHeightOptions]) -> MapReport: ...
def from_height(
    source: ImageLike, output: StrPath | None = None, **options: Unpack[FromHeightOptions]
) -> Picture[MapReport] | MapReport:
    """Make a normal map from heights, in which white is high."""
    return make("from-height", source, output, options)


@overload
def to_height(source: ImageLike, output: None = None, **options: Unpack[ToHeightOptions]) -> Picture[MapReport]: ...
@overload
def to_height(source: ImageLike, output: StrPath, **options: Unpack[ToHeightOptions]) -> MapReport: ...
def to_height(
    source: ImageLike, output: StrPath | None = None, **options: Unpack[ToHeightOptions]
) -> Picture[MapReport] | MapReport:
    """Make the heights that best fit a normal map. The report's `depth` is white's height over the map's width."""
    return make("to-height", source, output, options)


@overload
def curvature(source: ImageLike, output: None = None, **options: Unpack[ShadeOptions]) -> Picture[MapReport]: ...
@overload
def curvature(source: ImageLike, output: StrPath, **options: Unpack[ShadeOptions]) -> MapReport: ...
def curvature(
    source: ImageLike, output: StrPath | None = None, **options: Unpack[ShadeOptions]
) -> Picture[MapReport] | MapReport:
    """Make a curvature map from a normal map: ridges bright and creases dark."""
    return make("curvature", source, output, options)


@overload
def cavity(source: ImageLike, output: None = None, **options: Unpack[ShadeOptions]) -> Picture[MapReport]: ...
@overload
def cavity(source: ImageLike, output: StrPath, **options: Unpack[ShadeOptions]) -> MapReport: ...
def cavity(
    source: ImageLike, output: StrPath | None = None, **options: Unpack[ShadeOptions]
) -> Picture[MapReport] | MapReport:
    """Make a cavity map from a normal map: white, and darker in hollows."""
    return make("cavity", source, output, options)


@overload
def blend(
    source: ImageLike,
    output: None = None,
    *,
    detail: ImageLike,
    mask: ImageLike | None = None,
    **options: Unpack[BlendOptions],
) -> Picture[MapReport]: ...
@overload
def blend(
    source: ImageLike,
    output: StrPath,
    *,
    detail: ImageLike,
    mask: ImageLike | None = None,
    **options: Unpack[BlendOptions],
) -> MapReport: ...
def blend(
    source: ImageLike,
    output: StrPath | None = None,
    *,
    detail: ImageLike,
    mask: ImageLike | None = None,
    **options: Unpack[BlendOptions],
) -> Picture[MapReport] | MapReport:
    """Lay a detail normal map over a base, where `mask` is white."""
    return make("blend", source, output, options, detail, mask)
