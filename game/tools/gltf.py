"""Writes meshes, a skeleton and clips as a binary glTF file.

The engine mirrors X as it imports a model, so everything is mirrored here on its way out.
"""

import json
import math
import struct
from collections.abc import Callable
from pathlib import Path
from typing import Any

from geometry import Mesh, Vector, plus

RESOURCES: Path = Path(__file__).resolve().parent.parent / "Resources"
KEYS: int = 17
MATTE: dict[str, Any] = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.9}}
# Each bone's name, with its parent's name and its place. The first bone is the root.
Skeleton = dict[str, tuple[str, Vector]]
# Each bone's pitch and roll, and under "lift" how far the root rises.
Pose = dict[str, Vector]


def mirrored(vector: Vector) -> Vector:
    return -vector[0], vector[1], vector[2]


def linear(colour: Vector) -> Vector:
    return tuple(part / 12.92 if part < 0.04045 else ((part + 0.055) / 1.055) ** 2.4 for part in colour)


def glowing(colour: Vector, strength: float) -> dict[str, Any]:
    return MATTE | {"emissiveFactor": linear(colour), "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": strength}}}


class Model:
    def __init__(self, skeleton: Skeleton | None = None) -> None:
        self.skeleton: Skeleton = skeleton or {}
        self.binary: bytearray = bytearray()
        self.lists: dict[str, list[Any]] = {key: [] for key in "accessors bufferViews meshes materials nodes skins animations".split()}
        for name, (parent, place) in self.skeleton.items():
            children = [at for at, (above, _) in enumerate(self.skeleton.values()) if above == name]
            offset = plus(place, self.skeleton[parent][1], -1) if parent else place
            self.append("nodes", {"name": name, "translation": mirrored(offset)} | ({"children": children} if children else {}))
        if skeleton:
            unbinds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, -y, -z, 1) for _, (x, y, z) in skeleton.values()]
            self.append("skins", {"joints": list(range(len(skeleton))), "inverseBindMatrices": self.accessor("MAT4", "f", unbinds)})

    def append(self, key: str, item: Any) -> int:
        self.lists[key].append(item)
        return len(self.lists[key]) - 1

    def accessor(self, kind: str, code: str, rows: list[Vector], **more: Any) -> int:
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        view = self.append("bufferViews", {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data)})
        self.binary += data + bytes(-len(data) % 4)
        component = {"f": 5126, "H": 5123, "B": 5121}[code]
        return self.append("accessors", {"bufferView": view, "componentType": component, "count": len(rows), "type": kind, **more})

    def bounded(self, kind: str, rows: list[Vector]) -> int:
        columns = [struct.unpack(f"{len(rows)}f", struct.pack(f"{len(rows)}f", *column)) for column in zip(*rows)]
        return self.accessor(kind, "f", rows, min=list(map(min, columns)), max=list(map(max, columns)))

    def mesh(self, name: str, mesh: Mesh, material: dict[str, Any] = MATTE) -> "Model":
        colours = [(*(round(min(part, 1) * 255) for part in linear(colour)), 255) for colour in mesh.colours]
        attributes = {
            "POSITION": self.bounded("VEC3", list(map(mirrored, mesh.positions))),
            "NORMAL": self.accessor("VEC3", "f", list(map(mirrored, mesh.normals))),
            "COLOR_0": self.accessor("VEC4", "B", colours, normalized=True),
        }
        if self.skeleton:
            attributes["JOINTS_0"] = self.accessor("VEC4", "B", [(bone, 0, 0, 0) for bone in mesh.bones])
            attributes["WEIGHTS_0"] = self.accessor("VEC4", "B", [(255, 0, 0, 0)] * len(mesh.bones), normalized=True)
        indices = self.accessor("SCALAR", "H", [(at,) for corners in mesh.triangles for at in reversed(corners)])
        materials = self.lists["materials"]
        index = materials.index(material) if material in materials else self.append("materials", material)
        number = self.append("meshes", {"primitives": [{"attributes": attributes, "indices": indices, "material": index}]})
        self.append("nodes", {"name": name, "mesh": number} | ({"skin": 0} if self.skeleton else {}))
        return self

    def clip(self, name: str, seconds: float, pose_at: Callable[[float], Pose]) -> "Model":
        """Samples a pose over one full turn, from 0 to tau."""
        times = self.bounded("SCALAR", [(seconds * key / (KEYS - 1),) for key in range(KEYS)])
        poses = [pose_at(math.tau * key / (KEYS - 1)) for key in range(KEYS)]
        samplers, channels = [], []
        for bone in poses[0]:
            if bone == "lift":
                rest = self.lists["nodes"][0]["translation"]
                target = {"node": 0, "path": "translation"}
                values = self.accessor("VEC3", "f", [plus(rest, (0, pose[bone][0], 0)) for pose in poses])
            else:
                target = {"node": list(self.skeleton).index(bone), "path": "rotation"}
                values = self.accessor("VEC4", "f", [rotation(*pose[bone]) for pose in poses])
            channels.append({"sampler": len(samplers), "target": target})
            samplers.append({"input": times, "output": values})
        self.append("animations", {"name": name, "samplers": samplers, "channels": channels})
        return self

    def write(self, name: str) -> None:
        roots = [0] * bool(self.skeleton) + list(range(len(self.skeleton), len(self.lists["nodes"])))
        extensions = sorted({key for material in self.lists["materials"] for key in material.get("extensions", {})})
        parts = {"asset": {"version": "2.0"}, "scenes": [{"nodes": roots}], "buffers": [{"byteLength": len(self.binary)}], "extensionsUsed": extensions}
        document = {key: value for key, value in (parts | self.lists).items() if value} | {"scene": 0}
        text = json.dumps(document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        (RESOURCES / "models" / f"{name}.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def rotation(pitch: float, roll: float) -> Vector:
    """A roll about Z and then a pitch about X, as a mirrored quaternion."""
    (sp, cp), (sr, cr) = ((math.sin(angle / 2), math.cos(angle / 2)) for angle in (pitch, -roll))
    return sp * cr, -sp * sr, cp * sr, cp * cr
