"""The DAGs' division of the stages, and the commands that their tasks call. Needs no Airflow."""

import json
import runpy

import pytest

from infoflow import resources
from infoflow.cli.stage import batches
from infoflow.stages import STAGES
from tests.dags.sample import add_news, add_scan, add_unreadable_year, by_command_line

FLOW = runpy.run_path(str(resources.DAGS / "infoflow_dags" / "flow.py"))
PARTS = FLOW["PARTS"]


@pytest.fixture
def stage(infoflow, dumps):
    def call(*arguments, status=0):
        return json.loads(infoflow("stage", *arguments, "--dumps", dumps.root, status=status).stdout)

    return call


def test_the_dags_run_every_stage_and_no_other():
    assert {name for part in PARTS for name in part.stages} == {*STAGES, "publish"}


def test_each_dag_hands_over_to_every_stage_that_comes_after_it():
    for part in PARTS:
        later = {name for other in PARTS if part in other.follows for name in other.stages}
        assert later - {"extract"} <= set(part.hands_to), part.name


def test_the_steps_in_the_order_of_the_dags_leave_nothing_and_give_the_tables_of_a_run(
    stage, dumps, infoflow, tmp_path
):
    for day, amount in [("2024-06-03", 11), ("2024-06-10", 12), ("2024-06-17", 13)]:
        add_news(dumps, day, amount)
    dumps.label("a11", "s11", 1)
    done = []
    while name := stage("plan", *[name for part in PARTS for name in part.stages])["stage"]:
        done.append(name)
        if name == "publish":
            assert stage("publish") == {"published": True}
            continue
        for batch in stage("plan", name, "--workers", 2)["batches"]:
            shards = [f"--shard={shard}" for shard in batch["shards"]]
            assert stage("build", name, "--partition", batch["partition"], *shards) == {"built": len(shards)}
        assert stage("gate", name) == {"held_back": []}
    assert len(done) == len(set(done))  # no stage came before one that it reads
    assert len(infoflow.query("from pair_scores where is_link")) >= 3
    assert infoflow.tables() == by_command_line(dumps, tmp_path).tables()


def test_ocr_first_takes_the_scans_that_have_stories(stage, dumps, infoflow):
    add_scan(dumps, "faxed", "WOM", "2024-06-03")
    infoflow.run_stages(dumps, "load_asx", "merge", "extract")
    assert stage("plan", "ocr")["batches"] == [{"partition": "2024", "shards": ["2024-06-03 with stories, part 1"]}]
    stage("gate", "ocr")
    assert stage("plan", "ocr")["batches"] == [{"partition": "2024", "shards": ["2024-06-03 without stories, part 1"]}]


def test_a_failed_gate_exits_1_for_its_own_year_only_and_is_not_planned_again(stage, dumps, infoflow):
    add_news(dumps, "2024-06-03", 11)
    add_unreadable_year(dumps, 2023)
    infoflow.run_stages(dumps, "load_asx", "merge")
    assert stage("gate", "extract", status=1) == {"held_back": ["2023"]}
    assert stage("gate", "extract", "--partition", 2024) == {"held_back": []}
    assert stage("plan", "extract", "pair")["stage"] == "pair"


def test_files_that_are_still_being_copied_wait(stage, dumps):
    add_news(dumps, "2024-06-03", 11)
    assert stage("plan", "load_asx", "load_rna", "--settle-seconds", 3600)["stage"] is None
    assert stage("plan", "load_asx", "load_rna")["stage"] == "load_asx"


def test_a_year_limits_what_is_loaded(stage, dumps):
    add_news(dumps, "2023-06-05", 11)
    add_news(dumps, "2024-06-03", 12)
    assert [batch["partition"] for batch in stage("plan", "load_rna", "--year", 2023)["batches"]] == ["2023"]


def test_dumps_that_are_not_mounted_stop_a_step(infoflow, dumps):
    assert "mounted" in infoflow("stage", "gate", "extract", "--dumps", dumps.root, status=2).stderr


@pytest.mark.parametrize(("workers", "sizes"), [(1, [52, 2, 0]), (4, [18, 17, 17, 2, 0]), (500, [1] * 54 + [0])])
def test_years_share_the_workers_and_each_shard_is_in_one_batch(workers, sizes):
    shards = {"2023": [f"week {number}" for number in range(52)], "2024": ["a", "b"], "2025": []}
    made = list(batches(shards, workers))
    assert [len(batch["shards"]) for batch in made] == sizes
    for year, names in shards.items():
        assert sorted(name for batch in made if batch["partition"] == year for name in batch["shards"]) == sorted(names)
