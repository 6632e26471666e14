"""Takes one stage through plan, build, gate and commit. The command line and Airflow both come through here."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from infoflow.context import Context, Stage
from infoflow.quality import gate
from infoflow.warehouse.ledger import Ledger, insert, now
from infoflow.warehouse.manifest import Manifest, Partition, Result
from infoflow.warehouse.store import key_of
from infoflow.warehouse.tables import Table
from infoflow.warehouse.tasks import Job, Task


@dataclass(frozen=True)
class Plan:
    """What one stage's partition should hold."""

    stage: Stage
    partition: str
    tasks: dict[str, Task]  # by key
    kept: dict[str, Result]  # by task name

    @property
    def key(self) -> str:
        return key_of(sorted([*self.tasks, *(result.key for result in self.kept.values())]))

    def judgement_key(self, context: Context) -> str:
        return key_of(self.key, gate.rules_key(context, self.stage.name, self.partition))


def task_key(stage: Stage, task: Task) -> str:
    reads = {table.name: [file.sha256 for file in files] for table, files in task.reads.items()}
    return key_of(stage.name, stage.version, task.partition, task.name, reads, dict(task.settings))


def plans(context: Context, stage: Stage, manifest: Manifest) -> dict[str, Plan]:
    tasks: dict[str, dict[str, Task]] = {partition: {} for partition in manifest.stages.get(stage.name, {})}
    for task in stage.plan(context, manifest):
        tasks.setdefault(task.partition, {})[task_key(stage, task)] = task
    planned = {}
    for partition, by_key in sorted(tasks.items()):
        names = {task.name for task in by_key.values()}
        committed = manifest.partition(stage.name, partition).results if stage.keeps_absent else {}
        kept = {name: result for name, result in committed.items() if name not in names}
        planned[partition] = Plan(stage, partition, by_key, kept)
    return planned


def _unjudged(context: Context, stage: Stage, manifest: Manifest) -> list[Plan]:
    return [
        plan
        for plan in plans(context, stage, manifest).values()
        # A year of dumps that this run does not see stays as it is, held back or not.
        if (plan.tasks or not stage.keeps_absent)
        and manifest.partition(stage.name, plan.partition).judged != plan.judgement_key(context)
    ]


def _waiting(context: Context, stage: Stage, manifest: Manifest) -> set[str]:
    waiting: set[str] = set()
    for earlier in stage.after:
        waiting |= {name for name, partition in manifest.stages.get(earlier.name, {}).items() if partition.held_by}
        waiting |= {plan.partition for plan in _unjudged(context, earlier, manifest)}
        waiting |= _waiting(context, earlier, manifest)
    return waiting


def pending(context: Context, stage: Stage, only: Collection[str] | None = None) -> list[Plan]:
    """The partitions whose wanted version the gate has not judged, and that need wait for nothing."""
    manifest = context.warehouse.manifest()
    unjudged = [plan for plan in _unjudged(context, stage, manifest) if only is None or plan.partition in only]
    waiting = _waiting(context, stage, manifest) if unjudged else set()
    return [plan for plan in unjudged if plan.partition not in waiting]


def unbuilt(context: Context, plan: Plan) -> dict[str, Task]:
    return {key: task for key, task in plan.tasks.items() if not context.warehouse.receipt(key)}


def build(context: Context, key: str, task: Task) -> Result:
    """Builds a task unless it is finished. If another process is building it, waits for that."""
    warehouse = context.warehouse
    if result := warehouse.receipt(key):
        return result
    with warehouse.lock(f"task-{key}"):
        if result := warehouse.receipt(key):
            return result
        job = Job(task, warehouse)
        task.build(job)
        result = Result(key=key, files=job.files, facts=job.facts)
        warehouse.keep_receipt(result)
        return result


def build_each(context: Context, stage: Stage, tasks: dict[str, Task]) -> None:
    for number, (key, task) in enumerate(tasks.items(), 1):
        context.report(f"{stage.name} {number}/{len(tasks)}: {task.name}")
        build(context, key, task)


def judge_and_commit(context: Context, plan: Plan, tables: dict[str, Table]) -> bool:
    """False if the inputs changed meanwhile, in which case the result is discarded."""
    results = plan.kept | {task.name: build(context, key, task) for key, task in plan.tasks.items()}
    # Two runs at once give one verdict: the second finds that of the first.
    with context.warehouse.lock(f"gate-{plan.stage.name}-{plan.partition}"):
        judgement_key = plan.judgement_key(context)
        if context.warehouse.manifest().partition(plan.stage.name, plan.partition).judged == judgement_key:
            return True
        return _judge_and_commit(context, plan, results, judgement_key, tables)


def _judge_and_commit(
    context: Context, plan: Plan, results: dict[str, Result], judgement_key: str, tables: dict[str, Table]
) -> bool:
    stage = plan.stage
    held_by = None
    if results:
        outputs = [file for _, result in sorted(results.items()) for file in result.files]
        inputs = {file: None for task in plan.tasks.values() for files in task.reads.values() for file in files}
        held_by = gate.judge(context, gate.Subject(stage.name, plan.partition, outputs, list(inputs), tables))
    with context.warehouse.changing_manifest() as manifest:
        latest = plans(context, stage, manifest).get(plan.partition)
        if latest is None or latest.key != plan.key:
            return False
        partitions = manifest.stages.setdefault(stage.name, {})
        if results:
            good = results if held_by is None else manifest.partition(stage.name, plan.partition).results
            partitions[plan.partition] = Partition(results=good, judged=judgement_key, held_by=held_by)
        else:
            partitions.pop(plan.partition, None)
    return True


def record_stage(context: Context, stage: str, started_at: str, seconds: float, tasks: int) -> None:
    run_id = context.run_id
    with Ledger(context.warehouse).open() as ledger:
        context.record_run(ledger, started_at)
        insert(ledger, "stage_runs", run_id=run_id, stage=stage, started_at=started_at, seconds=seconds, tasks=tasks)


@contextmanager
def recorded(context: Context, stage: str, tasks: int) -> Iterator[None]:
    started_at, started = now(), time.perf_counter()
    try:
        yield
    finally:
        record_stage(context, stage, started_at, time.perf_counter() - started, tasks)


def run_stage(context: Context, stage: Stage, tables: dict[str, Table], only: Collection[str] | None = None) -> bool:
    """Brings a stage up to date, in every partition or `only` in some. False if there was nothing to do."""
    todo = pending(context, stage, only)
    if not todo:
        return False
    tasks = {key: task for plan in todo for key, task in unbuilt(context, plan).items()}
    with recorded(context, stage.name, len(tasks)):
        build_each(context, stage, tasks)
        # Inputs that change during a run are planned once more; if they keep changing, the next run has them.
        committed = [judge_and_commit(context, plan, tables) for plan in todo]
        if not all(committed):
            for plan in pending(context, stage, only):
                judge_and_commit(context, plan, tables)
    return True
