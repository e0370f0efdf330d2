"""opencv_maps.py flip|from-height|bc5|bc7 IN OUT: the fastest map tools found, file to file.

The whole process is timed, so a job imports only what it uses.
"""

import struct
import sys

import cv2
import numpy as np
from cv2.typing import MatLike

# The height of white, in texels.
DEPTH = 200
# What the Sobel kernel gives for a slope of one.
SOBEL_GAIN = 8
BLOCK_SIDE = 4


def flip(image: MatLike, out: str) -> None:
    """Invert the green of an 8-bit map."""
    green = image[..., 1]
    np.bitwise_xor(green, 255, out=green)
    cv2.imwrite(out, image)


def from_height(heights: MatLike, out: str) -> None:
    """Write the 8-bit OpenGL normal map of 16-bit heights."""
    scale = DEPTH / 65535 / SOBEL_GAIN
    x = cv2.Sobel(heights, cv2.CV_32F, 1, 0, scale=-scale)
    y = cv2.Sobel(heights, cv2.CV_32F, 0, 1, scale=scale)
    z = np.float32(127.5) / np.sqrt(x * x + y * y + 1)
    cv2.imwrite(out, cv2.merge([(channel + 128).astype("u1") for channel in (z, y * z, x * z)]))


def dds_header(side: int, levels: list[bytes], four_cc: bytes) -> bytes:
    """Return the header of a square, block-compressed texture."""
    flags = 0xA1007  # caps, height, width, pixel format, mip count, linear size
    caps = 0x401008  # complex, texture, mipmap
    surface = struct.pack("<4s7I44x", b"DDS ", 124, flags, side, side, len(levels[0]), 0, len(levels))
    pixel_format = struct.pack("<2I4s20x", 32, 4, four_cc)
    return surface + pixel_format + struct.pack("<I16x", caps)


def bc5(image: MatLike, out: str) -> None:
    """Compress a square, power-of-two map with ISPC. Its mips are box-filtered, and not renormalised."""
    import ispc_texcomp

    top_side = len(image)
    levels = []
    for level in range(top_side.bit_length()):
        side = max(top_side >> level, BLOCK_SIDE)
        image = cv2.resize(image, (side, side), interpolation=cv2.INTER_AREA)
        # The binding wants a buffer as large as RGBA, though BC5 reads two bytes a texel and writes one.
        red_green = np.ascontiguousarray(image[..., 2:0:-1]).tobytes() + bytes(side * side * 2)
        surface = ispc_texcomp.RGBASurface(red_green, side, side, side * 2)
        levels.append(ispc_texcomp.compress_blocks_bc5(surface)[: side * side])
    with open(out, "wb") as file:  # noqa: PTH123, importing pathlib would count against the peer
        file.write(dds_header(top_side, levels, b"ATI2") + b"".join(levels))


def bc7(image: MatLike, out: str) -> None:
    """Compress a square, opaque map with ISPC's `basic` profile, without mips."""
    import ispc_texcomp

    side = len(image)
    surface = ispc_texcomp.RGBASurface(cv2.cvtColor(image, cv2.COLOR_BGR2RGBA).tobytes(), side, side, side * 4)
    blocks = ispc_texcomp.compress_blocks_bc7(surface, ispc_texcomp.BC7EncSettings.from_profile("basic"))[: side * side]
    dx10 = struct.pack("<5I", 98, 3, 0, 1, 0)  # BC7_UNORM, two dimensions, no flags, one layer, no flags
    with open(out, "wb") as file:  # noqa: PTH123
        file.write(dds_header(side, [blocks], b"DX10") + dx10 + blocks)


def main(job: str, source: str, out: str) -> None:
    """Read the input and do one job."""
    image = cv2.imread(source, cv2.IMREAD_UNCHANGED)
    if image is None:
        sys.exit(f"{source} is not a readable image")
    {"flip": flip, "from-height": from_height, "bc5": bc5, "bc7": bc7}[job](image, out)


if __name__ == "__main__":
    main(*sys.argv[1:])
