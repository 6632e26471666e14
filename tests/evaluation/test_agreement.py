import polars as pl
import pytest

from infoflow.evaluation.agreement import annotator_kappa, mean_kappa, pairwise_kappa
from infoflow.labels.stage import LABELS


def labels(excluded=(), **answers):
    """Each annotator's LINK answers to the same pairs, with a dot for one not judged."""
    rows = [
        {"announcement_id": "a", "story_id": str(n), "annotator": name, "is_excluded": name in excluded}
        | {"is_link": None if answer == "." else answer == "1"}
        for name, line in answers.items()
        for n, answer in enumerate(line)
    ]
    return pl.DataFrame(rows, schema=LABELS.columns)


def test_kappa_is_agreement_beyond_chance_on_the_pairs_that_both_judged():
    # They agree on 8 of 10, and by chance would on 0.4 * 0.4 + 0.6 * 0.6.
    (row,) = pairwise_kappa(labels(ann="11110000001", bob="1110100000.")).to_dicts()
    assert (row["task"], row["pairs"], row["agreement"]) == ("link", 10, 0.8)
    assert row["kappa"] == pytest.approx((0.8 - 0.52) / 0.48)


def test_kappa_is_unknown_where_both_always_say_no():
    assert pairwise_kappa(labels(ann="000", bob="000"))["kappa"].to_list() == [None]


def test_an_excluded_annotator_keeps_a_kappa_and_lowers_nobody_elses():
    judged = labels(ann="1100", bob="1100", cat="0011", excluded=["cat"])
    assert annotator_kappa(judged).select("annotator", "kappa").rows() == [("ann", 1), ("bob", 1), ("cat", -1)]
    assert mean_kappa(judged).rows() == [("link", 2, 1)]


def test_first_implies_link():
    judged = labels(ann="10", bob=".0").with_columns(is_first=pl.Series([None, None, True, None]))
    assert pairwise_kappa(judged).select("pairs", "kappa").rows() == [(2, 1)]


def test_one_annotator_or_none_has_no_kappa():
    assert mean_kappa(labels(ann="10")).is_empty()
    assert annotator_kappa(labels()).is_empty()
