import math
import subprocess
import sys

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from infoflow.features.pair import PAIR, PAIRS
from infoflow.models.estimator import TASKS, decide
from infoflow.models.evidence import EvidenceModel
from infoflow.models.paper import PaperModel
from infoflow.models.registry import Registry
from tests.evaluation.corpus import label_company, write_company
from tests.support import Dumps, Infoflow

UNLABELLED = 8


@pytest.fixture(scope="module")
def infoflow(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    for n in range(UNLABELLED):
        write_company(dumps, n)
        label_company(dumps, n)
    write_company(dumps, UNLABELLED)
    infoflow.configure('[model]\nrecipe = "paper"')
    infoflow.run(dumps)
    return infoflow


def prepare(infoflow, *conditions):
    pairs = infoflow.stored(PAIRS.name).filter(True, *conditions)
    return PaperModel.prepare(lambda table: infoflow.stored(table.name).lazy(), pairs, "Australia/Sydney")


@pytest.fixture(scope="module")
def prepared(infoflow):
    return prepare(infoflow)


@pytest.fixture(scope="module")
def labels(infoflow):
    return infoflow.stored("majority_labels")


@pytest.fixture(scope="module")
def model(infoflow):
    return Registry(infoflow.warehouse).load(infoflow.stored("pair_scores")["model_id"][0])


def test_a_run_scores_a_new_company_and_gives_up_the_link_beyond_a_day(infoflow):
    query = "select story_id, is_link, is_first, p_link = 0 from pair_scores where announcement_id = 'a8' order by 1"
    assert infoflow.query(query) == [
        ("first8", True, True, False),
        ("late8", False, False, True),
        ("later8", True, False, False),
        ("port8", False, False, False),
        ("rain8", False, False, False),
    ]
    assert infoflow.query("select distinct recipe, list(scored_by) from model_tasks group by recipe") == [
        ("paper", ["trained", "trained", "starter", "starter"])
    ]


def test_a_saved_model_scores_as_the_fitted_one_whatever_else_is_in_the_batch(infoflow, prepared, labels, model):
    is_new = pl.col("announcement_id") == "a8"
    fitted = PaperModel.fit(prepared, labels).predict(prepared).filter(is_new)
    assert_frame_equal(model.predict(prepare(infoflow, is_new)), fitted)


def test_the_model_is_data_and_holds_nothing_of_unlabelled_documents(model, tmp_path):
    model.save(tmp_path)
    assert {path.suffix for path in tmp_path.glob("*.*")} == {".json", ".parquet"}
    terms = set(pl.read_parquet(tmp_path / "frequencies.parquet")["term"])
    assert "mulgah" in terms
    assert "mulgai" not in terms
    assert ("shared_title_2g", "record profit") in pl.read_parquet(tmp_path / "weights-link.parquet").drop(
        "weight"
    ).rows()


def test_the_starter_keeps_an_unlabelled_task_in_step_with_this_link(prepared, labels, model):
    starter = EvidenceModel.fit(prepared.for_starter, labels.clear()).predict(prepared.for_starter)
    both = model.predict(prepared).join(starter, on=PAIR, suffix="_starter").filter(pl.col("story_id") == "later8")
    (row,) = both.to_dicts()
    assert row["p_anly"] / row["p_link"] == pytest.approx(row["p_anly_starter"] / row["p_link_starter"])


def test_with_no_labels_the_starter_scores_everything_within_the_day(prepared, labels):
    scored = decide(PaperModel.fit(prepared, labels.clear()).predict(prepared))
    assert scored.filter("is_link", announcement_id="a8")["story_id"].to_list() == ["first8", "later8"]


def test_a_shard_with_no_pair_within_the_day_scores_zero(infoflow, model):
    scored = model.predict(prepare(infoflow, pl.col("story_id") == "late8"))
    assert scored.select(f"p_{task}" for task in TASKS).rows() == [(0, 0, 0, 0)]
    (cause,) = {(reason.description, reason.value) for reason in model.reasons(scored["inputs"][0].to_list())}
    assert cause == ("hours of lag, beyond the recipe's cut-off of 24", 50)


def test_the_reasons_add_up_to_the_stored_score(infoflow, model):
    (row,) = infoflow.stored("pair_scores").filter(story_id="later8").to_dicts()
    reasons = model.reasons(row["inputs"])
    log_odds = {reason.description: reason.log_odds for reason in reasons if reason.task == "link"}
    assert 1 / (1 + math.exp(-sum(log_odds.values()))) == pytest.approx(row["p_link"], abs=1e-5)
    assert log_odds["words in both texts"] > 0
    assert {reason.task for reason in reasons} == set(TASKS)


def test_planning_with_the_recipe_imports_nothing_heavy():
    script = "import sys, infoflow.models.paper; print(sorted({'sklearn', 'scipy', 'nltk'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
