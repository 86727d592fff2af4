#!/usr/bin/env python3
"""Writes the game's meshes and its second level, forest.nut, into ../Resources.

The results are committed, so run this only after changing it.
"""

import json
import math
import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

RESOURCES: Path = Path(__file__).resolve().parent.parent / "Resources"
Point = tuple[float, ...]
Faces = list[list[Point]]
Nut = dict[str, Any]
dice: random.Random = random.Random(1)


def write_mesh(name: str, faces: Faces) -> None:
    """Writes flat-shaded faces. Each is a list of corners, anticlockwise from outside."""
    points, normals, lines = {}, {}, []

    def number(table: dict[str, int], vector: Sequence[float]) -> int:
        return table.setdefault(" ".join(f"{round(x, 3) + 0:g}" for x in vector), len(table) + 1)

    for face in faces:
        u, v = ([q - p for p, q in zip(face[0], corner)] for corner in face[1:3])
        normal = [u[i - 2] * v[i - 1] - u[i - 1] * v[i - 2] for i in range(3)]
        n = number(normals, [x / math.hypot(*normal) for x in normal])
        lines.append("f " + " ".join(f"{number(points, corner)}//{n}" for corner in face))
    lines = [f"v {p}" for p in points] + [f"vn {n}" for n in normals] + lines
    (RESOURCES / f"{name}.obj").write_text("\n".join(["# Made by tools/generate.py", *lines, ""]))


def lathe(profile: list[Point], sides: int, rough: float = 0.0) -> Faces:
    """Spins (radius, height) pairs, from the bottom up, about Y."""
    rings = []
    for radius, y in profile:
        ring = []
        for side in range(sides):
            angle, r = math.tau * side / sides, radius * dice.uniform(1 - rough, 1 + rough)
            ring.append((r * math.sin(angle), y, r * math.cos(angle)))
        rings.append(ring)
    faces = []
    for low, high in zip(rings, rings[1:]):
        for i in range(sides):
            faces += [[low[i - 1], low[i], high[i]], [low[i - 1], high[i], high[i - 1]]]
    return [face for face in faces if len(set(face)) == 3]


def moved(faces: Faces, move: Callable[[float, float, float], Point]) -> Faces:
    return [[move(*corner) for corner in face] for face in faces]


def ball(radius: float, sides: int = 8, bands: int = 5, rough: float = 0.0) -> Faces:
    angles = [math.pi * band / bands for band in range(bands + 1)]
    return lathe([(round(radius * math.sin(a), 6), -radius * math.cos(a)) for a in angles], sides, rough)


def spiked(faces: Faces, reach: float) -> Faces:
    """Raises a spike on every face but those at the front, where the eyes go."""
    result = []
    for face in faces:
        centre = [sum(axis) / 3 for axis in zip(*face)]
        if centre[2] > 0.33:
            result.append(face)
        else:
            tip = tuple(x * reach / math.hypot(*centre) for x in centre)
            result += [[face[i - 1], face[i], tip] for i in range(3)]
    return result


def pair(radius: float, y: float, z: float) -> Faces:
    return [f for dx in (-0.16, 0.16) for f in moved(ball(radius), lambda a, b, c: (a + dx, b + y, c + z))]


def write_meshes() -> None:
    acorn = [(0, -0.17), (0.02, -0.12), (0.1, -0.09), (0.11, -0.02), (0.085, -0.02), (0.08, 0.06), (0, 0.14)]
    write_mesh("bullet", moved(lathe(acorn, 8), lambda x, y, z: (x, -z, y)))
    write_mesh("burr", spiked(ball(0.48), 0.75))
    write_mesh("eyes", pair(0.15, 0.08, 0.42))
    write_mesh("pupils", pair(0.07, 0.07, 0.53))
    write_mesh("trunk", lathe([(0.45, 0), (0.28, 0.4), (0.2, 2.4)], 6))
    write_mesh("pine", lathe([(0, 1.6), (1.7, 1.5), (0.7, 3.1), (1.3, 3), (0.45, 4.4), (0.9, 4.3), (0, 6.2)], 7))
    write_mesh("oak", moved(ball(1.9, 7, 4, 0.15), lambda x, y, z: (x, y * 0.85 + 3.6, z)))
    write_mesh("rock", ball(0.6, 6, 4, 0.2))
    write_mesh("toadstool", lathe([(0.07, 0), (0.05, 0.25), (0.27, 0.22), (0.19, 0.37), (0, 0.44)], 7))
    blade = lathe([(0.05, 0), (0, 0.45)], 3)
    leans = [(0.5, 0.1), (-0.3, 0.4), (-0.2, -0.5), (0, 0)]
    write_mesh("tuft", [f for a, b in leans for f in moved(blade, lambda x, y, z: (x + a * y, y, z + b * y))])
    squares = [(x, z) for x in range(-15, 15, 3) for z in range(-15, 15, 3) if (x + z) % 2]
    write_mesh("tiles", [[(x, 0, z), (x, 0, z + 3), (x + 3, 0, z + 3), (x + 3, 0, z)] for x, z in squares])
    peaks = []
    for peak in range(26):
        angle, height = math.tau * peak / 26, dice.uniform(95, 150)
        cone = lathe([(120, 0), (50, height * 0.6), (0, height)], 6, 0.25)
        peaks += moved(cone, lambda x, y, z: (x + 380 * math.sin(angle), y - 80, z + 380 * math.cos(angle)))
    write_mesh("mountains", peaks)


def mesh(name: str, shape: str, material: str, **more: Any) -> Nut:
    return {"type": "MeshNut", "name": name, "mesh": f"Resources/{shape}.obj", "material": f"Resources/{material}.mat", **more}


def block(name: str, material: str, position: list[float], scale: list[float]) -> Nut:
    look = {"type": "MeshNut", "name": "Mesh", "mesh": "builtin:cube", "material": f"Resources/{material}.mat"}
    return solid(name, "block", [look], position=position, scale=scale)


def solid(name: str, shape: str, children: list[Nut], **more: Any) -> Nut:
    body = {"collisionShape": f"Resources/{shape}.shape", "static": True, "scaleShape": True}
    return {"type": "PhysicsNut", "name": name, **body, **more, "children": children}


def somewhere(off_path: float, smallest: float, largest: float) -> Nut:
    """A place and a size on the forest's floor, at least `off_path` metres from the path."""
    x = dice.choice([-1, 1]) * (off_path + (38 - off_path) * dice.random() ** 1.3)
    size = round(dice.uniform(smallest, largest), 1)
    return {"position": [round(x, 1), 0, round(dice.uniform(3, 88), 1)], "scale": [size] * 3}


def tree() -> Nut:
    crown = dice.choice([("pine", "pine"), ("pine", "pine"), ("oak", "amber"), ("oak", "rust")])
    parts = [mesh("Trunk", "trunk", "wood"), mesh("Crown", *crown)]
    return solid("Tree", "trunk", parts, **somewhere(4, 0.9, 1.6))


def nest(z: float) -> Nut:
    hatching = {"scene": "Resources/burr.nut", "brood": 2, "interval": 8}
    return {"type": "Nest", "name": "Nest", "position": [dice.choice([-2, 2]), 0, z], **hatching}


def write_forest() -> None:
    nuts = [
        block("Ground", "grass", [0, -1, 45], [80, 2, 90]),
        block("Path", "sand", [0, -0.48, 45], [4, 1, 90.1]),
        mesh("Golden Acorn", "bullet", "bullet", position=[0, 4, 86], eulerAngles=[-1.3, 0, 0], scale=[22] * 3)
        | {"type": "Prize", "reach": 4.5, "sound": "win"},
        *(nest(z) for z in range(20, 90, 12)),
        *(tree() for _ in range(380)),
        *(solid("Rock", "ball", [mesh("Mesh", "rock", "stone")], **somewhere(3.5, 0.7, 2.2)) for _ in range(70)),
        *(mesh("Toadstool", "toadstool", "red", **somewhere(2.3, 0.7, 1.8)) for _ in range(200)),
        *(mesh("Tuft", "tuft", "pine", **somewhere(2.1, 0.7, 1.5)) for _ in range(1200)),
    ]
    lines = ",\n".join(json.dumps(nut, separators=(",", ":")) for nut in nuts)
    head = '{"type":"WorldNut","name":"Forest","position":[0,0,23],"children":['
    (RESOURCES / "forest.nut").write_text(f"{head}\n{lines}\n]}}\n")


write_meshes()
write_forest()
