"""Each suite passes on what the pipeline really makes, and each expectation catches the fault planted for it."""

import json

import polars as pl
import pytest

from infoflow import runner
from infoflow.quality import gate
from infoflow.stages import STAGES, TABLES
from infoflow.warehouse.ledger import Ledger
from infoflow.warehouse.tasks import Job, Task
from tests.support import Dumps, Infoflow
from tests.warehouse.corpus import write_year

GATES = ("pair", "analyse", "evidence", "features", "train", "score")


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suites")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    write_year(dumps, 2024)
    infoflow.run(dumps)
    return infoflow


def judged(infoflow, name, changes):
    """The outcomes of a gate on its real files, after `changes` to some tables."""
    context, manifest = infoflow.context(), infoflow.warehouse.manifest()
    [plan] = runner.plans(context, STAGES[name], manifest).values()
    outputs = [file for result in manifest.partition(name, plan.partition).results.values() for file in result.files]
    inputs = list({file: None for task in plan.tasks.values() for files in task.reads.values() for file in files})
    for table, change in changes.items():
        files = outputs if TABLES[table] in STAGES[name].writes else inputs
        job = Job(Task(plan.partition, "planted", print), infoflow.warehouse)
        job.write(TABLES[table], change(infoflow.stored(table)))
        files[:] = [file for file in files if file.table != table] + job.files
    gate.judge(context, gate.Subject(name, plan.partition, outputs, inputs, TABLES))
    latest = "select * from gate_results where validation_id = (select max(validation_id) from validations)"
    results = {row["expectation"]: row for row in Ledger(infoflow.warehouse).rows(latest)}
    assert not any(str(row["observed"]).startswith("error") for row in results.values()), results
    return results


def first(**values):
    """Sets columns of the first row."""
    is_first = pl.int_range(pl.len()) == 0
    return lambda rows: rows.with_columns(
        pl.when(is_first).then(pl.lit(value)).otherwise(name).alias(name) for name, value in values.items()
    )


def every(**values):
    return lambda rows: rows.with_columns(pl.lit(value).alias(name) for name, value in values.items())


def many(copies, column="story_id", **values):
    """Copies of every row under new ids."""
    return lambda rows: pl.concat(
        every(**values)(rows).with_columns(pl.col(column) + f"-{copy}") for copy in range(copies)
    )


def doubled(rows):
    return pl.concat([rows, rows.head(1)])


def shortened(rows):
    return rows.slice(1)


def emptied(rows):
    return rows.clear()


PLANTED = [
    ("pair", "unique_keys", "failed", {"pairs": doubled}),
    ("pair", "known_documents", "failed", {"pairs": first(story_id="unknown")}),
    ("pair", "known_documents", "failed", {"pairs": first(announcement_id=None)}),
    ("pair", "lag_bounds", "failed", {"pairs": first(lag_seconds=-7 * 86_400 - 1)}),
    ("pair", "enough_pairs", "warned", {"pairs": emptied}),
    ("pair", "no_pair_flood", "warned", {"pairs": lambda rows: many(2001)(rows.head(1))}),
    ("analyse", "offsets_fit_text", "failed", {"story_sentences": first(offset_end=9999)}),
    ("analyse", "offsets_fit_text", "failed", {"announcement_sentences": first(offset_start=None)}),
    ("analyse", "every_text_is_split", "failed", {"announcement_sentences": emptied}),
    ("evidence", "known_pairs", "failed", {"pair_sentences": first(story_id="unknown")}),
    ("evidence", "known_pairs", "failed", {"figure_matches": first(story_id="unknown")}),
    ("evidence", "known_roles", "failed", {"pair_sentences": first(role="gossip")}),
    ("evidence", "figures_agree", "failed", {"figure_matches": first(story_value=1e15)}),
    ("features", "row_accounting", "failed", {"pair_features": emptied}),
    ("features", "row_accounting", "failed", {"pair_features": doubled}),
    ("features", "finite_features", "failed", {"pair_features": first(best_passage=float("inf"))}),
    ("features", "finite_features", "failed", {"pair_features": first(shared_figures=None)}),
    ("features", "some_evidence", "warned", {"pair_features": many(5, best_passage=0, shared_figures=0)}),
    ("train", "all_tasks_scored", "failed", {"model_tasks": shortened}),
    ("train", "all_tasks_scored", "failed", {"model_tasks": emptied}),
    ("train", "model_quality", "warned", {"model_tasks": every(f_score=0.59)}),
    ("score", "row_accounting", "failed", {"pair_scores": shortened}),
    ("score", "valid_probabilities", "failed", {"pair_scores": first(p_back=float("nan"))}),
    ("score", "valid_probabilities", "failed", {"pair_scores": first(p_link=None)}),
    ("score", "scores_imply_link", "failed", {"pair_scores": first(is_link=False, is_anly=True)}),
]


def test_the_real_output_meets_every_expectation(loaded):
    outcomes = loaded.query("select gate, outcome from gate_results where gate in ? group by all", list(GATES))
    assert {name for name, outcome in outcomes if outcome == "passed"} == set(GATES)
    assert {outcome for _, outcome in outcomes} <= {"passed", "not_applicable"}


@pytest.mark.parametrize(("name", "expectation", "outcome", "changes"), PLANTED)
def test_a_planted_fault_is_caught_with_its_rows(loaded, name, expectation, outcome, changes):
    result = judged(loaded, name, changes)[expectation]
    assert result["outcome"] == outcome
    assert json.loads(result["failing_rows"])


def test_every_expectation_has_a_planted_fault():
    planted = {(name, expectation) for name, expectation, _, _ in PLANTED}
    planted |= {("score", "score_drift"), ("score", "matches_peak_near_zero_lag")}
    assert planted == {(name, each["meta"]["name"]) for name in GATES for each in gate.read_suite(name)["expectations"]}


def test_a_model_without_figures_has_no_quality_to_judge(loaded):
    assert judged(loaded, "train", {"model_tasks": every(f_score=None)})["model_quality"]["outcome"] == "not_applicable"


@pytest.mark.parametrize(("hours", "outcome"), [(0, "passed"), (2, "passed"), (11, "warned"), (-10, "warned")])
def test_strong_matches_that_peak_hours_away_suggest_a_wrong_time_zone(loaded, hours, outcome):
    changes = {"pairs": lambda rows: rows.with_columns(pl.col("lag_seconds") + hours * 3600)}
    result = judged(loaded, "score", changes)["matches_peak_near_zero_lag"]
    assert result["outcome"] == outcome
    assert [row["peak_lag_hours"] for row in json.loads(result["failing_rows"])] == [hours] * (outcome == "warned")


def test_scores_that_drift_from_the_published_ones_warn(loaded):
    warehouse = loaded.warehouse
    job = Job(Task("2023", "earlier", print), warehouse)
    job.write(TABLES["pair_scores"], many(20, is_link=True)(loaded.stored("pair_scores")))
    with warehouse.changing_manifest() as manifest:
        real = manifest.stages["score"]["2024"]
        result = next(iter(real.results.values())).model_copy(update={"files": job.files})
        manifest.stages["earlier"] = {"2023": real.model_copy(update={"results": {"earlier": result}})}
    try:
        for is_link, outcome in ((True, "passed"), (False, "warned")):
            changes = {"pair_scores": lambda rows, is_link=is_link: every(is_link=is_link)(rows)}
            assert judged(loaded, "score", changes)["score_drift"]["outcome"] == outcome
    finally:
        with warehouse.changing_manifest() as manifest:
            del manifest.stages["earlier"]


def test_every_stage_has_a_suite_that_explains_itself():
    for name in STAGES:
        for each in gate.read_suite(name)["expectations"]:
            assert each["description"] and each["meta"]["advice"] and each["severity"] in ("critical", "warning")
