"""Each fault, with real processes. `Scenario.check_recovery` says what must hold afterwards."""

import random
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from infoflow.warehouse.store import Warehouse
from tests.faults import Scenario, published_tables
from tests.support import need

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    return Scenario(tmp_path_factory.mktemp("faults"))


@pytest.fixture
def scenario(prepared):
    prepared.reset()
    return prepared


@pytest.mark.parametrize("stage", ["extract", "labels", "train", "publish"])
def test_a_killed_run_loses_nothing(scenario, stage):
    run = scenario.start()
    run.wait_for(stage)
    time.sleep(random.Random(stage).uniform(0, 0.2))
    run.kill()
    assert run.finish() == -signal.SIGKILL
    scenario.check_recovery()


@pytest.mark.parametrize("stage", ["extract", "evidence"])
def test_ctrl_c_ends_a_run_with_one_message(scenario, stage):
    run = scenario.start()
    run.wait_for(stage)
    time.sleep(0.05)
    run.ctrl_c()
    assert run.finish() == 130
    assert "Interrupted. Finished work is kept" in run.output
    scenario.check_recovery()


def test_two_runs_at_once(scenario):
    runs = [scenario.start(), scenario.start()]
    assert [run.finish() for run in runs] == [0, 0]
    assert published_tables(scenario.warehouse)["pair_scores"] == scenario.after["pair_scores"]
    scenario.run_to_the_end()
    scenario.check_result(with_history=False)


def test_a_backfill_beside_a_scheduled_run(scenario):
    scheduled = scenario.start("--year", 2025)
    scheduled.wait_for("extract")
    backfill = scenario.start("--year", 2023)
    assert (scheduled.finish(), backfill.finish()) == (0, 0)
    scenario.run_to_the_end()
    scenario.check_result(with_history=False)


HOLDER = """
import sys, duckdb
connection = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "reading")
if sys.argv[2] == "writing":
    connection.execute("create table mine as select 1 as one")
query = "select count(text) from announcements join announcement_texts using (announcement_id)"
for _ in sys.stdin:
    print(connection.sql(query).fetchall()[0][0], flush=True)
"""


@pytest.mark.parametrize("mode", ["reading", "writing"])
def test_an_analyst_holds_the_file_open(scenario, mode):
    arguments = [sys.executable, "-c", HOLDER, scenario.warehouse.database, mode]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as analyst:

        def count():
            print(file=analyst.stdin, flush=True)
            return int(analyst.stdout.readline())

        assert count() == len(scenario.before["announcement_texts"])
        scenario.run_to_the_end()
        assert count() == len(scenario.before["announcement_texts"])
        scenario.check_result()
    scenario.check_result()


def test_a_moved_warehouse_mends_on_the_next_run(scenario, tmp_path):
    moved = Warehouse(Path(shutil.move(scenario.warehouse.root, tmp_path / "it's moved [1]")))
    scenario.warehouse.root.mkdir()
    scenario.run_to_the_end(moved)
    scenario.check_result(moved)


def test_a_warehouse_restored_over_a_newer_one(scenario):
    scenario.run_to_the_end()
    shutil.copytree(scenario.folder / "before", scenario.warehouse.root, dirs_exist_ok=True)
    scenario.check_recovery()


def fill_a_small_disk(folder):
    """Runs where a small disk of its own can be mounted. Each try has more room, so a later writer meets the end."""
    scenario, disk = Scenario(folder), folder / "warehouse"
    shutil.rmtree(disk)
    disk.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "small", disk], check=True)
    shutil.copytree(folder / "before", disk, dirs_exist_ok=True)
    for room_kb in (0, 8, 40, 150, 400, 2000):
        (disk / "ballast").unlink(missing_ok=True)
        (disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).free - room_kb * 1024))
        run = scenario.start()
        assert run.finish() == 2, run.output
        assert "Error: The disk is full." in run.output, run.output
        assert published_tables(scenario.warehouse) == scenario.before
    (disk / "ballast").unlink()
    scenario.check_recovery()


def test_a_full_disk(tmp_path):
    apart = ["unshare", "--user", "--map-root-user", "--mount"]
    need(shutil.which("unshare") and subprocess.run([*apart, "true"]).returncode == 0, "mount namespaces")
    script = "import pathlib, sys, tests.test_faults as tests; tests.fill_a_small_disk(pathlib.Path(sys.argv[1]))"
    subprocess.run([*apart, sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[1], check=True)
