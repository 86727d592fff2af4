"""The ground: a glade on a plateau, a gate at z = 0, and a valley with a river and a knoll."""

import math

from geometry import Mesh, Vector, mix, noise, ramp, rgb, rising, unit
from gltf import Model

PLATEAU: float = 6
KNOLL: Vector = (5, 76)
# The x of each bridge.
BRIDGES: Vector = (-8, 13)
TRAILS: list[list[Vector]] = [
    [(0, -30), (0, 9), (-3, 17), (-8, 25), (-8, 44), (-2, 55), (5, 69)],
    [(0, 9), (6, 19), (13, 29), (13, 49), (8, 58), (5, 69)],
]


def river_z(x: float) -> float:
    return 37 + 3 * math.sin(x / 11)


def outside(x: float, z: float) -> float:
    """The metres beyond the edge of the playing field, which are negative inside it."""
    glade = math.hypot(x, z + 15) - 16
    neck = max(abs(x) - 8 - 0.55 * max(z, 0), -8 - z, z - 40)
    valley = (math.hypot(x / 34, (z - 52) / 42) - 1) * 34
    return min(glade, neck, valley) + 2.5 * (noise(x / 7, z / 7) - 0.5) * ramp(2, 8, abs(z))


def from_trail(x: float, z: float) -> float:
    def from_leg(a: Vector, b: Vector) -> float:
        along = ((x - a[0]) * (b[0] - a[0]) + (z - a[1]) * (b[1] - a[1])) / math.dist(a, b) ** 2
        return math.dist((x, z), mix(a, b, along))

    return min(from_leg(*leg) for trail in TRAILS for leg in zip(trail, trail[1:]))


def height(x: float, z: float) -> float:
    """The river's surface is at -0.5, and its banks at 0."""
    shore, beyond = abs(z - river_z(x)), outside(x, z)
    ground = PLATEAU * ramp(33, 3, z) + 3 * ramp(44, 75, z) + 4.5 * ramp(26, 7, math.dist((x, z), KNOLL))
    ground += 1.2 * (noise(x / 9, z / 9) - 0.5) * ramp(7, 14, shore) * ramp(4, 16, z)
    ground -= 1.2 * ramp(5, 2, shore)
    cliff = 4.5 * ramp(0, 2.8, beyond) + 14 * ramp(3, 70, beyond) * noise(x / 35 + 7, z / 35)
    return ground + cliff


def normal(x: float, z: float) -> Vector:
    return unit((height(x - 0.7, z) - height(x + 0.7, z), 1.4, height(x, z - 0.7) - height(x, z + 0.7)))


def colour(point: Vector) -> Vector:
    x, y, z = point
    grass = mix(rgb(0x467C3C), rgb(0x9CA842), 1.4 * noise(x / 8 + 3, z / 8) - 0.3 + 0.3 * noise(x / 2, z / 2))
    grass = mix(grass, rgb(0xC8843A), 0.7 * ramp(0.55, 0.85, noise(x / 6 + 40, z / 6)) * ramp(-12, -2, outside(x, z)))
    grass = mix(grass, rgb(0xD8962C), 0.8 * ramp(17, 6, math.dist((x, z), KNOLL)))
    ground = mix(grass, rgb(0xC8A070), max(ramp(2.4, 1.1, from_trail(x, z) + noise(x / 2, z / 2) - 0.5), ramp(0, -0.4, y) * ramp(7, 5, abs(z - river_z(x)))))
    return mix(ground, mix(rgb(0x6E6078), rgb(0xA8928C), noise(x / 3, y + z / 3)), ramp(0.85, 0.65, normal(x, z)[1]))


def grid_lines(low: float, high: float) -> list[float]:
    """Lines 1.5 m apart over the playing field, and ever wider apart beyond it."""
    margin = [3, 7, 13, 21, 32, 47, 68, 100]
    return [low - it for it in reversed(margin)] + [low + 1.5 * step for step in range(round((high - low) / 1.5) + 1)] + [high + it for it in margin]


def part_at(x: float, z: float) -> str:
    if outside(x, z) > 3.5:
        return "Hills"
    return "Glade" if z < 6 else "Riverbed" if abs(z - river_z(x)) < 4 else "Valley"


def ground() -> Model:
    """One mesh for each part, so that the parts can be separate bodies."""
    parts: dict[str, list[tuple[Vector, ...]]] = {name: [] for name in ("Glade", "Valley", "Riverbed", "Hills")}
    xs, zs = grid_lines(-39, 39), grid_lines(-36, 99)
    for west, east in zip(xs, xs[1:]):
        for south, north in zip(zs, zs[1:]):
            a, b, c, d = (west, south), (west, north), (east, north), (east, south)
            parts[part_at((west + east) / 2, (south + north) / 2)] += [(a, b, c), (a, c, d)]
    model = Model()
    for name, triangles in parts.items():
        index = {corner: at for at, corner in enumerate(dict.fromkeys(corner for triangle in triangles for corner in triangle))}
        mesh = Mesh()
        mesh.add([(x, height(x, z), z) for x, z in index], [tuple(map(index.get, it)) for it in triangles], colour, [normal(*it) for it in index])
        model.mesh(name, mesh)
    return model


def mountains() -> Mesh:
    mesh = Mesh()
    for peak in range(30):
        angle, distance = math.tau * peak / 30, 270 + 90 * (peak % 2)
        x, z, top = distance * math.sin(angle), 30 + distance * math.cos(angle), distance * (0.13 + 0.17 * noise(peak * 1.3, 5))
        slopes = [((x, -10, z), 105), ((x + 6, top * 0.45, z), 48), ((x - 3, top * 0.78, z), 17), ((x, top, z), 0)]
        mesh.tube(rising(rgb(0x24407C), rgb(0x8C88C8), 20, 100), 7, *slopes, lumps=0.3)
    return mesh.faceted()


def write() -> None:
    ground().write("land")
    Model().mesh("Mountains", mountains()).write("mountains")
