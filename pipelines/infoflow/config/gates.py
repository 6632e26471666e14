from pydantic import Field

from infoflow.config.section import Section


class Gates(Section):
    """The thresholds of the suites in `expectations/`."""

    min_announcement_coverage: float = Field(default=0.75, ge=0, le=1, description="Share of announcements with text")
    min_story_coverage: float = Field(default=0.95, ge=0, le=1, description="Share of stories with any text")
    max_rejected_share: float = Field(default=0.5, ge=0, le=1, description="Share of a file's rows that are rejected")
    max_wrong_year_share: float = Field(default=0.1, ge=0, le=1, description="Share of rows outside their dump's year")
    min_paired_share: float = Field(
        default=0.05, ge=0, le=1, description="Share of announcements with a candidate story"
    )
    max_pairs_per_announcement: int = Field(default=2000, gt=0, description="Candidate stories of one announcement")
    min_link_f: float = Field(default=0.6, ge=0, le=1, description="Out-of-fold LINK F of the current model")
    max_score_drift: float = Field(default=0.15, ge=0, le=1, description="Change in the share of pairs that are linked")
    max_peak_lag_hours: float = Field(
        default=3, gt=0, description="Distance from zero lag of the peak of strong matches"
    )
    max_claim_share: float = Field(default=0.5, ge=0, le=1, description="Share of numerals that are claims")
