"""Carrying the motion of another human skeleton over to our body.

Only the head, hands and feet are found by name; the rest follows from the hierarchy. Nothing is assumed of the other
skeleton's rest pose, units or axes: how each of its bones lies in its joint's frame is measured from the motion.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from models.body import rotations
from models.body.kinematics import World
from models.body.motion import Motion
from models.body.skeleton import BODY

_X, _Y, _Z = np.eye(3)
_SIDES = ("Left", "Right")


def _find(names: Sequence[str], parts: set[str], side: str = "") -> int:
    for joint, name in enumerate(names):
        words = set(re.findall(r"[a-z]+", re.sub(r"(?<=[a-zA-Z])(?=[A-Z][a-z])", " ", name).lower()))
        sides = [side.lower(), side[0].lower()] if side else [""]
        if any((words & parts and (not s or s in words)) or words & {s + part for part in parts} for s in sides):
            return joint
    raise ValueError(f"no joint is named as the {side.lower()} {min(parts)}".replace("  ", " "))


def _match(names: Sequence[str], parents: Sequence[int], places: np.ndarray) -> dict[str, int]:
    """The joint that stands for each of ours."""

    def lineage(joint: int) -> list[int]:
        return [joint, *lineage(parents[joint])] if joint >= 0 else []

    def above(joint: int) -> list[int]:
        """Its ancestors, without helpers that sit on their child or only spread a twist along a bone."""
        line = [j for j in lineage(joint) if not re.search("twist|roll", names[j], re.IGNORECASE)]
        return [j for j, child in zip(line[1:], line, strict=False) if not np.allclose(places[j], places[child])]

    found = {"Head": _find(names, {"head"})}
    for side in _SIDES:
        for limb, words in [
            (("Hand", "ForeArm", "Arm"), {"hand", "wrist"}),
            (("Foot", "Leg", "UpLeg"), {"foot", "ankle"}),
        ]:
            end = _find(names, words, side)
            if len(above(end)) < 3:
                raise ValueError(f'"{names[end]}" does not hang from a whole limb')
            found |= {side + part: joint for part, joint in zip(limb, [end, *above(end)], strict=False)}
        found[f"{side}Shoulder"] = parents[found[f"{side}Arm"]]
    trunk = lineage(found["Head"])[::-1]
    if trunk[0] not in lineage(found["LeftFoot"]) or trunk[0] not in lineage(found["LeftHand"]):
        raise ValueError("its head, hands and feet are not parts of one body")
    hips, chest = (
        max(i for i, j in enumerate(trunk) if j in lineage(found[part])) for part in ("LeftUpLeg", "LeftArm")
    )
    spine = np.linspace(min(hips + 1, chest), chest, 3).round().astype(int)
    found |= {"Hips": trunk[hips], "Neck": trunk[min(chest + 1, len(trunk) - 1)]}
    return found | {name: trunk[i] for name, i in zip(("Spine", "Spine1", "Spine2"), spine, strict=True)}


def _landmarks(at: dict[str, np.ndarray]) -> dict[str, list[tuple[np.ndarray, np.ndarray]]]:
    """For each joint, two directions: as they lie at our rest, and in each frame. The first is matched exactly."""
    hips, shoulders = at["LeftUpLeg"] - at["RightUpLeg"], at["LeftArm"] - at["RightArm"]
    trunk = (at["LeftArm"] + at["RightArm"] - at["LeftUpLeg"] - at["RightUpLeg"]) / 2
    marks = {name: [(_Y, trunk), (_X, shoulders)] for name in BODY.names}
    marks["Hips"] = [(_X, hips), (_Y, trunk)]
    rest = dict(zip(BODY.names, BODY.offsets, strict=True))
    for side, sign in zip(_SIDES, (1, -1), strict=True):
        for parts, axis, usual in [
            (("Arm", "ForeArm", "Hand"), -sign * _Y, None),
            (("UpLeg", "Leg", "Foot"), _X, hips),
        ]:
            top, middle, end = (side + part for part in parts)
            upper, lower = rotations.normalised(at[middle] - at[top]), rotations.normalised(at[end] - at[middle])
            # A limb that never bends shows no hinge, so it gets the usual one.
            usual = np.cross(upper, np.cross(shoulders, trunk)) if usual is None else usual
            hinge = (axis, np.cross(upper, lower) + 0.05 * rotations.normalised(usual))
            marks[top] = [(np.array(rest[middle]), upper), hinge]
            marks[middle] = marks[end] = [(np.array(rest[end]), lower), hinge]
        heights = at[f"{side}Foot"][:, 1:2]
        marks[f"{side}Foot"] = [(_Y, _Y * (heights <= np.quantile(heights, 0.3))), marks[f"{side}Leg"][1]]
    return marks


def retargeted(names: Sequence[str], parents: Sequence[int], world: World, fps: float) -> Motion:
    """`world` on our body, Y up and mostly facing the audience. A skeleton that is no person raises ValueError."""
    joints = _match(names, parents, world.places[0])
    rise = (world.places[:, joints["Head"]] - world.places[:, joints["LeftFoot"]]).mean(axis=0)
    rise = np.where(np.abs(rise) == np.abs(rise).max(), np.sign(rise), 0)
    across = (world.places[:, joints["LeftUpLeg"]] - world.places[:, joints["RightUpLeg"]]).mean(axis=0)
    leg = sum(
        np.linalg.norm(np.diff(world.places[0, [joints[f"Left{p}"] for p in ("UpLeg", "Leg", "Foot")]], axis=0), axis=1)
    )
    upright = _fit([_Y, _X], [rise, across])
    scale = np.linalg.norm(np.array(BODY.offsets)[BODY.index("LeftLeg", "LeftFoot")], axis=1).sum() / leg
    at = {name: scale * world.places[:, joint] @ upright.T for name, joint in joints.items()}

    marks, turns = _landmarks(at), np.empty((len(world.places), len(BODY), 3, 3))
    for joint, name in enumerate(BODY.names):
        if name in joints:
            theirs = upright @ world.turns[:, joints[name]]
            local = [np.einsum("fji,fj->i", theirs, seen) for _, seen in marks[name]]
            turns[:, joint] = theirs @ _fit(local, [ours for ours, _ in marks[name]])
        else:
            turns[:, joint] = turns[:, BODY.parents[joint]]
    thighs = np.array(BODY.offsets)[BODY.pair("UpLeg")].mean(axis=0)
    root = (at["LeftUpLeg"] + at["RightUpLeg"]) / 2 - turns[:, 0] @ thighs
    turns[:, 1:] = turns[:, BODY.parents[1:]].swapaxes(-1, -2) @ turns[:, 1:]
    return Motion(root, rotations.from_matrices(turns), np.zeros((len(root), 2)), fps)


def _fit(onto: list[np.ndarray], directions: list[np.ndarray]) -> np.ndarray:
    """The rotation that takes the first direction exactly onto its fellow, and the second as near as it can."""
    if np.linalg.norm([onto[0], directions[0]], axis=1).min() < 1e-9:
        raise ValueError("some of its bones have no length")
    pairs = [rotations.normalised(np.array(vectors)) for vectors in (onto, directions)]
    return Rotation.align_vectors(*pairs, weights=[np.inf, 1])[0].as_matrix()
