"""Scores every pair with the current model."""

from collections.abc import Iterator
from functools import partial

import polars as pl

from infoflow.context import Context, Stage
from infoflow.features import stage as features
from infoflow.features.pair import PAIR, PAIR_COLUMNS, PAIRS
from infoflow.models.estimator import TASKS, decide, recipe_named
from infoflow.models.registry import Registry
from infoflow.models.train import current_model
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task

PAIR_SCORES = Table(
    "pair_scores",
    PAIR_COLUMNS
    | {f"p_{task}": pl.Float64 for task in TASKS}
    | {f"is_{task}": pl.Boolean for task in TASKS}
    # The inputs stay with the score, so that it can be explained after the features have moved on.
    | {"model_id": pl.String, "inputs": pl.List(pl.Float32)},
)


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    if not (model := current_model(manifest)):
        return
    settings = {"model_id": model["model_id"], "zone": context.config.exchange.zone.key}
    for shard in manifest.files(PAIRS.name):
        reads = recipe_named(model["recipe"]).reads(manifest, shard, context.config.pairing.window_seconds)
        yield Task(shard.partition, shard.shard, partial(score, **settings), reads | {PAIRS: [shard]}, settings)


def score(job: Job, model_id: str, zone: str) -> None:
    model = Registry(job.warehouse).load(model_id)
    scored = decide(model.predict(model.prepare(job.scan, job.read(PAIRS), zone)))
    job.write(PAIR_SCORES, scored.with_columns(model_id=pl.lit(model_id)).sort(PAIR))


STAGE = Stage("score", 1, plan, (PAIR_SCORES,), after=(features.STAGE,))
