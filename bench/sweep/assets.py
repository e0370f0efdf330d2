"""The sweep's inputs, made from a seed: a model of many parts in every format, its maps, and a folder of assets."""

import json
import math
import shutil
import struct
import zlib
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from bench.harness import SCRATCH, output, tangentry

MATERIALS = 5


class Scale(NamedTuple):
    """The size of each kind of input. A part has `2 * cells**2` triangles, and a folder five assets a frame."""

    parts: int
    cells: int
    pixels: tuple[int, int]
    frames: int


SCALES = {
    "tiny": Scale(1, 10, (61, 47), 2),
    "usual": Scale(40, 39, (1500, 1100), 12),
    "ten times": Scale(400, 39, (4743, 3479), 120),
}


class Part(NamedTuple):
    """Rows of a position, a normal and a UV, and three indices for each triangle."""

    vertices: NDArray[np.float32]
    triangles: NDArray[np.uint32]


def rings(count: int, cells: int) -> list[Part]:
    """Return rippled rings on a grid, each with its own square of one UV atlas."""
    random, across = np.random.default_rng(5), math.isqrt(count - 1) + 1
    u, v = np.mgrid[0 : 1 : (cells + 1) * 1j, 0 : 1 : (cells + 1) * 1j].reshape(2, -1, 1)
    spoke = np.hstack([np.cos(math.tau * u), np.sin(math.tau * u), 0 * u])
    normals = spoke * np.cos(math.tau * v) + np.sin(math.tau * v) * [0, 0, 1]
    first = np.arange((cells + 1) ** 2).reshape(cells + 1, -1)[:-1, :-1].reshape(-1, 1)
    triangles = (first + np.array([0, cells + 1, cells + 2, 0, cells + 2, 1])).reshape(-1, 3).astype(np.uint32)

    def ring(place: tuple[int, int]) -> Part:
        girth = random.uniform(0.25, 0.4) + 0.02 * np.sin(math.tau * (random.integers(3, 9) * u + 2 * v))
        positions = spoke + girth * normals + np.array([*place, 0]) * 3
        uvs = (np.hstack([u, 1 - v]) * 0.9 + 0.05 + place) / across
        return Part(np.hstack([positions, normals, uvs]).astype(np.float32), triangles)

    return [ring(divmod(index, across)) for index in range(count)]


def write_gltf(path: Path, parts: list[Part]) -> None:
    """Write a node for each part. All have the same triangles, and a normal map whose green is upside down."""
    vertices, indices = np.stack([part.vertices for part in parts]), parts[0].triangles
    path.with_suffix(".bin").write_bytes(vertices.tobytes() + indices.tobytes())
    accessors: list[Any] = [{"bufferView": 1, "componentType": 5125, "count": indices.size, "type": "SCALAR"}]
    meshes = []
    for index, rows in enumerate(vertices):
        attributes = {}
        for name, start, values in ("POSITION", 0, 3), ("NORMAL", 3, 3), ("TEXCOORD_0", 6, 2):
            column, attributes[name] = rows[:, start : start + values], len(accessors)
            accessors.append(
                {"bufferView": 0, "byteOffset": index * rows.nbytes + 4 * start, "componentType": 5126}
                | {"count": len(rows), "type": f"VEC{values}", "min": column.min(0), "max": column.max(0)}
            )
        meshes.append({"primitives": [{"attributes": attributes, "indices": 0, "material": index % MATERIALS}]})
    material = {"normalTexture": {"index": 0}, "pbrMetallicRoughness": {"baseColorTexture": {"index": 1}}}
    document = {
        "asset": {"version": "2.0"},
        "nodes": [{"name": f"ring {index}", "mesh": index} for index in range(len(parts))],
        "meshes": meshes,
        "accessors": accessors,
        "bufferViews": [
            {"buffer": 0, "byteLength": vertices.nbytes, "byteStride": 32},
            {"buffer": 0, "byteLength": indices.nbytes, "byteOffset": vertices.nbytes},
        ],
        "buffers": [{"uri": f"{path.stem}.bin", "byteLength": vertices.nbytes + indices.nbytes}],
        "materials": [{"name": f"paint {index}", **material} for index in range(MATERIALS)],
        "textures": [{"source": 0}, {"source": 1}],
        "images": [{"uri": "flipped.png"}, {"uri": "color.jpg"}],
    }
    path.write_text(json.dumps(document, default=np.ndarray.tolist))


def write_scans(folder: Path, parts: list[Part]) -> None:
    """Write the parts as one mesh without normals: a binary PLY and a binary STL."""
    points = np.concatenate([part.vertices[:, :3] for part in parts])
    faces = np.zeros(len(parts) * len(parts[0].triangles), [("count", "u1"), ("index", "<u4", 3)])
    faces["count"] = 3
    faces["index"] = np.concatenate([part.triangles + index * len(part.vertices) for index, part in enumerate(parts)])
    header = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n"
    )
    (folder / "model.ply").write_bytes(header.encode() + points.tobytes() + faces.tobytes())
    facets = np.zeros(len(faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = points[faces["index"]]
    (folder / "model.stl").write_bytes(bytes(80) + struct.pack("<I", len(facets)) + facets.tobytes())


def fbx_node(start: int, name: str, values: list[Any], *children: Any) -> bytes:
    """Return a node of a binary FBX that begins at `start`. Each child is a tuple of these arguments."""

    def encoded(value: bytes | int | NDArray[Any]) -> bytes:
        if isinstance(value, bytes):
            return b"S" + struct.pack("<I", len(value)) + value
        if isinstance(value, int):
            return b"L" + struct.pack("<q", value)
        packed, kind = zlib.compress(value.tobytes(), 1), str(value.dtype.char)
        return kind.encode() + struct.pack("<III", value.size, 1, len(packed)) + packed

    properties = b"".join(map(encoded, values))
    body = bytearray(name.encode() + properties)
    for child in children:
        body += fbx_node(start + 13 + len(body), *child)
    body += bytes(13 * bool(children))
    return struct.pack("<IIIB", start + 13 + len(body), len(values), len(properties), len(name)) + body


def write_fbx(path: Path, parts: list[Part]) -> None:
    """Write a model for each part, with normals and UVs for each corner as exporters do."""
    objects: list[Any] = []
    links: list[Any] = []
    for index, (vertices, triangles) in enumerate(parts):
        model, mesh, corners = 2 * index + 1, 2 * index + 2, vertices[triangles].astype("d")
        layout = ("MappingInformationType", [b"ByPolygonVertex"]), ("ReferenceInformationType", [b"Direct"])
        arrays = [
            ("Vertices", [vertices[:, :3].astype("d")]),
            ("PolygonVertexIndex", [(triangles.astype("i") ^ np.array([0, 0, -1], "i"))]),
            ("LayerElementNormal", [0], *layout, ("Normals", [corners[..., 3:6]])),
            ("LayerElementUV", [0], *layout, ("UV", [corners[..., 6:]])),
        ]
        objects += [
            ("Model", [model, b"ring\0\1Model", b"Mesh"]),
            ("Geometry", [mesh, b"\0\1Geometry", b"Mesh"], *arrays),
        ]
        links += [("C", [b"OO", model, 0]), ("C", [b"OO", mesh, model])]
    file = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", 7400)
    for name, children in ("Objects", objects), ("Connections", links):
        file += fbx_node(len(file), name, [], *children)
    path.write_bytes(file + bytes(13))


def write_maps(folder: Path, pixels: tuple[int, int]) -> None:
    """Write rough heights, a colour texture, and their normals with green each way."""
    random = np.random.default_rng(6)
    coarse = (random.random((pixels[1] // step + 2, pixels[0] // step + 2), np.float32) * step for step in (4, 16, 64))
    heights = np.sum([cv2.resize(octave, pixels, interpolation=cv2.INTER_CUBIC) for octave in coarse], axis=0) / 110
    cv2.imwrite(str(folder / "height.png"), ((heights + 0.1).clip(0, 1) * 65535).astype(np.uint16))
    cv2.imwrite(str(folder / "color.jpg"), (heights[..., None] * [120, 180, 240]).clip(0, 255).astype(np.uint8))
    for name, green in ("normal.png", "opengl"), ("flipped.png", "directx"):
        flags = ["--to", green, "--width", str(pixels[0]), "--depth", "40", "--bits", "8", "--quiet"]
        output([tangentry(), "map", "from-height", folder / "height.png", "-o", folder / name, *flags])


def made(name: str) -> Path:
    """Return the folder of one scale's inputs, which are made once."""
    folder, scale = SCRATCH / "sweep" / name, SCALES[name]
    if (folder / "scene.toml").exists():
        return folder
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "assets").mkdir(parents=True)
    parts = rings(scale.parts, scale.cells)
    write_maps(folder, scale.pixels)
    write_gltf(folder / "model.gltf", parts)
    write_gltf(folder / "low.gltf", rings(scale.parts, scale.cells // 3))
    write_gltf(folder / "crowd.gltf", rings(scale.parts * 50, 3))
    write_scans(folder, parts)
    write_fbx(folder / "model.fbx", parts)
    for converted in "model.glb", "model.obj":
        output([tangentry(), "tangents", folder / "model.gltf", "-o", folder / converted, "--quiet"])
    asset = folder / "model.glb" if name == "tiny" else made("tiny") / "model.glb"
    for index in range(scale.frames * 5):
        shutil.copy(asset, folder / f"assets/{index}.glb")
    objects = (f'[[objects]]\nshape = "cube"\nposition = [{index}, 0, 0]\n' for index in range(scale.parts * 10))
    (folder / "scene.toml").write_text("version = 1\n" + "".join(objects))
    return folder
