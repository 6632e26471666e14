from typing import Literal

from pydantic import Field

from infoflow.config.section import Section


class Pairing(Section):
    window_days: float = Field(default=7, gt=0, le=60, description="The longest lag of a pair, either way")

    @property
    def window_seconds(self) -> int:
        return round(self.window_days * 86_400)


class Model(Section):
    recipe: Literal["evidence", "paper"] = Field(default="evidence", description="Which kind of model is trained")
    pin: str | None = Field(default=None, description="Score with this model from the registry, whatever is trained")
