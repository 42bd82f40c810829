"""Making takes: recipes that differ enough to be worth auditioning, and their performances."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from models.body.kinematics import joint_speeds
from models.body.motion import FPS, Motion
from studio.audio.analysis import Analysis
from studio.choreography.styles import suggest_style
from studio.engines import STYLES
from studio.errors import StudioError, checked
from studio.perform import Recipe, perform
from studio.picture import MOST_DANCERS
from studio.project.edits import Draft
from studio.project.progress import Progress
from studio.project.state import Piece, Take

MAX_TAKES = 30
_ACCENTS = (0.5, 0.7, 0.4)


def check_batch(count: int, dancers: int, *, present: int) -> None:
    if not 1 <= dancers <= MOST_DANCERS:
        raise StudioError(f"A take cannot have {dancers} dancers. Choose from 1 to {MOST_DANCERS}.")
    if count < 1 or present + count > MAX_TAKES:
        raise StudioError(
            f"Cannot add {count} to the {present} takes here: a project holds up to {MAX_TAKES}. "
            "Delete some, or ask for another number."
        )


def varied(recipe: Recipe, analysis: Analysis, index: int, earlier: int) -> Recipe:
    """The recipe for the take `index` of a batch, after `earlier` takes. What `recipe` leaves unset varies.

    A project's first take has the engine's own defaults. The next nine go through the other styles.
    """
    seed = recipe.seed + (index if "seed" in recipe.model_fields_set else earlier)
    automatic = suggest_style(analysis)
    styles = sorted(random.Random(0).sample(STYLES, len(STYLES)), key=lambda style: style != automatic)
    variety = {"style": styles[earlier % len(styles)], "accent": _ACCENTS[earlier % len(_ACCENTS)]} if earlier else {}
    return recipe.model_copy(update={"controls": variety | recipe.controls, "seed": seed})


def adapted(recipe: Recipe, engine: str | None, controls: Mapping[str, Any], seed: int) -> Recipe:
    """`recipe` with another seed, and with the engine and the controls that are given."""
    engine = engine or recipe.engine
    known = type(Recipe(engine=engine).typed_controls()).model_fields
    kept = {name: value for name, value in recipe.controls.items() if name in known}
    return checked(Recipe, engine=engine, controls=kept | dict(controls), seed=seed)


def relative(take: Take, number: int) -> Recipe:
    """The recipe for a close relative of `take`. No two takes share a `number`, so no two relatives are the same."""
    return Recipe.model_validate(take.recipe | {"variation": number})


def performances(analysis: Analysis, recipe: Recipe, dancers: int, progress: Progress) -> list[Motion]:
    motions = []
    for dancer in range(dancers):
        progress(dancer / dancers)
        motions.append(perform(analysis, recipe, dancer=dancer))
    progress(1.0)
    return motions


def add(draft: Draft, motions: Sequence[Motion], recipe: Recipe, analysis: str) -> Take:
    """Store a performance, danced to the object `analysis`, as the next take. It fills the cut if that is empty."""
    state, number = draft.state, draft.state.takes_made + 1
    names = (draft.store.write_motion(motion) for motion in motions)
    tracks = tuple((Piece(start=0, end=state.frames, motion=name, origin=0, take=number),) for name in names)
    take = Take(
        number=number,
        name=f"Take {number}",
        recipe=recipe.model_dump(mode="json"),
        analysis=analysis,
        vigour=_vigour(motions[0]),
        tracks=tracks,
    )
    draft.update(takes=(*state.takes, take), takes_made=number, cut=state.cut or tracks)
    return take


def _vigour(motion: Motion) -> float:
    """Mean joint speed, from a pair of frames in each second."""
    firsts = np.arange(0, len(motion) - 1, FPS)
    return float(joint_speeds(motion[np.column_stack([firsts, firsts + 1]).ravel()])[::2].mean())
