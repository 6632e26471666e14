from typing import Literal

from pydantic import Field

from infoflow.config.section import Section


class Extract(Section):
    engine: Literal["pdfium", "pypdf"] = Field("pdfium", description="pdfium falls back on pypdf; pypdf reads alone")
    deadline_seconds: float = Field(120, gt=0, description="The time that one document may take")
    workers: int | None = Field(None, gt=0, description="Child processes; one for each core if unset")


class Ocr(Section):
    enabled: bool = Field(True, description="Read scanned and garbled documents after the first publish")
