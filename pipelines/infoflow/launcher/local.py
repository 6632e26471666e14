"""Runs Airflow's components one by one: `airflow standalone` would serve logs on every interface."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock, Timeout

from infoflow import resources
from infoflow.errors import InputError
from infoflow.launcher import settings
from infoflow.launcher.api import Api
from infoflow.launcher.processes import LOOPBACK, Processes, free_port
from infoflow.launcher.servers import start_postgres, start_redis

AIRFLOW = [sys.executable, "-P", "-m", "airflow"]


@dataclass(frozen=True)
class LocalAirflow:
    api: Api
    processes: Processes
    workers: list[str]

    def check(self) -> None:
        self.processes.check(dispensable=self.workers)


def _environment(home: Path) -> dict[str, str]:
    """The settings of another Airflow would lead this one to that one's database."""
    ours = ("AIRFLOW__INFOFLOW__", "AIRFLOW_CONN_")
    kept = {name: text for name, text in os.environ.items() if name.startswith(ours) or not name.startswith("AIRFLOW")}
    no_proxy = ",".join(filter(None, [LOOPBACK, kept.get("no_proxy") or kept.get("NO_PROXY")]))
    return kept | {"AIRFLOW_HOME": str(home), "no_proxy": no_proxy, "NO_PROXY": no_proxy}


def _has_dags(api: Api) -> bool:
    try:
        errors = api("importErrors")["import_errors"]
    except ConnectionError:
        return False
    if errors:
        raise InputError(f"Airflow cannot load {errors[0]['filename']}:\n{errors[0]['stack_trace']}")
    return api("dags")["total_entries"] >= len(list(resources.DAGS.glob("*.py")))


@contextmanager
def local_airflow(home: Path, port: int, workers: int, overrides: settings.Settings) -> Iterator[LocalAirflow]:
    """With `workers`, a Celery cluster on PostgreSQL and Redis; with none, one machine on SQLite."""
    home = home.resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(home / "running.lock", timeout=0))
        except Timeout:
            raise InputError(f"An Airflow is already running in {home}.") from None
        api = Api(free_port(port), settings.password(home))
        processes = Processes(home / "logs", _environment(home))
        # Not under `home`, which PostgreSQL cannot enter when it runs as another user.
        database_folder = Path(stack.enter_context(TemporaryDirectory(prefix="infoflow-postgres-")))
        stack.callback(processes.stop)

        layers = [settings.one_machine(home, api)]
        if workers:
            database, broker = start_postgres(processes, database_folder), start_redis(processes, home)
            layers.append(settings.cluster(workers, database, broker))
        settings.write(home / "airflow.cfg", *layers, overrides)

        processes.run("migrate", [*AIRFLOW, "db", "migrate"])
        # Before the scheduler starts, so that it never runs the DAGs with the settings of the last start.
        processes.run("serialize", [*AIRFLOW, "dags", "reserialize"])
        processes.start("api-server", [*AIRFLOW, "api-server"])
        processes.start("dag-processor", [*AIRFLOW, "dag-processor"])
        processes.wait_until(lambda: _has_dags(api), "Airflow's API")  # a task that cannot reach it fails
        processes.start("scheduler", [*AIRFLOW, "scheduler", "--skip-serve-logs"])
        names = [f"worker-{number}" for number in range(1, workers + 1)]
        for name in names:
            options = ["--skip-serve-logs", f"--celery-hostname={name}", f"--pid={home / name}.pid"]
            processes.start(name, [*AIRFLOW, "celery", "worker", *options])
        processes.wait_until(lambda: api("monitor/health")["scheduler"]["status"] == "healthy", "The scheduler")
        yield LocalAirflow(api, processes, names)
