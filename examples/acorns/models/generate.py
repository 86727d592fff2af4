#!/usr/bin/env python3
"""Writes squirrel.glb beside this file: a skinned squirrel of 24 bones, with four clips.

The result is committed, so run this only after changing it. The squirrel stands on the origin and
faces +Z. No bone is turned at rest, so a pose is a pitch and a yaw for each.
"""

import json
import math
import struct
from collections.abc import Callable
from pathlib import Path

Vector = tuple[float, ...]
# Each bone's pitch and yaw, and under "lift" how far the hips rise.
Pose = dict[str, Vector]

FUR: Vector = (0.70, 0.16, 0.03)
TAIL: Vector = (0.85, 0.28, 0.06)
CREAM: Vector = (0.92, 0.78, 0.55)
DARK: Vector = (0.015, 0.01, 0.01)
SIDES: int = 10
KEYS: int = 25


def both_sides(*bones: tuple[str, str, Vector]) -> list[tuple[str, str, Vector]]:
    """The bones of the left side, which is +X, and then those of the right."""
    return [
        (name.format(side), parent.format(side), (sign * x, y, z))
        for side, sign in (("Left", 1), ("Right", -1))
        for name, parent, (x, y, z) in bones
    ]


# Each bone, its parent and its place.
BONES: list[tuple[str, str, Vector]] = [
    ("Root", "", (0, 0, 0)),
    ("Hips", "Root", (0, 0.42, -0.2)),
    ("Spine", "Hips", (0, 0.44, 0)),
    ("Chest", "Spine", (0, 0.43, 0.18)),
    ("Neck", "Chest", (0, 0.5, 0.3)),
    ("Head", "Neck", (0, 0.6, 0.38)),
    ("Tail 1", "Hips", (0, 0.46, -0.38)),
    ("Tail 2", "Tail 1", (0, 0.62, -0.56)),
    ("Tail 3", "Tail 2", (0, 0.88, -0.58)),
    ("Tail 4", "Tail 3", (0, 1.08, -0.64)),
    *both_sides(
        ("{} Ear", "Head", (0.08, 0.72, 0.37)),
        ("{} Arm", "Chest", (0.11, 0.38, 0.2)),
        ("{} Forearm", "{} Arm", (0.12, 0.2, 0.16)),
        ("{} Hand", "{} Forearm", (0.12, 0.04, 0.21)),
        ("{} Thigh", "Hips", (0.14, 0.39, -0.22)),
        ("{} Shin", "{} Thigh", (0.16, 0.21, -0.12)),
        ("{} Foot", "{} Shin", (0.16, 0.04, -0.25)),
    ),
]
INDEX: dict[str, int] = {name: at for at, (name, _, _) in enumerate(BONES)}
PLACE: dict[str, Vector] = {name: place for name, _, place in BONES}

# Each vertex is a position, a colour, and the weight of each of its bones.
vertices: list[tuple[Vector, Vector, dict[str, float]]] = []
triangles: list[tuple[int, int, int]] = []


def plus(a: Vector, b: Vector, factor: float = 1) -> Vector:
    return tuple(x + y * factor for x, y in zip(a, b))


def cross(a: Vector, b: Vector) -> Vector:
    return tuple(a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3))


def unit(vector: Vector) -> Vector:
    return tuple(part / math.hypot(*vector) for part in vector)


def tube(top: Vector, underside: Vector, *stations: tuple[Vector, float, str]) -> None:
    """A smooth, closed tube through places, each with its radius and its bone."""
    rings = [(place, radius, {bone: 1.0}) for place, radius, bone in stations]
    for _ in range(2):
        rings = [rings[0], *(mix(*pair, share) for pair in zip(rings, rings[1:]) for share in (0.25, 0.75)), rings[-1]]
    first = len(vertices)
    for at, (place, radius, weights) in enumerate(rings):
        ahead = unit(plus(rings[min(at + 1, len(rings) - 1)][0], rings[max(at - 1, 0)][0], -1))
        up = unit(cross(ahead, (1, 0, 0)))
        for side in range(SIDES):
            cos, sin = math.cos(math.tau * side / SIDES), math.sin(math.tau * side / SIDES)
            position = plus(plus(place, cross(up, ahead), max(radius, 1e-3) * cos), up, max(radius, 1e-3) * sin)
            vertices.append((position, underside if sin < -0.7 else top, weights))
            a, b = first + at * SIDES + side, first + at * SIDES + (side + 1) % SIDES
            if at > 0:
                triangles.extend([(a - SIDES, b - SIDES, b), (a - SIDES, b, a)])


def mix(a: tuple[Vector, float, dict[str, float]], b: tuple[Vector, float, dict[str, float]], share: float) -> tuple[Vector, float, dict[str, float]]:
    weights = {bone: a[2].get(bone, 0) * (1 - share) + b[2].get(bone, 0) * share for bone in a[2] | b[2]}
    return plus(a[0], plus(b[0], a[0], -1), share), a[1] + (b[1] - a[1]) * share, weights


def on(bone: str, radius: float, offset: Vector = (0, 0, 0)) -> tuple[Vector, float, str]:
    return plus(PLACE[bone], offset), radius, bone


def bead(bone: str, radius: float, offset: Vector) -> None:
    ends = [plus(offset, (0, 0, radius), side) for side in (-1, 1)]
    tube(DARK, DARK, on(bone, 0, ends[0]), on(bone, radius * 1.5, offset), on(bone, 0, ends[1]))


def model() -> None:
    tube(FUR, CREAM, on("Hips", 0, (0, 0, -0.22)), on("Hips", 0.2, (0, 0, -0.17)), on("Hips", 0.21), on("Spine", 0.18), on("Chest", 0.16), on("Neck", 0.11), on("Head", 0.08))
    tube(FUR, CREAM, on("Head", 0, (0, 0, -0.12)), on("Head", 0.15, (0, 0, -0.09)), on("Head", 0.15, (0, 0, 0.06)), on("Head", 0.06, (0, -0.04, 0.2)), on("Head", 0, (0, -0.04, 0.22)))
    tube(TAIL, TAIL, on("Hips", 0.04, (0, 0.02, -0.1)), on("Tail 1", 0.07), on("Tail 2", 0.15), on("Tail 3", 0.2), on("Tail 4", 0.16), on("Tail 4", 0, (0, 0.02, -0.24)))
    bead("Head", 0.022, (0, -0.03, 0.21))
    for side, sign in (("Left", 1), ("Right", -1)):
        bead("Head", 0.026, (sign * 0.09, 0.045, 0.1))
        ear, arm, forearm, hand, thigh, shin, foot = (f"{side} {part}" for part in "Ear Arm Forearm Hand Thigh Shin Foot".split())
        tube(FUR, FUR, on(ear, 0.02, (0, -0.04, 0)), on(ear, 0.055, (0, 0.03, 0)), on(ear, 0, (sign * 0.02, 0.16, -0.01)))
        tube(FUR, FUR, on(arm, 0, (-sign * 0.04, 0.08, 0)), on(arm, 0.08), on(forearm, 0.04), on(hand, 0.036), on(hand, 0.04, (0, -0.01, 0.07)), on(hand, 0, (0, -0.01, 0.09)))
        tube(FUR, FUR, on(thigh, 0, (-sign * 0.05, 0.13, 0)), on(thigh, 0.15), on(shin, 0.06), on(foot, 0.04, (0, 0.01, -0.02)), on(foot, 0.045, (0, -0.005, 0.13)), on(foot, 0, (0, -0.005, 0.16)))


def tail(turn: float, lean: float, wave: float, sway: float = 0) -> Pose:
    return {f"Tail {n}": (lean * (n == 1) + wave * math.sin(turn - n), sway * math.sin(turn - n)) for n in range(1, 5)}


def legs(turn: float, stride: float, lags: Vector) -> Pose:
    """Swings each leg by its own lag, and folds it while it comes forward."""
    pose: Pose = {}
    limbs = [(side, parts) for parts in ("Arm Forearm Hand", "Thigh Shin Foot") for side in ("Left", "Right")]
    for (side, parts), lag in zip(limbs, lags):
        swing, fold = stride * math.sin(turn + lag), stride * max(-math.cos(turn + lag), 0)
        fold *= -1 if parts.startswith("Arm") else 1
        angles = (swing - fold / 2, fold * 1.3, -swing - fold * 0.6)
        pose |= {f"{side} {part}": (angle, 0) for part, angle in zip(parts.split(), angles)}
    return pose


def idle(turn: float) -> Pose:
    ears = {f"{side} Ear": (0.25 * max(math.sin(2 * turn), 0) ** 8, 0) for side in ("Left", "Right")}
    look = {"Neck": (0.04 * math.sin(2 * turn), 0.2 * math.sin(turn)), "Head": (0, 0.3 * math.sin(turn))}
    return tail(turn, 0, 0.07, 0.12) | ears | look | {"lift": (0.004 * math.sin(2 * turn),)}


def walk(turn: float) -> Pose:
    body = {"Spine": (0, 0.08 * math.sin(turn)), "Neck": (0.05 * math.sin(2 * turn), -0.08 * math.sin(turn))}
    return legs(turn, 0.45, (0, math.pi, math.pi, 0)) | tail(turn, -0.2, 0.05, 0.15) | body | {"lift": (-0.012 + 0.012 * math.cos(2 * turn),)}


def run(turn: float) -> Pose:
    arch = 0.2 * math.sin(turn)
    body = {"Hips": (-arch, 0), "Spine": (arch, 0), "Chest": (arch, 0), "Neck": (0.2 - arch, 0)}
    return legs(turn, 0.8, (0, 0.4, math.pi, math.pi + 0.4)) | tail(turn, -0.6, 0.2) | body | {"lift": (0.05 - 0.05 * math.sin(turn),)}


def leap(turn: float) -> Pose:
    stretch = math.sin(turn / 4) ** 2
    limbs = {f"{side} {part}": (angle * stretch, 0) for side in ("Left", "Right") for part, angle in (("Arm", -1.2), ("Thigh", 1.2), ("Foot", 0.8))}
    return limbs | tail(turn, -0.9 * stretch, 0.1) | {"Hips": (-0.25 * stretch, 0), "lift": (0,)}


document: dict[str, list[dict[str, object]]] = {"accessors": [], "bufferViews": []}
binary: bytearray = bytearray()


def accessor(kind: str, code: str, rows: list[Vector], **more: object) -> int:
    data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
    document["bufferViews"].append({"buffer": 0, "byteOffset": len(binary), "byteLength": len(data)})
    binary.extend(data + bytes(-len(data) % 4))
    component = {"f": 5126, "H": 5123, "B": 5121}[code]
    document["accessors"].append({"bufferView": len(document["accessors"]), "componentType": component, "count": len(rows), "type": kind, **more})
    return len(document["accessors"]) - 1


def bounded(kind: str, rows: list[Vector]) -> int:
    columns = [struct.unpack(f"{len(rows)}f", struct.pack(f"{len(rows)}f", *column)) for column in zip(*rows)]
    return accessor(kind, "f", rows, min=[min(it) for it in columns], max=[max(it) for it in columns])


def mesh() -> dict[str, object]:
    normals: list[Vector] = [(0, 0, 0)] * len(vertices)
    for corners in triangles:
        a, b, c = (vertices[at][0] for at in corners)
        for at in corners:
            normals[at] = plus(normals[at], cross(plus(b, a, -1), plus(c, a, -1)))
    shares = [[*weights.items(), *[("Root", 0.0)] * 3][:4] for _, _, weights in vertices]
    attributes = {
        "POSITION": bounded("VEC3", [position for position, _, _ in vertices]),
        "NORMAL": accessor("VEC3", "f", [unit(normal) for normal in normals]),
        "COLOR_0": accessor("VEC3", "f", [colour for _, colour, _ in vertices]),
        "JOINTS_0": accessor("VEC4", "B", [tuple(INDEX[bone] for bone, _ in four) for four in shares]),
        "WEIGHTS_0": accessor("VEC4", "f", [tuple(weight for _, weight in four) for four in shares]),
    }
    indices = accessor("SCALAR", "H", [(at,) for corners in triangles for at in corners])
    return {"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]}


def clip(name: str, seconds: float, pose_at: Callable[[float], Pose]) -> dict[str, object]:
    times = bounded("SCALAR", [(seconds * key / (KEYS - 1),) for key in range(KEYS)])
    poses = [pose_at(math.tau * key / (KEYS - 1)) for key in range(KEYS)]
    targets, samplers = [], []
    for bone in poses[0]:
        if bone == "lift":
            targets.append({"node": INDEX["Hips"], "path": "translation"})
            values = accessor("VEC3", "f", [plus(PLACE["Hips"], (0, pose[bone][0], 0)) for pose in poses])
        else:
            targets.append({"node": INDEX[bone], "path": "rotation"})
            values = accessor("VEC4", "f", [rotation(*pose[bone]) for pose in poses])
        samplers.append({"input": times, "output": values})
    return {"name": name, "samplers": samplers, "channels": [{"sampler": at, "target": it} for at, it in enumerate(targets)]}


def rotation(pitch: float, yaw: float) -> Vector:
    (sp, cp), (sy, cy) = ((math.sin(angle / 2), math.cos(angle / 2)) for angle in (pitch, yaw))
    return cy * sp, sy * cp, -sy * sp, cy * cp


def node(name: str, parent: str, place: Vector) -> dict[str, object]:
    children = [INDEX[child] for child, above, _ in BONES if above == name]
    return {"name": name, "translation": plus(place, PLACE.get(parent, (0, 0, 0)), -1)} | ({"children": children} if children else {})


def main() -> None:
    model()
    unbinds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1) for _, _, (x, y, z) in BONES]
    parts = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [len(BONES)]}],
        "nodes": [*(node(*bone) for bone in BONES), {"name": "Armature", "children": [0, len(BONES) + 1]}, {"name": "Body", "mesh": 0, "skin": 0}],
        "meshes": [mesh()],
        "materials": [{"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.8}}],
        "skins": [{"joints": list(range(len(BONES))), "inverseBindMatrices": accessor("MAT4", "f", unbinds)}],
        "animations": [clip("Idle", 4, idle), clip("Walk", 0.7, walk), clip("Run", 0.45, run), clip("Leap", 0.35, leap)],
    }
    text = json.dumps(parts | document | {"buffers": [{"byteLength": len(binary)}]}, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    Path(__file__).with_name("squirrel.glb").write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


if __name__ == "__main__":
    main()
