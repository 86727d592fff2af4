"""Scatters trees, rocks and grass over the land, into the scenes under Resources/scenery."""

import json
import math
import random
from collections.abc import Callable, Iterator
from typing import Any

from gltf import RESOURCES
from land import BRIDGES, KNOLL, from_trail, height, normal, outside, river_z

Nut = dict[str, Any]
# Whether a thing may stand at an x and a z.
Rule = Callable[[float, float], bool]
TREES: list[str] = ["pine", "pine", "oak_amber", "oak_rust", "oak_rust", "oak_crimson"]
dice: random.Random = random.Random(4)


def spots(count: int, gap: float, rule: Rule) -> Iterator[tuple[float, float]]:
    taken: list[tuple[float, float]] = []
    while len(taken) < count:
        spot = dice.uniform(-60, 60), dice.uniform(-55, 120)
        if rule(*spot) and all(math.dist(spot, other) > gap for other in taken):
            taken.append(spot)
            yield spot


def placed(prefab: str, x: float, z: float, smallest: float, largest: float) -> Nut:
    position = [round(x, 1), round(height(x, z), 2), round(z, 1)]
    scale = [round(dice.uniform(smallest, largest), 1)] * 3
    return {"prefab": f"Resources/props/{prefab}.nut", "position": position, "yawPitchRoll": [round(dice.uniform(0, 6), 1), 0, 0], "scale": scale}


def is_meadow(x: float, z: float, off_trail: float) -> bool:
    is_dry = abs(z - river_z(x)) > 4.6
    return outside(x, z) < -0.5 and is_dry and abs(z) > 2 and from_trail(x, z) > off_trail


def woods() -> Iterator[Nut]:
    """What stands beyond the cliffs, out of the player's reach."""
    for x, z in spots(170, 4.6, lambda x, z: 3.2 < outside(x, z) < 19):
        yield placed(dice.choice(TREES), x, z, 1, 1.7)
    for x, z in spots(90, 2.6, lambda x, z: 0.6 < outside(x, z) < 1.8 and normal(x, z)[1] < 0.7):
        yield placed("rock", x, z, 1.6, 2.7)


def meadow(region: Rule, trees: int, rocks: int, toadstools: int, tufts: int) -> Iterator[Nut]:
    """What stands on the playing field. Trees keep to its edge, and leave the view open."""
    for x, z in spots(trees, 6, lambda x, z: region(x, z) and is_meadow(x, z, 7) and -9 < outside(x, z) < -2 and math.dist((x, z), KNOLL) > 18):
        yield placed(dice.choice(TREES), x, z, 0.9, 1.4)
    for x, z in spots(rocks, 5, lambda x, z: region(x, z) and is_meadow(x, z, 4.5)):
        yield placed("rock", x, z, 0.6, 1.5)
    for x, z in spots(toadstools, 0.9, lambda x, z: region(x, z) and is_meadow(x, z, 3) and outside(x, z) > -6):
        yield placed("toadstool", x, z, 0.7, 2.2)
    for x, z in spots(tufts, 0.8, lambda x, z: region(x, z) and is_meadow(x, z, 2.2) and dice.random() > z / 60 - 0.25):
        yield placed("flowers" if dice.random() < 0.2 else "grass", x, z, 0.8, 1.3)


def bridges() -> Iterator[Nut]:
    for x in BRIDGES:
        yield {"prefab": "Resources/props/bridge.nut", "position": [x, 0, round(river_z(x), 1)]}


def save(name: str, *nuts: Nut) -> None:
    lines = ",\n".join(json.dumps(nut, separators=(",", ":")) for nut in nuts)
    head = f'// Made by tools/generate.py.\n{{"type":"Nut","name":"{name.title()}","children":['
    (RESOURCES / "scenery" / f"{name}.nut").write_text(f"{head}\n{lines}\n]}}\n")


def write() -> None:
    save("woods", *woods())
    save("glade", *meadow(lambda _, z: z < 0, trees=6, rocks=4, toadstools=18, tufts=170))
    save("meadow", *bridges(), *meadow(lambda _, z: z > 0, trees=18, rocks=22, toadstools=44, tufts=620))
