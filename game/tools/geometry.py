"""Vectors, colours and smooth meshes with vertex colours, in the engine's axes."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

Vector = tuple[float, ...]
# A colour, or a function from a position to one.
Paint = Vector | Callable[[Vector], Vector]


def plus(a: Vector, b: Vector, factor: float = 1) -> Vector:
    return tuple(x + y * factor for x, y in zip(a, b))


def cross(a: Vector, b: Vector) -> Vector:
    return tuple(a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3))


def unit(vector: Vector) -> Vector:
    length = math.hypot(*vector)
    return tuple(part / length for part in vector) if length else (0, 1, 0)


def mix(a: Vector, b: Vector, share: float) -> Vector:
    return plus(a, plus(b, a, -1), min(max(share, 0), 1))


def ramp(start: float, end: float, value: float) -> float:
    """Rises smoothly from 0 at `start` to 1 at `end`."""
    share = min(max((value - start) / (end - start), 0), 1)
    return share * share * (3 - 2 * share)


def rgb(code: int) -> Vector:
    return tuple((code >> shift & 255) / 255 for shift in (16, 8, 0))


def noise(x: float, y: float) -> float:
    """Smooth value noise from 0 to 1, with features about 1 apart."""

    def corner(i: int, j: int) -> float:
        bits = (i * 0x9E3779B1 ^ j * 0x85EBCA77) * 0x2C1B3C6D & 0xFFFFFFFF
        return ((bits ^ bits >> 15) * 0x297A2D39 & 0xFFFFFFFF) / 2**32

    i, j = math.floor(x), math.floor(y)
    u, v = ramp(0, 1, x - i), ramp(0, 1, y - j)
    near, far = (corner(i, row) * (1 - u) + corner(i + 1, row) * u for row in (j, j + 1))
    return near * (1 - v) + far * v


@dataclass
class Mesh:
    positions: list[Vector] = field(default_factory=list)
    normals: list[Vector] = field(default_factory=list)
    colours: list[Vector] = field(default_factory=list)
    bones: list[int] = field(default_factory=list)
    triangles: list[tuple[int, ...]] = field(default_factory=list)
    # The bone that new vertices follow, in a skinned mesh.
    bone: int = 0

    def add(self, points: Sequence[Vector], triangles: Sequence[tuple[int, ...]], paint: Paint, normals: Sequence[Vector] = ()) -> None:
        """Adds a surface. With no normals given, it is shaded smoothly."""
        sums: list[Vector] = [(0, 0, 0)] * len(points)
        for corners in triangles:
            a, b, c = (points[at] for at in corners)
            for at in corners:
                sums[at] = plus(sums[at], cross(plus(b, a, -1), plus(c, a, -1)))
        self.triangles += [tuple(len(self.positions) + at for at in corners) for corners in triangles]
        self.positions += points
        self.normals += map(unit, normals or sums)
        self.colours += [paint(point) if callable(paint) else paint for point in points]
        self.bones += [self.bone] * len(points)

    def tube(self, paint: Paint, sides: int, *stations: tuple[Vector, float], lumps: float = 0) -> None:
        """A tube through places, each with its radius. A radius of 0 closes an end."""
        points: list[Vector] = []
        rings = []
        for at, (place, radius) in enumerate(stations):
            ahead = unit(plus(stations[min(at + 1, len(stations) - 1)][0], stations[max(at - 1, 0)][0], -1))
            u = unit(cross(ahead, (0.013, 0.021, 1)))
            v = cross(ahead, u)
            count = sides if radius else 1
            rings.append([len(points) + side % count for side in range(sides)])
            for side in range(count):
                angle = math.tau * side / sides
                reach = radius * (1 + lumps * (2 * noise(side * 1.7 + place[0] * 9, at * 1.7 + place[2] * 9) - 1))
                points.append(plus(plus(place, u, reach * math.cos(angle)), v, reach * math.sin(angle)))
        quads = [(low[i - 1], low[i], high[i], high[i - 1]) for low, high in zip(rings, rings[1:]) for i in range(sides)]
        halves = [half for a, b, c, d in quads for half in ((a, b, c), (a, c, d))]
        self.add(points, [half for half in halves if len(set(half)) == 3], paint)

    def ball(self, paint: Paint, centre: Vector, radius: float, sides: int = 8, bands: int = 5, squash: float = 1, lumps: float = 0) -> None:
        angles = [math.pi * band / bands for band in range(bands + 1)]
        stations = [(plus(centre, (0, -radius * squash * math.cos(it), 0)), round(radius * math.sin(it), 6)) for it in angles]
        self.tube(paint, sides, *stations, lumps=lumps)

    def block(self, paint: Paint, centre: Vector, size: Vector, bevel: float = 0.05) -> None:
        """A box with bevelled edges, which catch the light."""
        signs = [(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)]
        corners = [(sign, axis) for sign in signs for axis in range(3)]
        points = [tuple(centre[i] + sign[i] * (size[i] / 2 - bevel * (i != axis)) for i in range(3)) for sign, axis in corners]
        normals = [tuple(sign[i] * (i == axis) for i in range(3)) for sign, axis in corners]
        faces = [[3 * at, 3 * at + 1, 3 * at + 2] for at in range(8)]
        for axis in range(3):
            for side in (-1, 1):
                a, b, c, d = (3 * at + axis for at, sign in enumerate(signs) if sign[axis] == side)
                faces += [[a, b, d], [a, d, c]]
            for low in (at for at, sign in enumerate(signs) if sign[axis] < 0):
                a, b, c, d = (3 * at + (axis + turn) % 3 for at in (low, low + (4 >> axis)) for turn in (1, 2))
                faces += [[a, b, d], [a, d, c]]

        def outward(face: list[int]) -> tuple[int, ...]:
            a, b, c = (points[at] for at in face)
            facing = sum(p * q for p, q in zip(cross(plus(b, a, -1), plus(c, a, -1)), plus(a, centre, -1)))
            return tuple(face if facing > 0 else reversed(face))

        self.add(points, list(map(outward, faces)), paint, normals)

    def faceted(self) -> "Mesh":
        """A copy in which each triangle is flat."""
        copy = Mesh()
        for corners in self.triangles:
            colours = {self.positions[at]: self.colours[at] for at in corners}
            copy.add([self.positions[at] for at in corners], [(0, 1, 2)], colours.__getitem__)
        return copy


def rising(low: Vector, high: Vector, bottom: float, top: float) -> Paint:
    """A gradient between two heights."""
    return lambda point: mix(low, high, (point[1] - bottom) / (top - bottom))
