"""What every stage is given, and what a stage is."""

import sqlite3
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from infoflow.config import Config
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.store import Warehouse
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Task


def new_run_id() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:6]}"


@dataclass(frozen=True)
class Context:
    warehouse: Warehouse
    config: Config
    dumps: Path | None = None
    year: str | None = None  # load only this year's dumps
    settle_seconds: float = 0  # dumps that changed more recently are still being copied
    run_id: str = field(default_factory=new_run_id)
    report: Callable[[str], None] = lambda message: None

    def variables(self) -> dict[str, str | int | float]:
        """The settings that suites and published queries read with `getvariable`."""
        return self.config.gates.model_dump() | {
            "zone": self.config.exchange.zone.key,
            "opens_at": self.config.exchange.opens_at.isoformat(),
            "closes_at": self.config.exchange.closes_at.isoformat(),
            "window_seconds": self.config.pairing.window_seconds,
        }

    def record_run(self, ledger: sqlite3.Connection, started_at: str) -> None:
        """A run's first record stands."""
        dumps = self.dumps and str(self.dumps)
        run = [self.run_id, started_at, version("infoflow"), dumps, self.config.model_dump_json()]
        ledger.execute("insert or ignore into runs values (?, ?, ?, ?, ?)", run)


@dataclass(frozen=True)
class Stage:
    """`plan` must be quick and import nothing heavy: a run with nothing to do still calls it."""

    name: str
    version: int  # raise it when the same input would give other output
    plan: Callable[[Context, Manifest], Iterable[Task]]
    writes: tuple[Table, ...]
    keeps_absent: bool = False  # a task that is no longer planned keeps its result: absence deletes nothing
    # Stages whose tables this one joins. A year waits while one of them is behind or held back, since their
    # versions would not match.
    after: tuple["Stage", ...] = ()
