"""Two real Celery workers, on PostgreSQL and Redis."""

import time
from contextlib import suppress
from importlib.util import find_spec

import psutil
import pytest

from infoflow.launcher.servers import find_program
from tests.benchmarks.airflow_run import LOADERS, finish, started, trigger
from tests.dags.sample import add_news, by_command_line, listening, need_airflow, tasks
from tests.support import need


def is_in_a_shard(worker):
    """A build starts the children that read PDFs only once it is in a shard."""
    for process in worker.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if {"build", "extract"} <= set(process.cmdline()) and process.children():
                return True
    return False


def kill_a_worker_in_a_shard(airflow):
    workers = [psutil.Process(airflow.processes.running[name].pid) for name in airflow.workers]
    deadline = time.monotonic() + 900
    while not (busy := next(filter(is_in_a_shard, workers), None)):
        assert time.monotonic() < deadline, "no worker began to extract"
        time.sleep(0.05)
    for process in [busy, *busy.children(recursive=True)]:  # as when its machine loses power
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.mark.slow
def test_killing_one_of_two_workers_in_a_shard_gives_the_tables_of_a_single_process(dumps, infoflow, tmp_path):
    need_airflow()
    need(find_spec("celery"), "Celery (the `cluster` extra)")
    need(find_program("initdb") and find_program("redis-server"), "PostgreSQL and Redis")
    for amount, day in enumerate(["03", "04", "10", "11", "17", "18", "24", "25"], 11):
        add_news(dumps, f"2024-06-{day}", amount)
    quick = {"scheduler": {"task_instance_heartbeat_timeout": 30}, "retry_seconds": 1}

    with started(tmp_path / "airflow", dumps.root, infoflow.warehouse.root, workers=2, **quick) as airflow:
        trigger(airflow, *LOADERS)
        kill_a_worker_in_a_shard(airflow)
        assert {run["state"] for run in finish(airflow)} == {"success"}
        tries = sorted(task["try_number"] for task in tasks(airflow, "task_id=extract.build") if task["try_number"])
        assert len(tries) == 2
        assert tries[-1] == 2
        for name in airflow.workers:
            assert "succeeded" in (airflow.processes.logs / f"{name}.log").read_text()
        servers = [psutil.Process(each.pid) for each in airflow.processes.running.values() if each.poll() is None]
        addresses = [address.ip for server in servers for address in listening(server)]
        assert addresses == ["127.0.0.1"] * 3  # PostgreSQL, Redis and the API

    assert len(infoflow.query("from pair_scores")) > 8
    assert infoflow.tables() == by_command_line(dumps, tmp_path).tables()
