"""Everything that decides a dance, apart from the music."""

from __future__ import annotations

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from studio.engines import DEFAULT_ENGINE, ENGINES
from studio.engines.controls import Controls
from studio.errors import StudioError, checked


class Recipe(BaseModel):
    """Its controls are checked when it is used, so a stored recipe stays readable after an engine has changed."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    engine: str = DEFAULT_ENGINE
    controls: dict[str, Any] = {}
    seed: int = Field(default=0, ge=0)
    variation: int = Field(default=0, ge=0, description="Above 0, the close relative of that number.")

    def typed_controls(self) -> Controls:
        if self.engine not in ENGINES:
            raise StudioError(f'There is no engine "{self.engine}". Choose from {", ".join(ENGINES)}.')
        kind = ENGINES[self.engine].controls
        if foreign := sorted(self.controls.keys() - kind.model_fields.keys()):
            raise StudioError(f'The {self.engine} engine has no "{foreign[0]}". It has {", ".join(kind.model_fields)}.')
        return checked(kind, **self.controls)

    @classmethod
    def of(cls, engine: str = DEFAULT_ENGINE, seed: int = 0, **controls: Any) -> Self:
        """A recipe from loose settings, refused at once if any is wrong."""
        recipe = checked(cls, engine=engine, seed=seed, controls=controls)
        recipe.typed_controls()
        return recipe
