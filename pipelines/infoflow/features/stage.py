"""Sets each pair's evidence beside its rivals and its timing, as the numbers that the default model reads."""

from collections.abc import Iterator

import polars as pl

from infoflow.context import Context, Stage
from infoflow.features import evidence_stage
from infoflow.features.context import CONTEXT, with_context
from infoflow.features.evidence_stage import FIGURE_MATCHES, PAIR_EVIDENCE
from infoflow.features.pair import PAIR, PAIR_COLUMNS, PAIRS
from infoflow.features.summary import MEASURES
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import same_shard, within

FEATURES = [*MEASURES, *CONTEXT]
PAIR_FEATURES = Table(
    "pair_features",
    PAIR_COLUMNS | {"carried": pl.List(pl.Int32)} | dict.fromkeys(FEATURES, pl.Float32),
)


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    reach = 2 * context.config.pairing.window_seconds  # a story's other candidates lie a window beyond it
    for shard in manifest.files(PAIRS.name):
        reads = {
            table: within(manifest.files(table.name), shard, reach, reach) for table in (PAIR_EVIDENCE, FIGURE_MATCHES)
        }
        yield Task(shard.partition, shard.shard, build, reads | {PAIRS: same_shard(manifest.files(PAIRS.name), shard)})


def build(job: Job) -> None:
    features = with_context(job.scan(PAIRS).select(PAIR), job.scan(PAIR_EVIDENCE), job.scan(FIGURE_MATCHES))
    job.write(PAIR_FEATURES, features)


STAGE = Stage("features", 1, plan, (PAIR_FEATURES,), after=(evidence_stage.STAGE,))
