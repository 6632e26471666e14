"""The steps of a run, one at a time, for a scheduler. Each prints its answer as JSON, and its progress on stderr."""

import functools
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from infoflow import runner
from infoflow.cli._options import with_context
from infoflow.cli._output import GATE_FAILED, print_failures
from infoflow.context import Context, Stage
from infoflow.extract.ocr import stage as ocr
from infoflow.ingest.dumps import check_folder
from infoflow.stages import STAGES, TABLES, publish_changes
from infoflow.warehouse.publish import is_current

PUBLISH = "publish"
Answer = dict[str, Any]


@click.group("stage")
def command() -> None:
    """Run one step of one stage, as the Airflow tasks do."""


def step(function: Callable[..., Answer]) -> Callable[..., None]:
    """Adds the options that describe a run, and keeps stdout for the answer."""

    @click.option(
        "--dumps",
        type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
        help="The folder of dumps. Without it nothing is loaded.",
    )
    @click.option("--year", type=click.IntRange(1900, 2200), help="Load only this year's dumps.")
    @click.option("--settle-seconds", type=click.FloatRange(0), default=0, help="Files changed more recently wait.")
    @click.option("--run-id", help="The run that this step belongs to.  [default: a new one]")
    @with_context
    @functools.wraps(function)
    def wrapped(
        context: Context, dumps: Path | None, year: int | None, settle_seconds: float, run_id: str | None, **others: Any
    ) -> None:
        context = replace(
            context,
            dumps=dumps,
            year=str(year) if year else None,
            settle_seconds=settle_seconds,
            run_id=run_id or context.run_id,
        )
        check_folder(context)
        with redirect_stdout(sys.stderr):
            answer = function(context, **others)
        click.echo(json.dumps(answer))
        if answer.get("held_back"):
            sys.exit(GATE_FAILED)

    return wrapped


def _stage(context: Context, name: str) -> Stage:
    """OCR takes two rounds, as in a whole run, so that the scans that have candidate stories are published first."""
    if name != ocr.STAGE.name:
        return STAGES[name]
    # The rounds of a year that is held back would undo each other's verdicts without end.
    is_held = any(partition.held_by for partition in context.warehouse.manifest().stages.get(name, {}).values())
    return ocr.PAIRED_FIRST if not is_held and runner.pending(context, ocr.PAIRED_FIRST) else ocr.STAGE


def batches(shards: dict[str, list[str]], workers: int) -> Iterator[Answer]:
    """Each partition gets its share of the workers. One with nothing to build still gets a batch, for its gate."""
    total = sum(map(len, shards.values())) or 1
    for partition, names in shards.items():
        count = max(1, min(len(names), workers * len(names) // total))
        for first in range(count):
            # Dealt in turn, since the busy weeks of a reporting season come together.
            yield {"partition": partition, "shards": names[first::count]}


@command.command()
@click.argument("stages", nargs=-1, required=True, type=click.Choice([*STAGES, PUBLISH]), metavar="STAGE...")
@click.option("--workers", type=click.IntRange(1), default=1, help="How many machines will share the shards.")
@step
def plan(context: Context, stages: tuple[str, ...], workers: int) -> Answer:
    """Name the first of these stages that has work to do, and batch its shards."""
    for name in stages:
        if name == PUBLISH:
            if context.warehouse.manifest().stages and not is_current(context.warehouse, context.variables()):
                return {"stage": name, "batches": []}
        elif plans := runner.pending(context, _stage(context, name)):
            shards = {each.partition: [task.name for task in runner.unbuilt(context, each).values()] for each in plans}
            return {"stage": name, "batches": list(batches(shards, workers))}
    return {"stage": None, "batches": []}


@command.command()
@click.argument("stage", type=click.Choice(list(STAGES)), metavar="STAGE")
@click.option("--partition", required=True, help="A year, or `all` for a stage that has no years.")
@click.option("--shard", "shards", multiple=True, help="A shard that `plan` named. Repeat it for each.")
@step
def build(context: Context, stage: str, partition: str, shards: tuple[str, ...]) -> Answer:
    """Build one batch of shards. Nothing counts until its gate has passed it."""
    tasks = {
        key: task
        for each in runner.pending(context, STAGES[stage], [partition])
        for key, task in runner.unbuilt(context, each).items()
        if task.name in shards
    }
    if tasks:
        with runner.recorded(context, stage, len(tasks)):
            runner.build_each(context, STAGES[stage], tasks)
    return {"built": len(tasks)}


@command.command()
@click.argument("stage", type=click.Choice(list(STAGES)), metavar="STAGE")
@click.option("--partition", "partitions", multiple=True, help="Judge this one. Repeatable.  [default: every one]")
@step
def gate(context: Context, stage: str, partitions: tuple[str, ...]) -> Answer:
    """Judge each partition, and commit those that pass. Builds any shard that is missing."""
    runner.run_stage(context, _stage(context, stage), TABLES, partitions or None)
    judged = context.warehouse.manifest().stages.get(stage, {})
    held_back = sorted(name for name in partitions or judged if name in judged and judged[name].held_by)
    if held_back:
        print_failures(context.warehouse)
    return {"held_back": held_back}


@command.command()
@step
def publish(context: Context) -> Answer:
    """Publish the database and the reports, whatever the gates said."""
    published = publish_changes(context)
    print_failures(context.warehouse)
    return {"published": published}
