"""The one interface of every model of pairs, so that training, scoring and evaluation are each written once."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol, Self

import polars as pl

from infoflow.warehouse.manifest import File, Manifest
from infoflow.warehouse.tables import Scan, Table

TASKS = ("link", "first", "back", "anly")
MIN_LABELS_OF_EACH_CLASS = 5


@dataclass(frozen=True)
class Reason:
    """One thing that moved one score."""

    task: str
    description: str
    value: float | None
    log_odds: float


class Estimator(Protocol):
    @staticmethod
    def reads(manifest: Manifest, shard: File, window_seconds: int) -> dict[Table, list[File]]:
        """The files from which `prepare` builds the pairs of one shard of announcements."""

    @staticmethod
    def prepare(scan: Scan, pairs: pl.DataFrame, zone: str) -> Any:
        """Everything about `pairs` (rows of the table `pairs`) that needs no fitting."""

    @staticmethod
    def learns(prepared: Any, labels: pl.DataFrame, task: str) -> bool:
        """Whether `fit` would train this task, and not leave it to the starter."""

    @classmethod
    def fit(cls, prepared: Any, labels: pl.DataFrame) -> Self:
        """`labels` has the pair's ids and `is_TASK` for each task. The starter keeps a task whose labels are null."""

    def predict(self, prepared: Any) -> pl.DataFrame:
        """The pair's ids, `p_TASK` for each task, and `inputs`: the list of numbers from which `reasons` explains."""

    def reasons(self, inputs: list[float]) -> list[Reason]: ...

    def save(self, folder: Path) -> None:
        """Data only: loading a model must run no code from it."""

    @classmethod
    def load(cls, folder: Path) -> Self: ...


def recipe_named(name: str) -> type[Estimator]:
    if name == "paper":
        from infoflow.models.paper import PaperModel

        return PaperModel
    from infoflow.models.evidence import EvidenceModel

    return EvidenceModel


def is_trainable(labels: pl.Series) -> bool:
    return min(labels.sum(), (~labels).sum()) >= MIN_LABELS_OF_EACH_CLASS


def decide(predicted: pl.DataFrame) -> pl.DataFrame:
    """Adds `is_TASK`. No other task is likelier than LINK, so each of them implies it."""
    capped = predicted.with_columns(
        pl.min_horizontal(f"p_{task}", "p_link").round(6).alias(f"p_{task}") for task in TASKS
    )
    return capped.with_columns((pl.col(f"p_{task}") >= 0.5).alias(f"is_{task}") for task in TASKS)
