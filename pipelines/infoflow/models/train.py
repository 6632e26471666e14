"""Retrains when the labelled pairs change, and names the current model."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import polars as pl

from infoflow.context import Context, Stage
from infoflow.features.pair import PAIR, PAIRS
from infoflow.features.stage import PAIR_FEATURES
from infoflow.labels.stage import MAJORITY_LABELS
from infoflow.models.estimator import recipe_named
from infoflow.models.promotion import FLAGS, choose_labels
from infoflow.models.registry import Card, Registry
from infoflow.warehouse.ledger import now
from infoflow.warehouse.manifest import File, Manifest
from infoflow.warehouse.store import key_of
from infoflow.warehouse.tables import Scan, Table
from infoflow.warehouse.tasks import WHOLE, Job, Task

VERSION = 1  # raise it with the starter's weights or the meaning of a feature

_FIGURES = [f"{name}_{kind}" for name in ("candidate", "current", "starter") for kind in ("f", "log_loss")]
MODEL_TASKS = Table(
    "model_tasks",
    dict.fromkeys(("model_id", "recipe", "labels_hash", "task", "scored_by", "decision"), pl.String)
    | {"labelled_pairs": pl.Int64, "positives": pl.Int64, "is_pinned": pl.Boolean}
    | dict.fromkeys(("f_score", *_FIGURES), pl.Float64),
)


def all_reads(context: Context, manifest: Manifest, recipe: str) -> dict[Table, list[File]]:
    """The files from which a recipe can prepare any pair."""
    reads: dict[Table, dict[File, None]] = {PAIRS: dict.fromkeys(manifest.files(PAIRS.name))}
    for shard in manifest.files(PAIRS.name):
        for table, files in recipe_named(recipe).reads(manifest, shard, context.config.pairing.window_seconds).items():
            reads.setdefault(table, {}).update(dict.fromkeys(files))
    return {table: list(files) for table, files in reads.items()} | {
        table: manifest.files(table.name) for table in (MAJORITY_LABELS, PAIR_FEATURES)
    }


def labelled_pairs(scan: Scan) -> pl.DataFrame:
    labelled = scan(PAIRS).join(scan(MAJORITY_LABELS), on=PAIR)
    return labelled.join(scan(PAIR_FEATURES), on=PAIR, how="semi").sort(PAIR).collect()


def prepare_labelled(context: Context, scan: Scan, recipe: str, labelled: pl.DataFrame) -> Any:
    """With the unlabelled stories of the same announcements, since FIRST is decided among them."""
    pairs = scan(PAIRS).join(labelled.lazy(), on="announcement_id", how="semi").collect()
    return recipe_named(recipe).prepare(scan, pairs, context.config.exchange.zone.key)


def current_model(manifest: Manifest) -> dict[str, Any]:
    """`model_id` and `recipe`, or nothing before the first training."""
    result = manifest.partition(STAGE.name, WHOLE).results.get(WHOLE)
    return result.facts if result else {}


def plan(context: Context, manifest: Manifest) -> Iterator[Task]:
    settings = context.config.model
    if manifest.files(PAIR_FEATURES.name):
        reads = {} if settings.pin else all_reads(context, manifest, settings.recipe)
        yield Task(WHOLE, WHOLE, partial(train, context, current_model(manifest)), reads, settings.model_dump())


def train(context: Context, current: dict[str, Any], job: Job) -> None:
    pin = context.config.model.pin
    card = Registry(context.warehouse).card(pin) if pin else _retrain(context, current, job)
    about = card.model_dump(include={"model_id", "recipe", "labels_hash"}) | {"is_pinned": bool(pin)}
    job.write(MODEL_TASKS, pl.DataFrame([about | task.model_dump() for task in card.tasks], schema=MODEL_TASKS.columns))
    job.facts |= {
        "model_id": card.model_id,
        "recipe": card.recipe,
        "card": card.model_dump(exclude={"created_at", "run_id"}),
    }


def _retrain(context: Context, current: dict[str, Any], job: Job) -> Card:
    registry, name = Registry(context.warehouse), context.config.model.recipe
    labelled = labelled_pairs(job.scan).filter(pl.col("purpose") != "held_out")
    offered = job.facts["offered"] = key_of(VERSION, name, labelled.select(*PAIR, *FLAGS, "purpose").write_csv())
    if current.get("offered") == offered:  # new dumps alone refit nothing
        return Card(**current["card"], created_at=now(), run_id=context.run_id)

    recipe, prepared = recipe_named(name), prepare_labelled(context, job.scan, name, labelled)
    earlier = (
        registry.labels(current["model_id"])
        if current.get("recipe") == name
        else labelled.select(*PAIR, *FLAGS).clear()
    )
    # Someone who selects the paper's recipe wants it even where the starter does better.
    labels, decisions = choose_labels(recipe, prepared, labelled, earlier, against_starter=name != "paper")
    labels = labels.filter(pl.any_horizontal(pl.col(FLAGS).is_not_null()))
    labels_hash = key_of(labels.write_csv())
    by_starter = [each.task for each in decisions if each.scored_by == "starter"]
    if labels.is_empty():
        name, model_id = "evidence", f"starter-{VERSION}"
        recipe, prepared = recipe_named(name), prepare_labelled(context, job.scan, name, labelled)
    else:
        model_id = f"{name}-{key_of(VERSION, labels_hash)[:8]}" + (
            "+starter-" + "-".join(by_starter) if by_starter else ""
        )
    card = Card(
        model_id=model_id,
        recipe=name,
        labels_hash=labels_hash,
        created_at=now(),
        run_id=context.run_id,
        tasks=decisions,
    )
    registry.add(card, recipe.fit(prepared, labels), labels)
    return card


STAGE = Stage("train", VERSION, plan, (MODEL_TASKS,))
