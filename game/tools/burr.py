"""The enemy: a prickly seed on two legs, with six bones and three clips.

Hundreds are in view at once, so it has as few vertices as its silhouette allows.
"""

import math

from geometry import Mesh, Vector, mix, plus, rgb, rising, unit
from gltf import Model, Pose, Skeleton, glowing

CENTRE: Vector = (0, 0.72, 0)
SIDES: dict[str, int] = {"Left": -1, "Right": 1}
SKELETON: Skeleton = {
    "Body": ("", CENTRE),
    "Stalk": ("Body", (0, 1.05, 0)),
    **{f"{side} Arm": ("Body", (0.33 * x, 0.7, 0.05)) for side, x in SIDES.items()},
    **{f"{side} Leg": ("Body", (0.17 * x, 0.45, 0)) for side, x in SIDES.items()},
}
SPIKES: int = 24
LIMB: Vector = rgb(0x54308C)


def husk() -> Mesh:
    mesh = Mesh()
    mesh.ball(rising(rgb(0x45217F), rgb(0x8E4BE0), 0.35, 1), CENTRE, 0.39, 8, 5, squash=0.95)
    for spike in range(SPIKES):
        y, angle = 1 - 1.5 * (spike + 0.5) / SPIKES, spike * 2.4
        way = (math.sqrt(1 - y * y) * math.sin(angle), y, math.sqrt(1 - y * y) * math.cos(angle))
        if way[2] < 0.6:
            tip = plus(CENTRE, way, 0.68)
            mesh.tube(lambda at: mix(rgb(0x6C34C0), rgb(0xFFA8F0), at == tip), 3, (plus(CENTRE, way, 0.3), 0.14), (tip, 0))
    mesh.bone = 1
    mesh.tube(rising(LIMB, rgb(0xFF6FB0), 1.1, 1.4), 3, ((0, 1, 0), 0.03), ((0, 1.3, -0.03), 0.03), ((0, 1.42, -0.07), 0.11), ((0, 1.62, -0.2), 0))
    for side, x in SIDES.items():
        mesh.bone = list(SKELETON).index(f"{side} Arm")
        mesh.tube(LIMB, 4, ((0.3 * x, 0.7, 0.05), 0.05), ((0.62 * x, 0.6, 0.1), 0.045), ((0.72 * x, 0.56, 0.13), 0.11), ((0.86 * x, 0.5, 0.17), 0))
        mesh.bone = list(SKELETON).index(f"{side} Leg")
        mesh.tube(LIMB, 4, ((0.17 * x, 0.48, 0), 0.06), ((0.19 * x, 0.15, -0.02), 0.05), ((0.2 * x, 0.07, 0.07), 0.11), ((0.22 * x, 0.02, 0.3), 0))
    return mesh


def face() -> Mesh:
    """Two scowling eyes and three fangs, just proud of the husk."""
    eye = [(0.05, 0.02), (0.1, -0.04), (0.2, -0.02), (0.25, 0.06), (0.24, 0.16)]
    fangs = [[(x - 0.05, -0.12), (x, -0.21), (x + 0.05, -0.12)] for x in (-0.1, 0, 0.1)]
    mesh = Mesh()
    for outline in [eye, [(-x, y) for x, y in reversed(eye)], *fangs]:
        points = [plus(CENTRE, unit((x, y, 0.33)), 0.41) for x, y in outline]
        mesh.add(points, [(0, at, at + 1) for at in range(1, len(points) - 1)], rgb(0xFFC828))
    return mesh


def idle(turn: float) -> Pose:
    arms = {f"{side} Arm": (0, x * (0.3 + 0.5 * math.sin(2 * turn))) for side, x in SIDES.items()}
    legs = {f"{side} Leg": (0, -0.1 * math.sin(turn)) for side in SIDES}
    return arms | legs | {"Body": (0, 0.1 * math.sin(turn)), "Stalk": (0, 0.4 * math.cos(turn)), "lift": (0.05 * abs(math.sin(turn)),)}


def run(turn: float) -> Pose:
    arms = {f"{side} Arm": (0.4, x * 0.7 + 0.6 * math.sin(turn)) for side, x in SIDES.items()}
    legs = {f"{side} Leg": (x * 1.05 * math.sin(turn), 0) for side, x in SIDES.items()}
    body = {"Body": (0.08, 0.16 * math.sin(turn)), "Stalk": (-0.3 + 0.3 * math.cos(2 * turn), -0.3 * math.sin(turn))}
    return arms | legs | body | {"lift": (0.16 * math.sin(turn) ** 2,)}


def strike(turn: float) -> Pose:
    """Rears back, and then butts with both arms raised."""
    lunge, effort = -math.sin(turn), math.sin(turn / 2)
    return {f"{side} Arm": (lunge, x * 1.3 * effort) for side, x in SIDES.items()} | {"Body": (0.7 * lunge, 0), "lift": (0.35 * effort,)}


def write() -> None:
    model = Model(SKELETON).mesh("Husk", husk()).mesh("Face", face(), glowing(rgb(0xFFC828), 2))
    model.clip("Idle", 1.1, idle).clip("Run", 0.45, run).clip("Strike", 0.5, strike).write("burr")
