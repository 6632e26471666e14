import polars as pl
import pytest

from infoflow.evaluation.controls import control_out_of_fold
from infoflow.evaluation.metrics import (
    calibration_error,
    f_score,
    figures,
    mean_figures,
    outcomes,
    precision_recall_curve,
    randomisation_p,
)


def rows(truth, guess, company=None, chance=None):
    ids = [f"{n:04}" for n in range(len(truth))]
    flags = {"truth": [each == "1" for each in truth], "guess": [each == "1" for each in guess]}
    return pl.DataFrame({"announcement_id": ids, "story_id": "s", "company": company or ids, "chance": chance} | flags)


def test_precision_recall_and_f_count_the_positives():
    found = figures(rows("11110000", "11001000"))
    assert (found.pairs, found.positives) == (8, 4)
    assert (found.precision, found.recall, found.f_score) == pytest.approx((2 / 3, 1 / 2, 4 / 7))
    assert f_score(rows("11110000", "11001000")) == pytest.approx(4 / 7)
    assert found.f_low < found.f_score < found.f_high


def test_errors_that_cluster_by_company_widen_the_interval():
    truth, guess = "1" * 200, "1" * 100 + "0" * 100
    apart, together = figures(rows(truth, guess)), figures(rows(truth, guess, [str(n // 20) for n in range(200)]))
    assert apart.recall_high - apart.recall_low == pytest.approx(2 * 1.96 * (0.25 / 200) ** 0.5, abs=0.02)
    assert together.recall_high - together.recall_low > 0.5


def test_judges_count_alike_however_many_pairs_they_judged():
    found = mean_figures([rows("1111", "1111"), rows("11", "10")])
    assert (found.pairs, found.recall, found.f_score) == pytest.approx((4, (1 + 1 / 2) / 2, (1 + 2 / 3) / 2))


def test_finding_nothing_scores_zero():
    found = figures(rows("10", "00"))
    assert (found.precision, found.f_score, found.f_high) == (0, 0, 0)


def test_randomisation_matches_the_exact_test():
    # Of the 16 ways to deal out four disputed answers, two give them all to one system.
    assert randomisation_p(rows("111110", "111110"), rows("111110", "100000")) == pytest.approx(2 / 16, abs=0.01)
    assert randomisation_p(rows("110", "100"), rows("110", "100")) == 1


def test_calibration_error_weighs_each_bin_by_its_pairs():
    scored = rows("11101", "11111", chance=[0.95, 0.95, 1.0, 0.9, 0.5])
    assert calibration_error(scored) == pytest.approx((4 * (0.95 - 0.75) + 0.5) / 5)


def test_tied_probabilities_are_one_point_of_the_curve():
    curve = precision_recall_curve(rows("1100", "0000", chance=[0.9, 0.5, 0.5, 0.1]))
    assert curve.drop("f_score").rows() == [(0.9, 1, 0.5), (0.5, 2 / 3, 1), (0.1, 0.5, 1)]


def test_a_control_finds_what_its_own_input_tells_and_no_more():
    n = pl.int_range(200)
    folds = pl.select(
        announcement_id=n.cast(pl.String),
        story_id=pl.lit("s"),
        tickers=pl.lit(["WOM"]),
        fold=n % 5,
        story_chars=pl.when(n < 50).then(900).otherwise(100),
        is_link=n < 50,
        **dict.fromkeys(("is_first", "is_back", "is_anly"), pl.lit(None, pl.Boolean)),
        **dict.fromkeys(("lag_seconds", "story_order", "previous_gap_seconds", "announcement_hour", "story_hour"), 1),
    )
    found = {name: f_score(outcomes(folds, control_out_of_fold(name, folds), "link")) for name in ("length", "timing")}
    assert found == {"length": 1, "timing": 0.4}  # with no signal, the best F comes from saying yes to all
