"""The one list of stages, which the command line and the DAGs both run."""

import time

from infoflow import runner
from infoflow.claims import stage as claims
from infoflow.context import Context, Stage
from infoflow.evaluation import stage as evaluate
from infoflow.extract import stage as extract
from infoflow.extract.ocr import stage as ocr
from infoflow.extract.pool import stop_children
from infoflow.features import evidence_stage, pair
from infoflow.features import stage as features
from infoflow.ingest import fold, load_asx, load_rna, load_tables, merge
from infoflow.ingest.unpacked import clean_unpacked
from infoflow.labels import stage as labels
from infoflow.models import score, train
from infoflow.text import stage as analyse
from infoflow.warehouse.ledger import now
from infoflow.warehouse.publish import is_current, publish

STAGES = {
    stage.name: stage
    for stage in (
        load_tables.STAGE,
        load_asx.STAGE,
        load_rna.STAGE,
        merge.STAGE,
        fold.STAGE,
        extract.STAGE,
        pair.STAGE,
        labels.STAGE,
        analyse.STAGE,
        evidence_stage.STAGE,
        features.STAGE,
        claims.STAGE,
        train.STAGE,
        score.STAGE,
        ocr.STAGE,  # after the first publish; what it reads gives `extract` and the stages after it new work
    )
}
TABLES = {table.name: table for stage in (*STAGES.values(), evaluate.STAGE) for table in stage.writes}


def publish_changes(context: Context) -> bool:
    """Publishes the database and the reports. False if they were up to date."""
    if is_current(context.warehouse, context.variables()):
        return False
    from infoflow.quality.reports import write_reports

    context.report("publish")
    started_at, started = now(), time.perf_counter()
    write_reports(context.warehouse)
    publish(
        context.warehouse,
        TABLES.values(),
        context.variables(),
        context.run_id,
        before_ledger=lambda: runner.record_stage(context, "publish", started_at, time.perf_counter() - started, 1),
    )
    clean_unpacked(context.warehouse)
    return True


def _run(context: Context, stage: Stage) -> bool:
    try:
        return runner.run_stage(context, stage, TABLES)
    finally:
        stop_children()  # the next stage has better use for their memory


def run_all(context: Context) -> bool:
    """Brings the warehouse up to date. False if nothing changed.

    What is readable is published first, then what OCR reads of the scans that have candidate stories, then the rest.
    """
    ordinary = [stage for stage in STAGES.values() if stage is not ocr.STAGE]
    for stage in ordinary:
        _run(context, stage)
    changed = publish_changes(context)
    for scans in (ocr.PAIRED_FIRST, ocr.STAGE):
        if _run(context, scans):
            ran = [_run(context, stage) for stage in ordinary[ordinary.index(extract.STAGE) :]]
            if any(ran) or scans is ocr.STAGE or not runner.pending(context, ocr.STAGE):
                changed |= publish_changes(context)
    return changed
