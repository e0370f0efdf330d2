"""The map tools, file to file, beside OpenCV and the ISPC Texture Compressor, at three sizes."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from bench.harness import CORPUS, SCRATCH, Command, Row, inputs, peer, race, run, tangentry
from bench.render import read_image

TEXTURE_JOBS = ("bc5", "bc7")
# What is taken of each real map.
TILE_SIDE = 512


def jobs(folder: Path, side: int) -> Iterator[tuple[str, str, Path, Command]]:
    """Yield each job's name, the peer's name for it, its input and our arguments."""
    normals, heights = folder / "normal.png", folder / "height16.png"
    yield "Flip green", "flip", normals, ["convert", "--from", "opengl", "--to", "directx"]
    yield "16-bit height to normal", "from-height", heights, ["from-height", "--width", str(side), "--depth", "200"]
    yield "BC5 with mips", "bc5", normals, ["convert", "--format", "bc5", "--mips"]


def result(who: str, job: str) -> Path:
    """Return where a job's output goes."""
    return SCRATCH / f"{who}.{'dds' if job in TEXTURE_JOBS else 'png'}"


def rms_degrees(texture: Path, source: Path, job: str) -> float:
    """Return the RMS angle between a normal map and the top level of its texture, as Pillow decodes it."""
    stored, wanted = (np.asarray(Image.open(path), "f4")[..., :3] / 127.5 - 1 for path in (texture, source))
    if job == "bc5":
        stored[..., 2] = np.sqrt(np.maximum(0, 1 - stored[..., 0] ** 2 - stored[..., 1] ** 2))
    angles = np.arctan2(np.linalg.norm(np.cross(stored, wanted), axis=2), np.einsum("...i,...i", stored, wanted))
    return float(np.degrees(np.sqrt(np.mean(angles**2, dtype="f8"))))


def beside_peer(label: str, job: str, source: Path, arguments: Command) -> Row:
    """Time a job in turn with the peer, and compare the outputs."""
    ours, theirs = result("ours", job), result("theirs", job)
    own, other = race(
        [tangentry(), "map", *arguments, source, "-o", ours], peer("opencv_maps.py", job, source, theirs), rounds=3
    )
    if job in TEXTURE_JOBS:
        rival = "ISPC Texture Compressor" + (", basic" if job == "bc7" else "")
        quality = f"RMS error {rms_degrees(ours, source, job):.2f}° against {rms_degrees(theirs, source, job):.2f}°"
    else:
        rival, quality = "OpenCV", f"file {ours.stat().st_size / theirs.stat().st_size:.0%} of the peer's"
    return Row(label, own.seconds, rival, other.seconds, f"{own.memory}; {quality}")


def real_normals() -> Path | None:
    """Return a square of the middles of 16 of the corpus's normal maps, if it is there."""
    paths = sorted((CORPUS / "normal-maps").glob("*_[Nn]or*"))[-16:]
    if len(paths) < 16:
        return None
    tiles = []
    for path in paths:
        image = Image.open(path).convert("RGB")
        left, top = ((side - TILE_SIDE) // 2 for side in image.size)
        tiles.append(np.asarray(image.crop((left, top, left + TILE_SIDE, top + TILE_SIDE))))
    SCRATCH.mkdir(parents=True, exist_ok=True)
    mosaic = SCRATCH / "real-normals.png"
    Image.fromarray(np.vstack([np.hstack(tiles[row : row + 4]) for row in range(0, 16, 4)])).save(mosaic)
    return mosaic


def inputs_of_size(side: int) -> Path:
    """Return a folder of the usual inputs, cropped or tiled to another size."""
    folder = SCRATCH / f"maps-{side}"
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("normal.png", "height16.png"):
        if not (folder / name).exists():
            part = read_image(inputs() / name)
            repeats = -(-side // len(part))
            cv2.imwrite(str(folder / name), np.tile(part, (repeats, repeats, 1)[: part.ndim])[:side, :side])
    return folder


def rows() -> Iterator[Row]:
    """Time the usual size, a small one and real maps beside the peer, then the largest allowed on its own."""
    for folder, side in (inputs(), 4096), (inputs_of_size(512), 512):
        for name, job, source, arguments in jobs(folder, side):
            yield beside_peer(f"{name}, {side}²", job, source, arguments)
    if real := real_normals():
        yield beside_peer(f"BC7, 16 real normal maps, {4 * TILE_SIDE}²", "bc7", real, ["convert", "--format", "bc7"])
    for name, job, source, arguments in jobs(inputs_of_size(16384), 16384):
        own = run([tangentry(), "map", *arguments, source, "-o", result("ours", job)])
        yield Row(f"{name}, 16384²", own.seconds, notes=own.memory)
