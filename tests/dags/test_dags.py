"""The DAG files as another Airflow loads them."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import infoflow
from infoflow.stages import STAGES
from tests.dags.sample import need_airflow
from tests.support import Infoflow

# In a process of its own, since importing Airflow rewires logging and warnings.
DESCRIBE = """
import json, sys
sys.modules["infoflow"] = None  # it is in another environment
sys.path.insert(0, sys.argv[1])
from airflow.dag_processing.dagbag import DagBag

bag = DagBag(sys.argv[1])
assert not bag.import_errors, bag.import_errors
def describe(task):
    return {
        "settings": [task.pool, task.queue, task.retries, task.execution_timeout.total_seconds()],
        "notifies": "getuser" in repr(task.on_failure_callback),
        "outlets": [asset.name for asset in task.outlets],
    }
def triggers(dag):
    return [asset.name for asset in getattr(getattr(dag.timetable, "asset_condition", None), "objects", [])]
print(json.dumps({
    name: {
        "doc": dag.doc_md, "params": list(dag.params), "triggers": triggers(dag),
        "tasks": {task.task_id: describe(task) for task in dag.tasks},
    }
    for name, dag in bag.dags.items()
}))
"""


@pytest.fixture(scope="module")
def dags(tmp_path_factory):
    need_airflow()
    folder = tmp_path_factory.mktemp("company")
    Infoflow(folder / "warehouse")("airflow", "--copy-dags", folder / "dags")
    settings = {"POOL": "heavy", "QUEUE": "pdf", "RETRIES": "5", "TIMEOUT_HOURS": "1", "ON_FAILURE": "getpass.getuser"}
    environment = {f"AIRFLOW__INFOFLOW__{name}": value for name, value in settings.items()}
    environment |= {"AIRFLOW_HOME": str(folder), "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "300"}
    command = [sys.executable, "-c", DESCRIBE, folder / "dags"]
    described = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, check=False)
    assert described.returncode == 0, described.stderr
    return json.loads(described.stdout.splitlines()[-1])


def test_these_dags_are_chained_by_these_assets(dags):
    chained = {name: (dag["triggers"], dag["tasks"]["hand_over"]["outlets"]) for name, dag in dags.items()}
    assert chained == {
        "infoflow_asx": ([], ["infoflow_announcements"]),
        "infoflow_rna": ([], ["infoflow_stories"]),
        "infoflow_features": (["infoflow_announcements", "infoflow_stories", "infoflow_scans"], ["infoflow_features"]),
        "infoflow_models": (["infoflow_features"], ["infoflow_published"]),
        "infoflow_ocr": (["infoflow_published"], ["infoflow_scans"]),
    }


def test_every_stage_has_its_own_plan_build_and_gate(dags):
    steps = {name for dag in dags.values() for name in dag["tasks"] if "." in name}
    assert steps == {f"{stage}.{step}" for stage in STAGES for step in ("plan", "build", "gate")}


def test_the_settings_reach_every_task_and_a_failure_is_notified_once(dags):
    for dag in dags.values():
        for name, task in dag["tasks"].items():
            assert task["settings"] == ["heavy", "pdf", 5, 3600]
            assert task["notifies"] == (name != "report_failure")


def test_each_dag_has_a_runbook_and_the_loaders_take_a_year(dags):
    assert all("infoflow waive" in dag["doc"] for dag in dags.values())
    assert {name for name, dag in dags.items() if dag["params"] == ["year"]} == {"infoflow_asx", "infoflow_rna"}


def test_the_package_never_imports_airflow():
    package = Path(infoflow.__file__).parent
    sources = [path for path in package.rglob("*.py") if "dags" not in path.relative_to(package).parts]
    assert [path for path in sources if re.search(rb"(?m)^\s*(from|import) airflow\b", path.read_bytes())] == []
