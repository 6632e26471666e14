"""Tells claims from facts among the numerals in the prose of announcements and stories."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from infoflow.context import Context, Stage
from infoflow.text.stage import ANNOUNCEMENT, STORY, Source
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import same_shard

NUMERALS = Table(
    "numerals",
    dict.fromkeys(("source", "document_id", "part", "numeral", "category", "model_id"), pl.String)
    | {"offset_start": pl.Int32, "offset_end": pl.Int32, "p_claim": pl.Float32, "is_claim": pl.Boolean},
)


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    for source in (ANNOUNCEMENT, STORY):
        for shard in manifest.files(source.figures.name):
            reads = {
                source.figures: [shard],
                source.sentences: same_shard(manifest.files(source.sentences.name), shard),
            }
            settings = context.config.claims.model_dump()
            yield Task(shard.partition, f"{source.name} {shard.shard}", partial(label, source), reads, settings)


def label(source: Source, job: Job) -> None:
    sentences = job.read(source.sentences).select("document_id", "sentence", "text")
    numerals = (
        job.read(source.figures)
        .filter("is_prose")
        .join(sentences, on=["document_id", "sentence"], maintain_order="left")
    )
    forward = pl.col("text").str.contains(r"(?i)\b(expects?|forecasts?|guidance)\b") & ~pl.col("unit").is_in(
        ["date", "code"]
    )
    numerals = numerals.with_columns(
        source=pl.lit(source.name), category="unit", model_id=pl.lit("starter"), p_claim=forward
    )
    job.write(NUMERALS, numerals.with_columns(is_claim=forward))


STAGE = Stage("claims", 1, plan, (NUMERALS,))
