"""Stores the results of the paper's experiments. `infoflow evaluate` runs it; `infoflow run` does not."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from infoflow.context import Context, Stage
from infoflow.evaluation.tables import EVALUATION_TABLES
from infoflow.labels.stage import LABELS
from infoflow.models import train
from infoflow.text.stage import ANNOUNCEMENT, STORY
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tasks import WHOLE, Job, Task


def plan(context: Context, manifest: Manifest, is_quick: bool = False) -> Iterator[Task]:
    # The paper's recipe reads all that the default does, since the starter stands in for it.
    reads = train.all_reads(context, manifest, "paper")
    reads |= {table: manifest.files(table.name) for table in (LABELS, ANNOUNCEMENT.sentences, STORY.sentences)}
    settings = {"models": train.VERSION, "zone": context.config.exchange.zone.key, "is_quick": is_quick}
    yield Task(WHOLE, WHOLE, partial(build, context, is_quick), reads, settings)


def build(context: Context, is_quick: bool, job: Job) -> None:
    from infoflow.evaluation.study import evaluate

    evaluate(context, is_quick, job)


STAGE = Stage("evaluate", 1, plan, EVALUATION_TABLES)
QUICK_STAGE = replace(STAGE, plan=partial(plan, is_quick=True))
