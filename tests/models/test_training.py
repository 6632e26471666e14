import math
import random
import shutil

import polars as pl
import pytest

from infoflow.labels.log import LabelLog
from infoflow.models.folds import with_folds
from infoflow.models.registry import Registry
from tests.support import Dumps, Infoflow

COMPANIES = [f"C{number:02}" for number in range(15)]
RETRAINING = ("labels", "train", "score")


def write_company(dumps, ticker, day="2025-07-08"):
    profit = random.Random(ticker).randint(101, 999) / 10
    dumps.announcement(
        ticker, ticker, f"{day}T09:00:00+10:00", "Result", f"Net profit from smelting was ${profit} million."
    )
    dumps.story(f"{ticker}-report", ticker, f"{day}T09:05:00+10:00", f"Smelting net profit A${profit} mln")
    dumps.story(f"{ticker}-weather", ticker, f"{day}T18:00:00+10:00", "Cyclone nears the Pilbara coast")


@pytest.fixture(scope="module")
def unlabelled(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    for ticker in COMPANIES:
        write_company(dumps, ticker)
    infoflow.run(dumps)
    return folder


@pytest.fixture
def infoflow(unlabelled, tmp_path):
    shutil.copytree(unlabelled, tmp_path, dirs_exist_ok=True)
    return Infoflow(tmp_path / "warehouse")


def judge(infoflow, dumps, companies, purpose="sample"):
    judgements = [
        {
            "announcement_id": ticker,
            "story_id": f"{ticker}-{story}",
            "annotator": "a",
            "is_link": is_link,
            "purpose": purpose,
        }
        for ticker in companies
        for story, is_link in (("report", True), ("weather", False))
    ]
    LabelLog(infoflow.warehouse).append(judgements, "test")
    infoflow.run_stages(dumps, *RETRAINING)


def model_id(infoflow):
    return infoflow.stored("pair_scores")["model_id"].unique().item()


def test_a_task_with_labels_is_trained_and_the_starter_keeps_the_others(infoflow, dumps):
    judge(infoflow, dumps, COMPANIES)
    scored_by = dict(infoflow.stored("model_tasks")["task", "scored_by"].rows())
    assert scored_by == {"link": "trained", "first": "starter", "back": "starter", "anly": "starter"}
    assert model_id(infoflow).endswith("+starter-first-back-anly")


@pytest.mark.parametrize(("companies", "purpose"), [(COMPANIES[:3], "sample"), (COMPANIES, "held_out")])
def test_too_few_labels_and_held_out_labels_train_nothing(infoflow, dumps, companies, purpose):
    judge(infoflow, dumps, companies, purpose)
    assert model_id(infoflow).startswith("starter")


def test_a_model_that_is_worse_out_of_fold_is_not_promoted(infoflow, dumps):
    # The queue's labels train but do not evaluate, and these are all wrong.
    wrong = [
        {
            "announcement_id": ticker,
            "story_id": f"{ticker}-{story}",
            "annotator": "a",
            "is_link": is_link,
            "purpose": "queue",
        }
        for ticker in COMPANIES[5:]
        for story, is_link in (("report", False), ("weather", True))
    ]
    LabelLog(infoflow.warehouse).append(wrong, "test")
    judge(infoflow, dumps, COMPANIES[:5])
    decision = infoflow.stored("model_tasks").row(by_predicate=pl.col("task") == "link", named=True)
    assert decision["decision"].startswith("not promoted")
    assert decision["candidate_log_loss"] > decision["starter_log_loss"]
    assert model_id(infoflow).startswith("starter")


def test_new_dumps_do_not_refit_and_an_earlier_model_can_be_pinned(infoflow, dumps):
    starter = model_id(infoflow)
    judge(infoflow, dumps, COMPANIES)
    trained = model_id(infoflow)
    write_company(dumps, "NEW", "2025-07-09")
    infoflow.run(dumps)
    assert model_id(infoflow) == trained != starter

    infoflow.configure(f'model.pin = "{starter}"')
    infoflow.run_stages(dumps, *RETRAINING)
    assert model_id(infoflow) == starter
    assert trained in infoflow("models").output
    infoflow.configure('model.pin = "nonesuch"')
    assert "no model nonesuch" in infoflow.run(dumps, status=2).output


def test_the_reasons_add_up_to_the_score(infoflow, dumps):
    judge(infoflow, dumps, COMPANIES)
    score = infoflow.stored("pair_scores").row(0, named=True)
    reasons = Registry(infoflow.warehouse).load(score["model_id"]).reasons(score["inputs"])
    log_odds = sum(reason.log_odds for reason in reasons if reason.task == "link")
    assert 1 / (1 + math.exp(-log_odds)) == pytest.approx(score["p_link"], abs=1e-5)


def test_folds_keep_a_company_together_or_else_follow_time():
    many = pl.DataFrame({"tickers": [[ticker] for ticker in COMPANIES * 2], "released_at": range(30)})
    assert with_folds(many, 5).group_by("tickers").agg(pl.n_unique("fold"))["fold"].max() == 1
    few = pl.DataFrame({"tickers": [["A"], ["B"]] * 3, "released_at": [1, 2, 3, 4, 5, 6]})
    assert with_folds(few, 3)["fold"].to_list() == [0, 0, 1, 1, 2, 2]
