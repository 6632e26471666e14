from dataclasses import dataclass

ERROR_PREFIX = "error: "  # begins the observed value of an expectation that could not be evaluated


@dataclass(frozen=True)
class Outcome:
    """One expectation on one partition, as the ledger keeps it."""

    expectation: str
    description: str
    severity: str  # fail or warn
    threshold: str
    observed: str | None
    outcome: str  # passed, failed, warned, waived or not_applicable
    failing_rows: str  # JSON
    advice: str
    waivable: bool
