from pydantic import Field

from infoflow.config.section import Section


class Claims(Section):
    threshold: float = Field(default=0.5, gt=0, lt=1, description="A numeral is a claim from this probability up")
