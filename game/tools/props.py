"""The models that do not move by themselves: plants, rocks, buildings and acorns."""

import math
import random

from geometry import Mesh, Vector, mix, plus, rgb, rising, unit
from gltf import Model, glowing

BARK: Vector = rgb(0x5C3B2E)
PLANK: Vector = rgb(0xB07A48)
IRON: Vector = rgb(0x38323E)
# The shaded underside of a crown, and its sunlit top.
CROWNS: dict[str, tuple[int, int]] = {"amber": (0xC8641C, 0xFFC53A), "rust": (0x962E24, 0xF5772B), "crimson": (0x701F38, 0xE0463A)}
dice: random.Random = random.Random(1)


def oak(shade: int, light: int, clumps: int = 5, sides: int = 7, bands: int = 4) -> Mesh:
    mesh = Mesh()
    mesh.tube(BARK, sides - 1, ((0, -0.6, 0), 0.95), ((0, 0.35, 0), 0.42), ((0.12, 1.6, 0), 0.33), ((0, 3.6, 0), 0.18), lumps=0.2)
    size = 1.35 * (5 / clumps) ** 0.3
    for clump in range(clumps):
        rise = 1 - (clump + 0.3) / clumps
        reach = 1.9 * math.sqrt(1 - rise * rise) * (clump > 0)
        centre = (reach * math.sin(clump * 2.4), 3.2 + 1.9 * rise, reach * math.cos(clump * 2.4))
        if rise < 0.4:
            mesh.tube(BARK, 4, ((0.1, 1.5, 0), 0.16), (mix((0, 1.4, 0), centre, 0.6), 0.1), (centre, 0.06))
        radius = size * dice.uniform(0.85, 1.15)
        paint = rising(rgb(shade), rgb(light), centre[1] - radius * (0.7 + rise), centre[1] + radius * 0.7)
        mesh.ball(paint, centre, radius, sides, bands, squash=0.78, lumps=0.14)
    return mesh


def pine() -> Mesh:
    mesh = Mesh()
    mesh.tube(BARK, 4, ((0, -0.6, 0), 0.35), ((0, 2, 0), 0.2))
    for tier in range(4):
        y, radius = 1.3 + 1.35 * tier, 1.9 - 0.38 * tier
        paint = rising(rgb(0x3F8A68), rgb(0x174A4C), y, y + 1.6 + tier**3 / 9)
        mesh.tube(paint, 7, ((0, y + 0.1, 0), 0), ((0, y + 0.11, 0), radius), ((0, y + 2.5, 0), 0), lumps=0.15)
    return mesh


def rock() -> Mesh:
    mesh = Mesh()
    mesh.ball(rising(rgb(0x686078), rgb(0xBDB0A8), -0.3, 1), (0, 0.25, 0), 1, 6, 4, squash=0.8, lumps=0.3)
    return mesh.faceted()


def grass(flower: int = 0) -> Mesh:
    """A patch of blades. Their normals point up, so that they are lit like the ground."""
    mesh = Mesh()
    for blade in range(16):
        angle, root = dice.uniform(0, math.tau), (dice.gauss(0, 0.4), -0.08, dice.gauss(0, 0.4))
        across = (0.06 * math.cos(angle), 0, 0.06 * math.sin(angle))
        tip = plus(root, (dice.uniform(-0.2, 0.2), dice.uniform(0.3, 0.58), dice.uniform(-0.2, 0.2)))
        paint = rising(rgb(0x527C34), rgb(0xB4BC50), 0, 0.5)
        mesh.add([plus(root, across), plus(root, across, -1), tip], [(0, 1, 2), (2, 1, 0)], paint, [(0, 1, 0)] * 3)
        if flower and blade % 4 == 0:
            mesh.ball(rgb(flower), tip, 0.07, 5, 2, squash=0.6)
    return mesh


def toadstool() -> Mesh:
    mesh = Mesh()
    mesh.tube(rgb(0xF4E4C4), 6, ((0, -0.1, 0), 0.13), ((0.02, 0.5, 0), 0.08))
    mesh.ball(rising(rgb(0xA01C28), rgb(0xF03C2C), 0.35, 0.6), (0, 0.5, 0), 0.36, 9, 4, squash=0.5)
    for spot in range(6):
        reach = 0.08 + 0.035 * spot
        mesh.ball(rgb(0xFFF4DC), (reach * math.sin(spot * 2.4), 0.68 - reach**2, reach * math.cos(spot * 2.4)), 0.05, 5, 2, squash=0.5)
    return mesh


def acorn() -> Mesh:
    mesh = Mesh()
    nut = [(-0.55, 0), (-0.47, 0.08), (-0.35, 0.24), (-0.15, 0.33), (0.15, 0.34)]
    cup = [(0.08, 0.3), (0.1, 0.39), (0.24, 0.38), (0.36, 0.24), (0.41, 0.05), (0.58, 0.04), (0.59, 0)]
    for colour, profile in ((0xFFC04A, nut), (0x9A5A28, cup)):
        mesh.tube(rgb(colour), 12, *(((0, y, 0), radius) for y, radius in profile))
    return mesh


def stone() -> Vector:
    return mix(rgb(0x968A90), rgb(0xD2BFA8), dice.random())


def wall() -> Mesh:
    """Two towers and the walls beside them, around a gateway 5 m wide."""
    mesh = Mesh()
    for side in (-1, 1):
        for course in range(7):
            mesh.block(stone(), (3.5 * side, course * 0.9 + 0.2, 0), (2 + dice.uniform(0, 0.15), 0.9, 2.2 + dice.uniform(0, 0.15)), 0.1)
        for course in range(5):
            for brick in range(5):
                x = 5 + 2 * brick + course % 2 * 0.6
                mesh.block(stone(), (x * side, course + 0.1, 0), (2, 1, dice.uniform(1.2, 1.45)), 0.1)
        roof = [((3.5 * side, y, 0), radius) for y, radius in ((6, 0), (6.01, 2.1), (7, 0.9), (9, 0))]
        mesh.tube(rising(rgb(0x1F6068), rgb(0x46A098), 6, 8.5), 8, *roof)
    mesh.block(BARK, (0, 5.5, 0), (5.4, 0.6, 0.9))
    return mesh


def door() -> Mesh:
    mesh = Mesh()
    for plank in range(5):
        mesh.block(mix(rgb(0x23707A), rgb(0x3A9A94), dice.random()), ((plank - 2) * 0.47, 0, 0), (0.49, 3.8, 0.16), 0.03)
    for y in (-1.2, 1.2):
        mesh.block(rgb(0xD8A040), (0, y, 0), (2.36, 0.22, 0.24), 0.03)
    return mesh


def crate() -> Mesh:
    mesh = Mesh()
    for plank in (-0.32, 0, 0.32):
        mesh.block(mix(PLANK, BARK, dice.random() / 3), (0, plank, 0), (0.92, 0.32, 0.92), 0.02)
    for x, z in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
        mesh.block(BARK, (0.43 * x, 0, 0.43 * z), (0.14, 1, 0.14), 0.02)
    return mesh


def bridge() -> tuple[Mesh, Mesh]:
    """An arch 14 m long, and a plain deck with walls for its collision shape."""
    mesh, deck = Mesh(), Mesh()
    arch = [(z, 1.3 * math.cos(z * math.pi / 14) - 0.15) for z in (step / 2 for step in range(-14, 15))]
    for z, y in arch:
        mesh.block(mix(PLANK, BARK, dice.random() / 2), (0, y - 0.12, z), (5 + dice.uniform(0, 0.3), 0.3, 0.5), 0.04)
    posts = arch[2::4]
    for x in (-2.4, 2.4):
        mesh.tube(rgb(0xC8402C), 5, *(((x, y + 0.9, z), 0.1) for z, y in arch[2:-2:2]))
        for z, y in posts:
            mesh.block(rgb(0xA83028), (x, y / 2 - 0.3, z), (0.26, y + 2.9, 0.26))
            mesh.ball(rgb(0xF0B848), (x, y + 1.25, z), 0.16, 6, 3)
    section = [(-2.4, 0.9), (-2.35, 0), (2.35, 0), (2.4, 0.9)]
    points = [(x, y + rail * (abs(z) < 6.5), z) for z, y in arch[::2] for x, rail in section]
    quads = [at for at in range(len(points) - 4) if at % 4 < 3]
    deck.add(points, [half for at in quads for half in ((at, at + 4, at + 5), (at, at + 5, at + 1))], PLANK)
    return mesh, deck


def lantern() -> Model:
    frame, glass = Mesh(), Mesh()
    frame.tube(IRON, 6, ((0, 0.24, 0), 0), ((0, 0.25, 0), 0.32), ((0, 0.45, 0), 0.03), ((0, 0.8, 0), 0.02))
    frame.tube(IRON, 6, ((0, -0.36, 0), 0), ((0, -0.25, 0), 0.2), ((0, -0.24, 0), 0))
    glass.tube(rgb(0xC06010), 6, ((0, -0.25, 0), 0.15), ((0, 0.25, 0), 0.23))
    return Model().mesh("Frame", frame).mesh("Glass", glass, glowing(rgb(0xFF9C28), 2.5))


def post() -> Mesh:
    mesh = Mesh()
    mesh.block(BARK, (0, 1.4, 0), (0.2, 3.6, 0.2))
    mesh.block(BARK, (0.35, 3, 0), (1.1, 0.15, 0.15))
    return mesh


def nest() -> Model:
    """A ring of thorns around a glowing seed."""
    thorns, seed = Mesh(), Mesh()
    for thorn in range(9):
        out, height = unit((math.sin(thorn * 0.7), 0, math.cos(thorn * 0.7))), dice.uniform(2.4, 4)
        stations = [(plus((0, height * rise, 0), out, reach), radius) for rise, reach, radius in ((-0.2, 1, 0.4), (0.3, 1.9, 0.27), (0.7, 1.7, 0.15), (1, 0.8, 0))]
        thorns.tube(rising(rgb(0x2A1848), rgb(0x8A48C8), 0, height), 5, *stations)
    seed.ball(rgb(0x802090), (0, 2, 0), 0.5, squash=1.3)
    return Model().mesh("Thorns", thorns).mesh("Seed", seed, glowing(rgb(0xF040FF), 2.5))


def leaf() -> Mesh:
    mesh = Mesh()
    mesh.add([(0, 0, -0.5), (-0.3, 0.1, 0), (0, 0, 0.5), (0.3, 0.1, 0)], [(0, 1, 2), (0, 2, 3), (2, 1, 0), (3, 2, 0)], (1, 1, 1), [(0, 1, 0)] * 4)
    return mesh


def write() -> None:
    meshes = {f"oak_{name}": oak(*colours) for name, colours in CROWNS.items()}
    meshes |= {"great_oak": oak(0xE07818, 0xFFD848, clumps=26, sides=10, bands=6), "pine": pine(), "rock": rock(), "leaf": leaf()}
    meshes |= {"grass": grass(), "flowers": grass(0xFFF2D8), "toadstool": toadstool(), "acorn": acorn()}
    meshes |= {"wall": wall(), "door": door(), "crate": crate(), "post": post()} | dict(zip(("bridge", "bridge_deck"), bridge()))
    for name, mesh in meshes.items():
        Model().mesh(name, mesh).write(name)
    lantern().write("lantern")
    nest().write("nest")
