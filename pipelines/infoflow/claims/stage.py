"""Tells claims from facts among the numerals in the prose of announcements and stories."""

from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

import polars as pl

from infoflow.claims.model import Predictor
from infoflow.claims.registry import Registry
from infoflow.context import Context, Stage
from infoflow.text import stage as analyse
from infoflow.text.stage import ANNOUNCEMENT, STORY, Source
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.store import Warehouse
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import same_shard

NUMERALS = Table(
    "numerals",
    dict.fromkeys(("source", "document_id", "part", "numeral", "unit", "category", "model_id"), pl.String)
    | dict.fromkeys(("sentence", "offset_start", "offset_end"), pl.Int32)
    | {"value": pl.Float64, "p_claim": pl.Float32, "is_claim": pl.Boolean, "statement": pl.String},
)


def language_of(context: Context) -> str:
    return context.config.exchange.language.lower()[:2]


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    model_id = Registry(context.warehouse).current(language_of(context))
    settings = {"model_id": model_id, "threshold": context.config.claims.threshold}
    for source in (ANNOUNCEMENT, STORY):
        for shard in manifest.files(source.figures.name):
            reads = {
                source.figures: [shard],
                source.sentences: same_shard(manifest.files(source.sentences.name), shard),
            }
            yield Task(shard.partition, f"{source.name} {shard.shard}", partial(label, source), reads, settings)


@lru_cache(maxsize=1)
def _model(warehouse: Path, model_id: str) -> Predictor:
    return Registry(Warehouse(warehouse)).load(model_id)


def label(source: Source, job: Job) -> None:
    from infoflow.claims.prose import label_prose

    model_id, threshold = job.task.settings["model_id"], job.task.settings["threshold"]
    figures = job.scan(source.figures).filter("is_prose").collect()
    if figures.is_empty():
        return
    numerals = label_prose(figures, job.read(source.sentences), _model(job.warehouse.root, model_id), threshold)
    job.write(NUMERALS, numerals.with_columns(source=pl.lit(source.name), model_id=pl.lit(model_id)))


STAGE = Stage("claims", 1, plan, (NUMERALS,), after=(analyse.STAGE,))
