"""Skinned triangle meshes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

MANNEQUIN = Path(__file__).with_name("mannequin.safetensors")
"""The figure that `render.sculpture` makes. It ships ready-made, since sculpting it takes seconds."""


@dataclass(frozen=True, eq=False)
class Mesh:
    """A closed surface in the pose in which it was bound to its bones. All floats are float32."""

    places: np.ndarray  # (vertices, 3) in metres
    normals: np.ndarray  # (vertices, 3)
    colours: np.ndarray  # (vertices, 3) in linear light
    openness: np.ndarray  # (vertices,) below 1 in creases, where the surface shades itself
    bare: np.ndarray  # (vertices,) metres outside the nearest hem. Above 0, `look.PORCELAIN` replaces the colour
    bones: np.ndarray  # (vertices, 4) uint16, the heaviest first
    weights: np.ndarray  # (vertices, 4) summing to 1
    triangles: np.ndarray  # (triangles, 3) uint32, anticlockwise seen from outside
    unbind: np.ndarray  # (bones, 4, 4) from the mesh's space to each bone's own

    def save(self, path: Path) -> None:
        save_file({name: np.ascontiguousarray(array) for name, array in vars(self).items()}, path, {"version": "1"})

    @classmethod
    def load(cls, path: Path) -> Mesh:
        return cls(**load_file(path))

    def tinted(self, colour: np.ndarray) -> Mesh:
        return replace(self, colours=(self.colours * colour).astype(np.float32))


def merge(meshes: Sequence[Mesh]) -> Mesh:
    """Several meshes as one, whose bones are those of the first, then those of the second, and so on."""
    parts, vertices, bones = [], 0, 0
    for mesh in meshes:
        parts.append(vars(replace(mesh, triangles=mesh.triangles + vertices, bones=mesh.bones + bones)))
        vertices, bones = vertices + len(mesh.places), bones + len(mesh.unbind)
    return Mesh(**{name: np.concatenate([part[name] for part in parts]) for name in parts[0]})
