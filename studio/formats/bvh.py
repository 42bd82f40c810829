"""Biovision Hierarchy files. Ours are Y up, in metres, with Mixamo's joint names."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from models.body import rotations
from models.body.kinematics import World
from models.body.motion import Motion
from models.body.retarget import retargeted
from models.body.skeleton import BODY, Skeleton

MAX_BYTES, MAX_JOINTS = 500 << 20, 1000

_ORDER = "ZXY"
_TIPS = {"Head": (0, 0.18, 0), "LeftHand": (0.17, 0, 0), "RightHand": (-0.17, 0, 0)}
_TOE_TIP = (0, 0, 0.07)


def write(motion: Motion, path: Path) -> None:
    order: list[int] = []
    lines = ["HIERARCHY", *_hierarchy(motion.skeleton, 0, order)]
    turns = Rotation.from_quat(motion.xyzw[:, order].reshape(-1, 4))
    angles = turns.as_euler(_ORDER, degrees=True, suppress_warnings=True).reshape(len(motion), -1)
    lines += ["MOTION", f"Frames: {len(motion)}", f"Frame Time: {1 / motion.fps:.10f}"]
    # Unwrapped, so that a tool which interpolates angles does not spin a joint the long way round.
    table = np.hstack([motion.root, np.unwrap(angles, period=360, axis=0)])
    np.savetxt(path, table, fmt=["%.5f"] * 3 + ["%.3f"] * angles.shape[1], header="\n".join(lines), comments="")


def _hierarchy(skeleton: Skeleton, joint: int, order: list[int]) -> list[str]:
    order.append(joint)
    name, turns = skeleton.names[joint], " ".join(f"{axis}rotation" for axis in _ORDER)
    inner = [_offset(skeleton.offsets[joint])]
    inner.append(f"CHANNELS 3 {turns}" if joint else f"CHANNELS 6 Xposition Yposition Zposition {turns}")
    children = [child for child, parent in enumerate(skeleton.parents) if parent == joint]
    for child in children:
        inner += _hierarchy(skeleton, child, order)
    if not children:
        inner += ["End Site", "{", f"\t{_offset(_TIPS.get(name, _TOE_TIP))}", "}"]
    return [f"{'JOINT' if joint else 'ROOT'} {name}", "{", *(f"\t{line}" for line in inner), "}"]


def _offset(offset: tuple[float, float, float]) -> str:
    return "OFFSET {:.5f} {:.5f} {:.5f}".format(*offset)


@dataclass
class _Joint:
    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0] * 3)
    channels: list[str] = field(default_factory=list)


def read(path: Path) -> tuple[Motion, bool]:
    """The motion on our body, and whether it was already on it. A file that is no BVH of a person raises ValueError."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20} MB")
    header, *rest = re.split(
        r"(?i)Frame\s+Time\s*:", path.read_text(encoding="utf-8-sig", errors="replace"), maxsplit=1
    )
    if not rest:
        raise ValueError('it is not a BVH file ("Frame Time:" is missing)')
    try:
        joints, numbers = _joints(header), np.fromstring(rest[0], sep=" ")
        frames, width = int(header.rpartition(":")[2]), sum(len(joint.channels) for joint in joints)
    except (ValueError, IndexError) as error:
        raise ValueError("its hierarchy or its numbers are damaged") from error
    if not 0 < len(joints) <= MAX_JOINTS or not width:
        raise ValueError(f"it has {len(joints)} joints, and needs 1 to {MAX_JOINTS} that move")
    if frames < 1 or len(numbers) - 1 < (frames - 1) * width or (len(numbers) - 1) % width or len(numbers) < 2:
        raise ValueError(f"it is cut short: {frames} frames of {width} numbers are promised")
    if not np.isfinite(numbers).all() or not 0.001 <= numbers[0] <= 1:
        raise ValueError("its frame time or some of its values are not usable numbers")
    fps = 1 / numbers[0]
    fps = round(fps) if abs(fps - round(fps)) < 5e-4 * fps else fps  # "0.0333333" means 30
    shifts, xyzw = _local(joints, numbers[1:].reshape(-1, width))
    names = [joint.name.rpartition(":")[2] for joint in joints]
    if sorted(names) == sorted(BODY.names):
        order = [names.index(name) for name in BODY.names]
        if np.allclose(shifts[:, order[1:]], BODY.offsets[1:], atol=1e-4):
            return Motion(shifts[:, order[0]], xyzw[:, order], np.zeros((len(xyzw), 2)), fps), True
    parents = [joint.parent for joint in joints]
    return retargeted(names, parents, World.of(parents, shifts, xyzw), fps), False


def _joints(header: str) -> list[_Joint]:
    joints: list[_Joint] = []
    open_joints = [-1]
    for keyword, *words in filter(None, map(str.split, header.replace("{", "\n").replace("}", "\n}\n").splitlines())):
        match keyword.upper():
            case "ROOT" | "JOINT":
                joints.append(_Joint(" ".join(words), open_joints[-1]))
                open_joints.append(len(joints) - 1)
            case "END":
                open_joints.append(-1)
            case "OFFSET" if open_joints[-1] >= 0:
                x, y, z = map(float, words)
                joints[-1].offset = [x, y, z]
            case "CHANNELS":
                joints[-1].channels = [word.upper() for word in words[1:]]
                if any(channel[0] not in "XYZ" for channel in joints[-1].channels):
                    raise ValueError("unknown channel")
            case "}":
                open_joints.pop()
    return joints


def _local(joints: list[_Joint], table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    shifts = np.tile([joint.offset for joint in joints], (len(table), 1, 1))
    xyzw = np.tile([0.0, 0, 0, 1], (len(table), len(joints), 1))
    columns = iter(np.radians(table.T)), iter(table.T)
    for index, joint in enumerate(joints):
        for channel, angles, values in zip(joint.channels, *columns, strict=False):
            axis = "XYZ".index(channel[0])
            if channel.endswith("POSITION"):
                shifts[:, index, axis] = values
            elif channel.endswith("ROTATION"):
                xyzw[:, index] = rotations.compose(
                    xyzw[:, index], rotations.from_vectors(np.outer(angles, np.eye(3)[axis]))
                )
    return shifts, xyzw
