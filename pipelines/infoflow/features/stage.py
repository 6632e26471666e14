"""Sums up each pair's evidence as the numbers that the default model reads."""

from collections.abc import Iterator

import polars as pl

from infoflow.context import Context, Stage
from infoflow.features import evidence_stage
from infoflow.features.evidence_stage import FIGURE_MATCHES, PAIR_SENTENCES
from infoflow.features.pair import PAIR, PAIR_COLUMNS, PAIRS
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import same_shard

FEATURES = {
    "best_passage": "the closest passage",
    "shared_figures": "figures that both give",
    "before_release": "the story came before the announcement",
    "earlier_stories": "earlier candidate stories",
    "background_sentences": "background sentences",
    "analysis_sentences": "sentences of analysis",
}
PAIR_FEATURES = Table("pair_features", PAIR_COLUMNS | {"is_digest": pl.Boolean} | dict.fromkeys(FEATURES, pl.Float32))


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    for shard in manifest.files(PAIRS.name):
        reads = {
            table: same_shard(manifest.files(table.name), shard) for table in (PAIRS, PAIR_SENTENCES, FIGURE_MATCHES)
        }
        yield Task(shard.partition, shard.shard, build, reads)


def build(job: Job) -> None:
    roles = {f"{role}_sentences": (pl.col("role") == role).sum().log1p() for role in ("background", "analysis")}
    sentences = job.read(PAIR_SENTENCES).group_by(PAIR).agg(best_passage=pl.max("similarity"), **roles)
    figures = job.read(FIGURE_MATCHES).group_by(PAIR).agg(shared_figures=pl.sum("weight").log1p())
    pairs = job.read(PAIRS).join(sentences, on=PAIR, how="left").join(figures, on=PAIR, how="left").fill_null(0)
    timing = {"before_release": pl.col("lag_seconds") < 0, "earlier_stories": pl.col("story_order").log()}
    job.write(PAIR_FEATURES, pairs.with_columns(**timing, is_digest=False).sort(PAIR))


STAGE = Stage("features", 1, plan, (PAIR_FEATURES,), after=(evidence_stage.STAGE,))
