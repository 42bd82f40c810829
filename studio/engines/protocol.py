"""What an engine is given, and what it must return."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from studio.engines.controls import Controls

if TYPE_CHECKING:
    import numpy as np

    from models.body.motion import Motion
    from studio.audio.analysis import Analysis
    from studio.choreography.chance import Chance
    from studio.choreography.clock import Clock

Part = Literal["all", "upper", "lower"]
OwnControls = TypeVar("OwnControls", bound=Controls)


@dataclass(frozen=True)
class Request(Generic[OwnControls]):
    analysis: Analysis
    clock: Clock
    times: np.ndarray  # the span: the song time of each frame wanted
    controls: OwnControls
    style: np.ndarray  # each style's share
    chance: Chance
    before: Motion | None = None  # ends on the frame before the span
    after: Motion | None = None  # starts on the frame after it
    keep: Motion | None = None  # the span as it is now, when only `part` of the body is wanted
    part: Part = "all"


@dataclass(frozen=True)
class Engine:
    """`generate` returns one frame for each of the request's times. Polishing and exact joins are not its job."""

    summary: str
    controls: type[Controls]
    generate: Callable[[Request[Any]], Motion]
