"""Reads the scans that `extract` found. Once this commits, `extract` has work again: it takes the text in."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import polars as pl

from infoflow.config import Config
from infoflow.context import Context, Stage
from infoflow.extract.tables import OCR_READINGS, SCANS
from infoflow.features.pair import PAIRS
from infoflow.warehouse.manifest import Manifest
from infoflow.warehouse.tasks import Job, Task
from infoflow.weeks import same_shard

SCANS_PER_TASK = 50


def plan(context: Context, manifest: Manifest, only_paired: bool = False) -> Iterator[Task]:
    """The scans that have candidate stories come first."""
    if not context.config.ocr.enabled:
        return
    settings = context.config.ocr.model_dump(exclude={"workers"})
    for is_paired in (True,) if only_paired else (True, False):
        for shard in manifest.files(SCANS.name):
            reads = {SCANS: [shard], PAIRS: same_shard(manifest.files(PAIRS.name), shard)}
            for part, first in enumerate(range(0, shard.rows, SCANS_PER_TASK), 1):
                name = f"{shard.shard} {'with' if is_paired else 'without'} stories, part {part}"
                build = partial(read_scans, context.config, shard.shard, first, is_paired)
                yield Task(shard.partition, name, build, reads, settings)


def read_scans(config: Config, week: str, first: int, is_paired: bool, job: Job) -> None:
    from infoflow.extract.ocr.pages import prepare
    from infoflow.extract.ocr.reader import read_scan
    from infoflow.extract.pool import map_in_children

    part = job.scan(SCANS).slice(first, SCANS_PER_TASK)
    scans = part.join(job.scan(PAIRS), on="announcement_id", how="semi" if is_paired else "anti").collect()
    read = partial(read_scan, job.warehouse, config, STAGE.version)
    rows = map_in_children(read, scans.sort("announcement_id").to_dicts(), prepare, config.ocr.workers)
    job.write(OCR_READINGS, pl.DataFrame(rows, schema=OCR_READINGS.columns), week)


# Turning OCR off keeps what it has read.
STAGE = Stage("ocr", 1, plan, (OCR_READINGS,), keeps_absent=True)
# The same stage with its first tasks alone, so that what they read can be published before the rest is begun.
PAIRED_FIRST = replace(STAGE, plan=partial(plan, only_paired=True))
