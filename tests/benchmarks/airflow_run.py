"""Times a folder of dumps through a real Airflow scheduler.

python -m tests.benchmarks.airflow_run DUMPS [--warehouse DIR] [--config FILE] [--workers N] [--compare]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from datetime import datetime
from pathlib import Path

from infoflow.launcher.local import local_airflow

LOADERS = ("infoflow_asx", "infoflow_rna")
POLL_SECONDS = 2


def started(home, dumps, warehouse, config=None, workers=0, scheduler=None, **settings):
    """An Airflow that runs only when triggered, unless `settings` give it a schedule."""
    paths = {"dumps": Path(dumps).resolve(), "warehouse": Path(warehouse).resolve()}
    if config:
        paths["config"] = Path(config).resolve()
    overrides = {"infoflow": paths | {"schedule": "", "settle_seconds": 0} | settings, "scheduler": scheduler or {}}
    return local_airflow(Path(home), 0, workers, overrides)


def trigger(airflow, *dag_ids, **params):
    for dag_id in dag_ids:
        airflow.api(f"dags/{dag_id}/dagRuns", {"logical_date": None, "conf": params})


def runs(airflow):
    return airflow.api("dags/~/dagRuns?limit=100&order_by=-id")["dag_runs"]


def finish(airflow, timeout=1800):
    """Waits until no DAG is running or about to, and gives the runs, the latest first."""
    deadline, before = time.monotonic() + timeout, None
    while time.monotonic() < deadline:
        airflow.check()
        now = runs(airflow)
        # Twice over, since the scheduler needs a turn to make a run of an asset's update.
        if now and all(run["state"] in ("success", "failed") for run in now) and now == before and not _queued(airflow):
            return now
        before = now
        time.sleep(POLL_SECONDS)
    raise TimeoutError(f"Airflow was still at work after {timeout} s")


def _queued(airflow):
    for dag in airflow.api("dags")["dags"]:
        try:
            if airflow.api(f"dags/{dag['dag_id']}/assets/queuedEvents")["total_entries"]:
                return True
        except OSError as error:
            if "with 404" not in str(error):
                raise
    return False


def airflow_seconds(dumps, warehouse, config=None, workers=0, timeout=6 * 3600):
    """From the trigger to the end of the last DAG. Airflow is up beforehand, as a company's is."""
    with tempfile.TemporaryDirectory() as home, started(home, dumps, warehouse, config, workers) as airflow:
        triggered = time.time()
        trigger(airflow, *LOADERS)
        finished = finish(airflow, timeout)
    if failed := [run["dag_id"] for run in finished if run["state"] != "success"]:
        raise RuntimeError(f"{', '.join(failed)} failed. `infoflow run` on the same warehouse says why.")
    return max(datetime.fromisoformat(run["end_date"]).timestamp() for run in finished) - triggered


def command_line_seconds(dumps, warehouse, config=None):
    command = [sys.executable, "-m", "infoflow", "run", dumps, "--warehouse", warehouse]
    began = time.perf_counter()
    subprocess.run([*command, *(["--config", config] if config else [])], check=True, capture_output=True)
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("dumps")
    parser.add_argument("--warehouse", help="keep the result here")
    parser.add_argument("--config")
    parser.add_argument("--workers", type=int, default=0, help="use a Celery cluster with this many workers")
    parser.add_argument("--compare", action="store_true", help="time the command line too")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        seconds = airflow_seconds(given.dumps, given.warehouse or f"{folder}/airflow", given.config, given.workers)
        print(f"Airflow: {seconds:.0f} s")
        if given.compare:
            direct = command_line_seconds(given.dumps, f"{folder}/direct", given.config)
            print(f"Command line: {direct:.0f} s. Airflow adds {seconds - direct:.0f} s, {seconds / direct - 1:.0%}.")


if __name__ == "__main__":
    main()
