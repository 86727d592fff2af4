#!/usr/bin/env python3
"""Writes the game's meshes, and the woods around its maps, into ../Resources.

The results are committed, so run this only after changing it.
"""

import json
import math
import random
from pathlib import Path

RESOURCES: Path = Path(__file__).resolve().parent.parent / "Resources"
Point = tuple[float, ...]
# Each corner is a position and a colour.
Faces = list[list[Point]]

STONE, SLATE, WOOD, EARTH = (0.8, 0.78, 0.72), (0.25, 0.26, 0.32), (0.5, 0.33, 0.2), (0.42, 0.3, 0.22)
GOLD, EMBER, ICE, WHITE = (1, 0.78, 0.25), (0.9, 0.36, 0.18), (0.55, 0.86, 1), (1, 1, 1)


def lathe(colour: Point, sides: int, *profile: Point) -> Faces:
    """Spins (radius, height) pairs, from the bottom up, about Y."""
    angles = [math.tau * side / sides for side in range(sides)]
    rings = [[(r * math.sin(a), y, r * math.cos(a), *colour) for a in angles] for r, y in profile]
    quads = [[low[i - 1], low[i], high[i], high[i - 1]] for low, high in zip(rings, rings[1:]) for i in range(sides)]
    return [list(dict.fromkeys(quad)) for quad in quads]


def tipped(faces: Faces, angle: float) -> Faces:
    """Leans what points up toward +Z."""
    cos, sin = math.cos(angle), math.sin(angle)
    return [[(x, y * cos - z * sin, y * sin + z * cos, *colour) for x, y, z, *colour in face] for face in faces]


def bug(colour: Point, sides: int, *profile: Point) -> Faces:
    return [[(x * 0.7, *rest) for x, *rest in face] for face in lathe(colour, sides, *profile)]


def write_mesh(name: str, faces: Faces) -> None:
    """With no normals in the file, it is flat-shaded."""
    corners: dict[str, int] = {}
    texts = [[" ".join(f"{round(x, 3) + 0:g}" for x in corner) for corner in face] for face in faces]
    lines = ["f " + " ".join(str(corners.setdefault(it, len(corners) + 1)) for it in face) for face in texts]
    lines = ["# Made by tools/generate.py", *(f"v {corner}" for corner in corners), *lines, ""]
    (RESOURCES / f"{name}.obj").write_text("\n".join(lines))


def write_woods(name: str, mesh: str) -> None:
    """Trees all round the field."""
    dice, lines = random.Random(name), []
    while len(lines) < 280:
        x, z, size = dice.uniform(-50, 50), dice.uniform(-27, 30), dice.uniform(0.8, 1.5)
        if abs(x) > 33 or z > 20 or z < -22:
            place = {"position": [round(x, 1), 0, round(z, 1)], "scale": [round(size, 1)] * 3}
            lines.append(json.dumps({"type": "MeshNut", "name": "Tree", "mesh": f"Resources/{mesh}.obj", **place}))
    head = '// Made by tools/generate.py\n{"type": "Nut", "name": "Woods", "children": [\n'
    (RESOURCES / f"{name}.nut").write_text(head + ",\n".join(lines) + "\n]}\n")


trunk = lathe(WOOD, 4, (0.25, 0), (0.2, 1.2))
write_mesh("pine", trunk + lathe((0.16, 0.45, 0.3), 6, (1.5, 0.8), (0.6, 2.4), (1, 2.4), (0, 4.4)))
write_mesh("maple", trunk + lathe((0.9, 0.45, 0.16), 6, (0.6, 1), (1.6, 1.9), (1.3, 3), (0, 3.7)))
write_mesh("mite", bug((0.72, 0.1, 0.14), 4, (0.34, 0.03), (0, 0.34)))
write_mesh("beetle", bug((0.36, 0.2, 0.6), 6, (0.8, 0.03), (0.7, 0.5), (0, 0.8)))
write_mesh("tower", lathe(STONE, 6, (0.95, 0), (0.65, 0.4), (0.6, 1.2), (0.85, 1.35), (0.85, 1.55), (0, 1.55)))
write_mesh("bolt", tipped(lathe(GOLD, 4, (0, -0.6), (0.45, -0.2), (0, 1.3)), math.pi / 2))
write_mesh("mortar", tipped(lathe(EMBER, 8, (0, -0.5), (0.6, -0.2), (0.5, 0.9), (0.35, 0.9)) + lathe(SLATE, 8, (0.35, 0.9), (0, 0.7)), 0.7))
write_mesh("frost", lathe(ICE, 5, (0, -0.3), (0.55, 0.4), (0, 1.5)))
write_mesh("burrow", lathe(EARTH, 9, (3.4, 0), (2.3, 1.5), (1.6, 1.5)) + lathe((0.08, 0.05, 0.05), 9, (1.6, 1.5), (0, 0.9)))
write_mesh("store", lathe(GOLD, 10, (2.4, 0), (2.9, 1.5), (2.3, 4)) + lathe(WOOD, 10, (2.5, 3.8), (2, 4.9), (0.35, 5.5), (0.3, 6.5), (0, 6.5)))
write_mesh("ring", lathe(WHITE, 48, (0.5, 0), (0.492, 0)))
write_woods("pines", "pine")
write_woods("maples", "maple")
