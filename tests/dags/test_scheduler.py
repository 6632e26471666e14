"""A real scheduler on one machine."""

import re
import signal
import socket
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from infoflow.labels.log import LabelLog
from infoflow.launcher.api import Api
from tests.benchmarks.airflow_run import LOADERS, finish, runs, started, trigger
from tests.dags.sample import add_news, add_scan, add_unreadable_year, by_command_line, listening, need_airflow, tasks
from tests.support import Dumps, Infoflow

NOTIFIER = """
def note(context):
    with open({path!r}, "a") as file:
        print(context["ti"].task_id, repr(str(context["exception"])), file=file)
"""


def began_backfill(airflow):
    dates = {"from_date": "2020-01-01T00:00:00Z", "to_date": "2020-01-02T00:00:00Z"}
    try:
        return airflow.api("backfills", {"dag_id": "infoflow_asx", **dates})
    except OSError as error:
        if "Retry the request" not in str(error):  # as Airflow says on SQLite while the scheduler writes
            raise
        return False


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    """A scheduled run with a backfill beside it, on a good year and one that fails its gate."""
    need_airflow()
    folder = tmp_path_factory.mktemp("scheduler")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    add_news(dumps, "2024-06-03", 11)
    add_news(dumps, "2024-06-10", 12)
    add_unreadable_year(dumps, 2023)
    dumps.label("a11", "s11", 1)
    notices = folder / "notices.txt"
    (folder / "notifier.py").write_text(NOTIFIER.format(path=str(notices)))
    # Airflow runs the tick that last passed at once, and the next is a year away.
    settings = {"schedule": "0 0 1 1 *", "on_failure": "notifier.note", "retries": 1, "retry_seconds": 1}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(folder), prepend=":")
        with started(folder / "airflow", dumps.root, infoflow.warehouse.root, **settings) as airflow:
            airflow.processes.wait_until(lambda: began_backfill(airflow), "The backfill")
            finished = finish(airflow)
            yield SimpleNamespace(
                airflow=airflow,
                dumps=dumps,
                infoflow=infoflow,
                folder=folder,
                runs=finished,
                tasks=tasks(airflow),
                notices=notices.read_text().splitlines(),
                tables=infoflow.tables(),
                direct_tables=by_command_line(dumps, folder, status=1).tables(),
            )


def run_again(airflow, *dag_ids, **params):
    """The tasks of the runs that follow from triggering these DAGs."""
    earlier = {run["dag_run_id"] for run in runs(airflow)}
    trigger(airflow, *dag_ids, **params)
    finish(airflow)
    return [task for task in tasks(airflow) if task["dag_run_id"] not in earlier]


@pytest.mark.slow
def test_a_backfill_beside_a_scheduled_run_gives_the_tables_of_the_command_line(first_run):
    asx = {run["run_type"]: run for run in first_run.runs if run["dag_id"] == "infoflow_asx"}
    assert asx["backfill"]["start_date"] < asx["scheduled"]["end_date"]
    assert first_run.tables["pair_scores"]
    assert first_run.tables == first_run.direct_tables
    verdicts = "select count(distinct run_id) from gate_results where gate = 'extract' and partition = '2023'"
    assert first_run.infoflow.query(verdicts) == [(1,)]


@pytest.mark.slow
def test_a_failed_gate_is_not_retried_but_fails_its_run_and_is_notified_and_published(first_run):
    failed = {(task["task_id"], task["try_number"]) for task in first_run.tasks if task["state"] == "failed"}
    assert failed == {("extract.gate", 1), ("report_failure", 1)}
    assert {run["dag_id"] for run in first_run.runs if run["state"] == "failed"} == {"infoflow_asx"}
    assert first_run.notices
    assert all(notice.startswith("extract.gate") and "infoflow waive" in notice for notice in first_run.notices)
    published = first_run.infoflow.query("select distinct gate, partition from gate_results where not success")
    assert ("extract", "2023") in published


@pytest.mark.slow
def test_with_nothing_new_no_stage_is_scheduled_and_no_other_dag_starts(first_run):
    again = run_again(first_run.airflow, *LOADERS)
    ran = sorted((task["dag_id"], task["task_id"]) for task in again if task["state"] != "skipped")
    assert ran == [(dag_id, "load_tables.plan") for dag_id in LOADERS]


@pytest.mark.slow
def test_a_label_from_the_web_pages_leads_to_retraining(first_run):
    judgement = {"announcement_id": "a12", "story_id": "s12", "annotator": "web", "is_link": 1, "purpose": "sample"}
    LabelLog(first_run.infoflow.warehouse).append([judgement], "web")
    again = run_again(first_run.airflow, "infoflow_models")
    assert "train.gate" in {task["task_id"] for task in again if task["state"] == "success"}
    assert first_run.infoflow.query("select is_link from labels where annotator = 'web'") == [(True,)]


@pytest.mark.slow
def test_a_scan_is_read_after_a_publish_and_then_published_itself(first_run):
    add_scan(first_run.dumps, "faxed", "ABC", "2024-06-04")
    again = [task for task in run_again(first_run.airflow, "infoflow_asx") if task["state"] == "success"]
    order = [task["task_id"] for task in sorted(again, key=lambda task: task["start_date"])]
    assert order.index("publish") < order.index("ocr.build")
    [(text,)] = first_run.infoflow.query("select text from announcement_texts where announcement_id = 'faxed'")
    assert "record net profit" in text


@pytest.mark.slow
def test_an_unreadable_file_is_retried_and_stops_only_its_own_year(first_run):
    dumps = first_run.dumps
    dumps.story("s13", "WOM", "2024-06-11T10:05:00+10:00", "Wombat shares rise", "The shares rose 2 pct.")
    broken = dumps.root / "rna" / "2022" / "2022-01.csv.gz"
    broken.parent.mkdir()
    broken.write_bytes(b"\x1f\x8b\x08cut short")
    again = run_again(first_run.airflow, "infoflow_rna")
    failed = {(task["task_id"], task["try_number"]) for task in again if task["state"] == "failed"}
    assert failed == {("load_rna.build", 2), ("report_failure", 1)}
    assert first_run.infoflow.query("from pair_scores where story_id = 's13'")
    assert "2022-01.csv.gz" in (first_run.folder / "notices.txt").read_text()

    of_one_year = run_again(first_run.airflow, "infoflow_rna", year=2024)
    assert {task["state"] for task in of_one_year} == {"success", "skipped"}


@pytest.mark.slow
def test_the_command_prints_a_working_login_listens_on_loopback_and_leaves_nothing(tmp_path):
    need_airflow()
    command = [sys.executable, "-m", "infoflow", "airflow", "--port", "0"]
    with psutil.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as launcher:
        try:
            said = ""
            while "Password" not in said and (line := launcher.stdout.readline()):
                said += line
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)", said)[1])
            assert Api(port, re.search(r"Password: +(\S+)", said)[1])("dags")["total_entries"] == 5
            with pytest.raises(OSError, match="401"):
                Api(port, "wrong")("dags")
            assert listening(launcher) == {("127.0.0.1", port)}
            family = launcher.children(recursive=True)
        finally:
            launcher.send_signal(signal.SIGINT)
            launcher.communicate()
    assert launcher.returncode == 0
    assert [each for each in family if each.is_running() and each.status() != psutil.STATUS_ZOMBIE] == []


def test_a_port_that_is_taken_is_refused_at_once(infoflow, dumps, tmp_path):
    need_airflow()
    add_news(dumps, "2024-06-03", 11)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        command = [sys.executable, "-m", "infoflow", "airflow", dumps.root, "--port", str(taken.getsockname()[1])]
        refused = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert refused.returncode == 2
    assert "--port" in refused.stderr
