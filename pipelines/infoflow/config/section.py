from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """One table of `infoflow.toml`."""

    model_config = ConfigDict(frozen=True, extra="forbid")
