"""The map tools, and images in and out."""

from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image
from samples import hills, layouts, normal_map

import tangentry


def test_heights_become_the_known_normals_and_back() -> None:
    heights, normals = hills()
    made = tangentry.from_height(heights, width=2, depth=0.1, edge="wrap", bits=32)
    assert np.abs(made.pixels * 2 - 1 - normals).max() < 0.01
    assert made.report.keys() == tangentry.reports.MapReport.__required_keys__

    back = tangentry.to_height(made, edge="wrap")
    assert (back.pixels.shape, back.pixels.dtype.name) == (heights.shape, "uint16")
    assert np.abs(back.pixels / 65535 - (heights - heights.min()) / np.ptp(heights)).max() < 0.02
    assert back.report["depth"] == pytest.approx(0.05 * np.ptp(heights), rel=0.03)


@pytest.mark.parametrize("kind", ["u1", "u2", "f2", "f4", "f8"])
def test_green_is_flipped_in_any_layout_and_type(kind: str) -> None:
    white = {"u1": 255, "u2": 65535}.get(kind, 1)
    image = (normal_map()[:, :96] * (white / 255)).astype(kind)
    expected = np.dstack([image[..., 0], white - image[..., 1].astype(float), image[..., 2]])
    for array in [image, *layouts(image)]:
        assert np.allclose(tangentry.convert(array, from_="opengl", to="directx").pixels, expected, rtol=0, atol=1e-6)
        assert np.array_equal(array, image)


@pytest.mark.parametrize("tool", ["convert", "from_height", "to_height", "curvature", "cavity", "blend"])
def test_arrays_and_files_give_the_same_pixels(tool: str, tmp_path: Path) -> None:
    image = (hills()[0] * 65535).astype(np.uint16) if tool == "from_height" else normal_map()
    arrays: dict[str, Any] = {"detail": normal_map(seed=1), "mask": image[..., 0]} if tool == "blend" else {}
    files = {name: tmp_path / f"{name}.png" for name in arrays}
    for name, pixels in {"in": image, **arrays}.items():
        tangentry.write_image(tmp_path / f"{name}.png", pixels)
    options: dict[str, Any] = {"rotate": 90, "size": (64, 32)} if tool == "convert" else {}
    job = getattr(tangentry, tool)

    expected = job(image, **arrays, **options).pixels
    assert not np.array_equal(expected, image)
    assert np.array_equal(job(tmp_path / "in.png", **files, **options).pixels, expected)
    for source in (image, tmp_path / "in.png"):
        assert job(source, tmp_path / "out.png", **files, **options)["written"]
        assert np.array_equal(np.asarray(Image.open(tmp_path / "out.png")), expected)
        (tmp_path / "out.png").unlink()


def test_an_array_is_compressed_to_a_file(tmp_path: Path) -> None:
    assert tangentry.convert(normal_map(), tmp_path / "n.dds", format="bc5", mips=True)["levels"] == 8
    assert np.abs(np.asarray(Image.open(tmp_path / "n.dds"), int) - normal_map())[..., :2].max() <= 4
    with pytest.raises(tangentry.Error, match="need an output"):
        tangentry.convert(normal_map(), format="bc5")


def test_info_reads_the_convention() -> None:
    info = tangentry.info(normal_map(directx=True))
    assert (info["kind"], info["green"], info["width"]) == ("tangent", "directx", 128)
    assert info.keys() == tangentry.reports.MapInfo.__required_keys__


def test_nothing_is_lost_silently(tmp_path: Path) -> None:
    detail = tmp_path / "detail.png"
    tangentry.write_image(detail, normal_map())
    with pytest.raises(FileExistsError, match="is an input"):
        tangentry.blend(normal_map(seed=1), detail, detail=detail)
    with pytest.raises(tangentry.Error, match="outside 0 to 1"):
        tangentry.write_image(detail, hills()[1])
    assert np.array_equal(tangentry.read_image(detail), normal_map())


@pytest.mark.parametrize("array", [np.zeros((8, 8), int), np.zeros((3, 8, 8)), np.zeros((0, 8)), np.zeros(8), None])
def test_what_is_no_image_is_refused(array: Any) -> None:
    with pytest.raises((TypeError, ValueError), match="an image"):
        tangentry.from_height(array)
