import re

import polars as pl
import pytest

from infoflow.evaluation.experiments import experiments
from infoflow.evaluation.stage import STAGE
from infoflow.labels.log import LabelLog
from infoflow.models.train import labelled_pairs
from infoflow.quality import gate
from infoflow.stages import TABLES, publish_changes
from infoflow.warehouse.ledger import Ledger
from tests.evaluation.corpus import label_company, write_company
from tests.support import Dumps, Infoflow

HOSTILE = "<script>alert(1)</script>"
SYSTEMS = ["bag_of_words", "default", "length", "paper", "starter", "timing"]


@pytest.fixture(scope="module")
def evaluated(tmp_path_factory):
    """Six sampled companies, one from the queue, and two held out that three annotators judged."""
    folder = tmp_path_factory.mktemp("evaluated")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    for n in range(9):
        write_company(dumps, n)
    for n in range(7):
        label_company(dumps, n, purpose="queue" if n == 6 else "sample")
    for n in (7, 8):
        label_company(dumps, n, "ann", "held_out")
        label_company(dumps, n, "bob", "held_out")
        label_company(dumps, n, HOSTILE, "held_out", late=0)
    dumps.story("mistake", "C00", "2024-03-04T07:00:00+11:00", f"Floods ease {HOSTILE}", "Rivers are falling.")
    dumps.label("a0", "mistake", 1, 0, purpose="sample")
    dumps.label("a0", "unknown", 0, 0, purpose="sample")
    infoflow.run(dumps)
    return infoflow, infoflow("evaluate").output


@pytest.fixture
def query(evaluated):
    return evaluated[0].query


def test_the_corpus_and_its_labels_are_counted(query):
    assert query("from evaluation_corpus") == [("announcements", 2024, 9, 1, 9, 1), ("stories", 2024, 46, 1, 46, 1)]
    assert query("select * exclude (task) from evaluation_labels where task = 'link'") == [
        ("all", 46, 28, 28 / 46, 1, 28 / 46),
        ("training", 29, 15, 15 / 29, 1, 15 / 29),
        ("held_out", 8, 4, 1 / 2, 1, 1 / 2),
    ]


def test_kappa_is_the_mean_over_every_two_annotators(query):
    with_the_third = (0.8 - 0.48) / 0.52
    assert query("from evaluation_kappa") == [("link", 3, pytest.approx((1 + 2 * with_the_third) / 3)), ("first", 3, 1)]


def test_every_system_is_cross_validated_on_the_sampled_labels_alone(query):
    rows = query("select task, system, pairs from evaluation_scores where experiment = 'cross_validation' order by all")
    assert rows == [(task, system, 31) for task in ("first", "link") for system in SYSTEMS]


def test_links_beyond_a_day_are_misses_for_the_papers_recipe(query):
    found = "select precision, recall from evaluation_scores where (experiment, task, system) = (?, 'link', 'paper')"
    assert query(found, "cross_validation") == [(1, pytest.approx(12 / 19))]
    assert query(found, "held_out") == [(1, pytest.approx(4 / 6))]


def test_no_split_trains_on_a_held_out_label_or_cross_validates_a_company_that_it_trained_on(evaluated):
    validation, held_out = experiments(labelled_pairs(lambda table: evaluated[0].stored(table.name).lazy()))
    assert len(validation.splits) == 7
    for training, test in validation.splits + held_out.splits:
        assert "held_out" not in training["purpose"]
        assert set(training["announcement_id"]).isdisjoint(test["announcement_id"])
    assert "queue" in held_out.splits[0][0]["purpose"]


def test_the_upper_bound_is_each_annotator_against_the_majority(query):
    upper = query("select task, recall, f_score from evaluation_scores where system = 'annotators'")
    assert upper == [("link", pytest.approx((2 + 4 / 6) / 3), pytest.approx((2 + 0.8) / 3)), ("first", 1, 1)]


def test_subtractive_analysis_leaves_out_each_family_of_the_best_sets(query):
    assert query("select task, count(distinct family) from evaluation_ablation group by task order by task") == [
        ("first", 16),
        ("link", 14),
    ]
    paper = "select f_score from evaluation_scores where experiment = 'cross_validation' and system = 'paper'"
    unused = "select f_without, p_value, significance from evaluation_ablation where family = 'announcement_title_2g'"
    assert query(unused) == [(*query(f"{paper} and task = 'link'")[0], 1, "")]


def test_the_learning_curve_runs_from_the_starter_to_the_default(query):
    curve = dict(query("select labelled_pairs, f_score from evaluation_learning where task = 'link'"))
    ends = dict(
        query("select system, f_score from evaluation_scores where (experiment, task) = ('cross_validation', 'link')")
    )
    assert (list(curve), curve[0], curve[36]) == ([0, 10, 30, 36], ends["starter"], ends["default"])


def test_the_wrong_label_is_the_worst_error(query):
    assert query("select story_id, system, truth from evaluation_errors where task = 'link' limit 1") == [
        ("mistake", "default", True)
    ]


def test_the_report_is_one_offline_page_in_which_data_stays_text(evaluated):
    infoflow, output = evaluated
    page = (infoflow.warehouse.reports / "evaluation.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "Floods ease &lt;script&gt;" in page
    assert "<td>&lt;script&gt;" in page
    assert page.count("<img") == 7
    assert all(link.startswith(("#", "data:")) for link in re.findall(r'(?:src|href)="([^"]*)"', page))
    for text in (page, output):
        assert "Left out: 1 of 47 labelled pairs" in text
        assert "there are no figures for BACK, ANLY" in text


def test_a_second_evaluation_computes_nothing(evaluated):
    assert "evaluate:" not in evaluated[0]("evaluate").output


def test_the_gate_catches_a_queue_label_among_the_answers(evaluated):
    infoflow, _ = evaluated
    warehouse, table = infoflow.warehouse, TABLES["evaluation_predictions"]
    answers = infoflow.stored(table.name)
    planted = answers.head(1).with_columns(
        announcement_id=pl.lit("a6"), story_id=pl.lit("first6"), truth=True, guess=False
    )
    with warehouse.scratch() as path:
        pl.concat([answers, planted]).write_parquet(path)
        outputs = [warehouse.store(path, table, "all", "all", len(answers) + 1)]
    outputs += warehouse.manifest().files("evaluation_scores")
    subject = gate.Subject(STAGE.name, "all", outputs, warehouse.manifest().files("majority_labels"), TABLES)
    failed = Ledger(warehouse).rows(
        "select expectation from gate_results where outcome = 'failed' and validation_id = ?",
        gate.judge(infoflow.context(), subject),
    )
    assert len(failed) == 3


def test_it_says_what_is_missing_with_no_labels_and_then_with_few(dumps, infoflow):
    assert "Nothing is published" in infoflow("evaluate", status=2).output
    write_company(dumps, 0)
    infoflow.run(dumps)
    assert "There are no labels" in infoflow("evaluate").output
    assert infoflow.query("select source, documents from evaluation_corpus") == [("announcements", 1), ("stories", 5)]

    judged = [{"story_id": "first0", "is_link": 1}, {"story_id": "rain0", "is_link": 0}]
    by_ann = {"announcement_id": "a0", "annotator": "ann", "purpose": "sample"}
    LabelLog(infoflow.warehouse).append([by_ann | each for each in judged], "test")
    output = infoflow("evaluate").output
    assert "only the starter is shown for LINK" in output
    assert "There is no kappa" in output
    assert infoflow.query("select task, system, f_score from evaluation_scores") == [("link", "starter", 1)]

    is_stale = "select count(*) from evaluation_notes where topic = 'out_of_date'"
    assert infoflow.query(is_stale) == [(0,)]
    LabelLog(infoflow.warehouse).append([by_ann | {"story_id": "port0", "is_link": 0}], "test")
    infoflow.run_stages(dumps, "labels")
    publish_changes(infoflow.context())
    assert infoflow.query(is_stale) == [(1,)]
