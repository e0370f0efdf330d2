"""What other programs put in image files is kept, refused or named, and they read what we write."""

import contextlib
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import OpenEXR  # type: ignore[import-not-found,import-untyped,unused-ignore]
import pytest
from PIL import Image, ImageCms, PngImagePlugin, UnidentifiedImageError
from samples import normal_map

import tangentry

# These tests read what is lost from the reports.
pytestmark = pytest.mark.filterwarnings("ignore::tangentry.JobWarning")

FORMATS = ["png", "jpg", "webp", "tga", "ppm", "bmp", "tif", "exr", "hdr", "dds", "ktx2"]
TOOLS: dict[str, dict[str, Any]] = {
    "convert": {"flip": "y"},
    "blend": {"detail": normal_map(32, seed=1)},
    "from_height": {},
    "from_photo": {},
    "seamless": {},
    "to_height": {},
    "curvature": {},
    "cavity": {},
    "pack": {},
}
COPYRIGHT = "CC0, made for a test"
LENS = "a lens of 50 mm"
XMP = b"<x:xmpmeta xmlns:x='adobe:ns:meta/'/>"
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
COPYRIGHT_TAG, XMP_TAG, EXIF_DIRECTORY, LENS_TAG = 33432, 700, 34665, 42036


def opened(path: Path, has: Callable[[Any], bool]) -> bool:
    """Return whether Pillow can open the file and finds something in it."""
    with contextlib.suppress(UnidentifiedImageError, NotImplementedError), Image.open(path) as image:
        return has(image)
    return False


# For each thing: what messages call it, the formats that must keep it, and how it is found.
THINGS: dict[str, tuple[str, set[str], Callable[[Path], bool]]] = {
    "copyright": ("Copyright", set(FORMATS) - {"bmp", "dds"}, lambda path: COPYRIGHT.encode() in path.read_bytes()),
    "exif": (
        "EXIF",
        {"png", "jpg", "webp", "tif"},
        lambda path: opened(path, lambda image: image.getexif().get_ifd(EXIF_DIRECTORY).get(LENS_TAG) == LENS),
    ),
    "xmp": ("XMP", {"png", "jpg", "webp", "tif"}, lambda path: opened(path, lambda it: it.info.get("xmp") == XMP)),
    "profile": (
        "colour profile",
        {"png", "jpg", "webp", "tif"},
        lambda path: opened(path, lambda image: image.info.get("icc_profile") == PROFILE),
    ),
    "images": ("further", set(), lambda path: opened(path, lambda image: getattr(image, "n_frames", 1) > 1)),
}
METADATA = ["copyright", "exif", "xmp", "profile"]
SOURCES = {
    "one.png": METADATA,
    "one.jpg": METADATA,
    "one.webp": METADATA,
    "one.tif": METADATA,
    "two.png": [*METADATA, "images"],
    "two.webp": [*METADATA, "images"],
    "two.tif": [*METADATA, "images"],
    "one.tga": ["copyright"],
}


def write_source(path: Path) -> None:
    """Write a normal map with everything that Pillow can put in its format."""
    exif = Image.Exif()
    exif[EXIF_DIRECTORY] = {LENS_TAG: LENS}
    text = PngImagePlugin.PngInfo()
    options: dict[str, Any] = {"icc_profile": PROFILE, "xmp": XMP, "lossless": True, "pnginfo": text}
    options["id_section"] = f"Copyright: {COPYRIGHT}".encode()
    if path.suffix == ".png":
        text.add_text("Copyright", COPYRIGHT)
        text.add_itxt("XML:com.adobe.xmp", XMP, zip=True)
    else:
        exif[COPYRIGHT_TAG] = COPYRIGHT
    if path.suffix == ".tif":
        exif[XMP_TAG] = XMP
    if path.stem == "two":
        options.update(save_all=True, append_images=[Image.fromarray(normal_map(32, seed=2))])
    # Pillow's TIFF writer reads a nested directory only from stored data.
    Image.fromarray(normal_map(32)).save(path, exif=exif.tobytes(), **options)


@pytest.mark.parametrize("name", SOURCES)
@pytest.mark.parametrize("tool", TOOLS)
def test_each_thing_in_a_file_is_kept_refused_or_named(tool: str, name: str, tmp_path: Path) -> None:
    source = tmp_path / name
    write_source(source)
    assert all(THINGS[thing][2](source) for thing in SOURCES[name])
    # A colour profile describes values, which these tools replace.
    things = [thing for thing in SOURCES[name] if thing != "profile" or tool in ("convert", "seamless", "blend")]

    def run(output: Path, **more: Any) -> Any:
        if tool == "pack":
            return tangentry.pack(output, red=f"{source}:green", green=f"{source}:red", **more)
        return getattr(tangentry, tool)(source, output=output, **TOOLS[tool], **more)

    for extension in FORMATS:
        output = tmp_path / f"out.{extension}"
        warnings = run(output)["warnings"]
        named = " ".join(lost for it in warnings if it["code"] == "not-carried-over" for lost in it["what"])
        for thing in things:
            called, holders, is_in = THINGS[thing]
            assert is_in(output) == (extension in holders), f"{thing} in {extension}"
            assert is_in(output) != (called in named), f"{thing} in {extension}: {named}"

    before = source.read_bytes()
    if "images" in things or source.suffix == ".jpg":
        with pytest.raises(tangentry.Error, match="would lose"):
            run(source, in_place=True)
        assert source.read_bytes() == before
    else:
        run(source, in_place=True)
        assert source.read_bytes() != before
        assert all(THINGS[thing][2](source) for thing in things)


def read_ktx2(data: bytes) -> Any:
    """Return the first level of an RGBA8 file, as the specification lays it out."""
    vulkan_format, _, width, height = struct.unpack_from("<4I", data, 12)
    offset, length = struct.unpack_from("<2Q", data, 80)
    assert vulkan_format == 37
    return np.frombuffer(data, np.uint8, length, offset).reshape(height, width, 4)


@pytest.mark.parametrize("with_extras", [False, True])
@pytest.mark.parametrize("extension", FORMATS)
def test_other_readers_see_the_pixels_that_were_written(extension: str, with_extras: bool, tmp_path: Path) -> None:
    source, output = tmp_path / "one.png", tmp_path / f"out.{extension}"
    expected = normal_map(32)
    if with_extras:
        write_source(source)
    else:
        # Runs that would cross rows.
        expected[8:16] = (128, 128, 255)
        Image.fromarray(expected).save(source)
    tangentry.convert(source, output, mirror="vertical")
    expected = expected[::-1].copy()
    expected[..., 1] = 255 - expected[..., 1]

    if extension == "ktx2":
        seen = read_ktx2(output.read_bytes())
    elif extension == "exr":
        with OpenEXR.File(str(output)) as file:
            seen = file.channels()["RGB"].pixels * 255
    elif extension == "hdr":
        seen = np.asarray(cv2.imread(str(output), cv2.IMREAD_UNCHANGED))[..., ::-1] * 255
    else:
        seen = np.asarray(Image.open(output))
    tolerance = {"jpg": 12, "hdr": 2.5}.get(extension, 1e-3)
    assert np.abs(seen[..., :3].astype(float) - expected).max() <= tolerance
