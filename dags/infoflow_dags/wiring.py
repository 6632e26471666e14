"""Makes a DAG of a part of the pipeline: plan, build and gate for each stage, then an update of its asset."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from airflow.sdk import (
    DAG,
    Asset,
    AssetAny,
    AssetOrTimeSchedule,
    AssetTriggeredTimetable,
    CronTriggerTimetable,
    Param,
    SkipMixin,
    TaskGroup,
    TriggerRule,
    chain,
    conf,
    get_current_context,
    task,
)
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from infoflow_dags import settings
from infoflow_dags.command import VERDICT, infoflow
from infoflow_dags.flow import PUBLISH, Part

Batch = dict[str, Any]  # a partition, and some of its shards

# Short batches let other DAGs' tasks in between them. Airflow maps a task at most 1,024 times.
OCR_BATCHES = min(8 * settings.WORKERS, 800)

YEAR = Param(
    None,
    type=["null", "integer"],
    minimum=1900,
    maximum=2200,
    title="Year",
    description="Load only this year's dumps. Leave it empty to load whatever is new.",
)
RUNBOOK = """
### When a task fails

| Task | Means | Do |
|---|---|---|
| `gate` | An expectation failed. That year keeps its last good version; the others go on and are published | \
The log names the expectation, the rows and the remedy. Mend the dump, or run the `infoflow waive` command \
that it prints. The next run takes it up |
| `plan`, `build`, `publish` | A file cannot be read, a folder is not mounted, or the process died. \
It was retried | Mend what the log names. The next run redoes only the unfinished shards |
| `report_failure` | Another task failed, so this one marks the run as failed | Look at that task |

Nothing needs clearing: each run asks the warehouse what is left to do. Triggering a run at any time is safe.
"""


def asset(part: Part) -> Asset:
    return Asset(f"infoflow_{part.asset}")


def after(*parts: Part, cron: str | None = None) -> AssetTriggeredTimetable:
    """When any of these DAGs updates its asset. Updates that pile up make one run, which does all that is pending."""
    assets = AssetAny(*map(asset, parts))
    if not cron:
        return AssetTriggeredTimetable(assets=assets, batch_asset_events=True)
    clock = CronTriggerTimetable(cron, timezone=conf.get("core", "default_timezone"))
    return AssetOrTimeSchedule(assets=assets, timetable=clock, batch_asset_events=True)


def _first_pending(stages: Sequence[str]) -> str | None:
    return infoflow("plan", *stages)["stage"]


@task.short_circuit
def start(earlier: dict[str, Sequence[str]]) -> bool:
    """Stands aside while an earlier DAG is at work, so that no model is trained on half of a load."""
    ti = get_current_context()["ti"]
    for dag_id, stages in earlier.items():
        if ti.get_dr_count(dag_id, states=["queued", "running"]) and _first_pending(stages):
            print(f"{dag_id} is at work. This DAG will run again after it.")
            return False
    return True


@task(trigger_rule=TriggerRule.ALL_DONE)
def plan(stages: Sequence[str], batches: int) -> list[Batch]:
    """Batches this stage's shards. With none, skips straight to the next stage that has work."""
    answer = infoflow("plan", *stages, f"--workers={batches}")
    if answer["stage"] != stages[0]:
        idle = stages[: stages.index(answer["stage"])] if answer["stage"] else stages
        print(f"Nothing to do for {', '.join(idle)}. Dumps wait until unchanged for {settings.SETTLE_SECONDS:g} s.")
        context = get_current_context()
        later = context["task"].get_flat_relatives(upstream=False)
        SkipMixin().skip(context["ti"], [each for each in later if each.task_id.split(".")[0] in idle])
    return answer["batches"]


@task(map_index_template="{{ batch_name }}", max_active_tis_per_dagrun=settings.WORKERS)
def build(stage: str, batch: Batch) -> Batch:
    """Builds some shards of one year. A shard that is finished is never built again."""
    shards = batch["shards"]
    name = f"{batch['partition']}: {len(shards)} from {shards[0]}" if shards else batch["partition"]
    get_current_context()["batch_name"] = name  # type: ignore[typeddict-unknown-key]
    if shards:
        infoflow("build", stage, f"--partition={batch['partition']}", *(f"--shard={shard}" for shard in shards))
    return batch


@task(trigger_rule=TriggerRule.ALL_DONE)
def gate(stage: str, planned: list[Batch] | None, built: Sequence[Batch]) -> None:
    """Judges each year that was built in full, and commits those that pass. A failed gate is not retried."""
    finished = list(built)
    years = {batch["partition"] for batch in finished}
    years -= {batch["partition"] for batch in planned or () if batch not in finished}
    if not years:
        raise AirflowSkipException("No year was built in full.")
    infoflow("gate", stage, *(f"--partition={year}" for year in sorted(years)))


@task(trigger_rule=TriggerRule.ALL_DONE)
def publish() -> None:
    """Replaces the database and the reports, whatever the gates said."""
    infoflow(PUBLISH)


@task(trigger_rule=TriggerRule.ALL_DONE)
def hand_over(hands_to: Sequence[str], gates: Sequence[str]) -> None:
    """Updates this DAG's asset if a later DAG has work, whoever left it there."""
    # A DAG that closes the loop must have made progress, or a crash would start it again for ever.
    if gates and not any(get_current_context()["ti"].xcom_pull(task_ids=name, key=VERDICT) for name in gates):
        raise AirflowSkipException("Nothing was judged.")
    if not _first_pending(hands_to):
        raise AirflowSkipException("No later DAG has anything to do.")


@task(trigger_rule=TriggerRule.ONE_FAILED, on_failure_callback=None)
def report_failure() -> None:
    """Airflow judges a run by its last tasks, and those go on after a failure."""
    raise AirflowFailException("A task of this run failed. Its own log says why.")


def _steps(stages: Sequence[str]) -> Any:
    """The tasks of the first of these stages."""
    if stages[0] == PUBLISH:
        return publish()
    with TaskGroup(stages[0]) as group:
        # Airflow puts each task's answer in its place when the DAG runs.
        planned: Any = plan(list(stages), OCR_BATCHES if stages[0] == "ocr" else settings.WORKERS)
        built: Any = build.partial(stage=stages[0]).expand(batch=planned)
        gate(stages[0], planned, built)
    return group


def make_dag(part: Part, runbook: str | None, schedule: Any, params: Any = None) -> DAG:
    priority = 1 if part.is_background else 2
    gates = [f"{stage}.gate" for stage in part.stages] if part.is_background else []
    with DAG(
        part.dag_id,
        description=runbook and runbook.splitlines()[0],
        doc_md=f"{runbook}{RUNBOOK}",
        schedule=schedule,
        start_date=datetime(2000, 1, 1, tzinfo=UTC),
        catchup=False,
        max_active_runs=1,
        max_active_tasks=settings.WORKERS + 1,
        params=params,
        default_args=settings.TASK_DEFAULTS | {"priority_weight": priority, "weight_rule": "absolute"},
        tags={"infoflow"},
    ) as dag:
        chain(
            *([start({each.dag_id: list(each.stages) for each in part.follows})] if part.follows else []),
            *(_steps(part.stages[index:]) for index in range(len(part.stages))),
            hand_over.override(outlets=[asset(part)])(list(part.hands_to), gates),
        )
        list(dag.tasks) >> report_failure()
    return dag
