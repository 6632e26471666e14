from typing import Literal

from pydantic import Field

from infoflow.config.section import Section

A_DAY = 86_400


class Extract(Section):
    engine: Literal["pdfium", "pypdf"] = Field(
        default="pdfium", description="pdfium falls back on pypdf; pypdf reads alone"
    )
    deadline_seconds: float = Field(
        default=120,
        gt=0,
        le=A_DAY,
        description="The time that one document may take. Changing it retries those that failed",
    )
    max_mb: float = Field(default=250, gt=0, description="Larger documents are refused")
    max_pages: int = Field(default=5000, gt=0, description="Longer documents are refused")
    workers: int | None = Field(default=None, gt=0, description="Child processes; one for each usable core if unset")


class Ocr(Section):
    enabled: bool = Field(default=True, description="Read scanned and garbled documents after the first publish")
    max_pages: int = Field(
        default=5, gt=0, description="The unreadable pages of each document that are read, from its start"
    )
    deadline_seconds: float = Field(
        default=180,
        gt=0,
        le=A_DAY,
        description="The time that one page may take. Changing it retries those that failed",
    )
    workers: int | None = Field(default=None, gt=0, description="Child processes; one for each usable core if unset")
