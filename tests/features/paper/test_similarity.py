from math import hypot, log

import polars as pl
import pytest

from infoflow.features.paper.similarity import SCORES, Idf, similarity_scores
from tests.features.paper.support import build, by_pair


def scores_of(announcement, story):
    features = build({"a": announcement}, {"s": story})
    scores = similarity_scores(features.bags, features.pairs, Idf.fit(features.bags, features.pairs))
    return {row.pop("field"): row for row in scores.drop("pair").to_dicts()}


@pytest.mark.parametrize(
    ("field", "part", "announcement", "story"),
    [
        ("text", "body", "Zinc, the zinc, lead, gold, tin.", "Zinc and lead, lead, lead or coal."),
        ("title", "title", "Zinc, the zinc, lead, gold, tin.", "Zinc and lead, lead, lead or coal."),
        ("number", "body", "Up 1.5, then 1.5, 2,000, Q3 and 4.", "Gains of 1.5 and 2,000; 2,000; 2,000 or 9."),
    ],
)
def test_the_seven_scores(field, part, announcement, story):
    # The announcement's counts are 2, 1, 1, 1 and the story's 1, 3, 1. The first two of each are shared.
    both, one = log(3 / 2.5), log(3 / 1.5)
    scores = scores_of({part: announcement}, {part: story})
    assert scores[field] == pytest.approx(
        {
            "overlap": 2 / 5,
            "story_overlap": 2 / 3,
            "idf_story_overlap": 2 * both / (2 * both + one),
            "story_overlap_by_idf": 2 / 3 * 2 * both,
            "tfidf_overlap": (log(3) * log(2) + log(2) * log(4)) * both,
            "cosine": (2 + 3) / (hypot(2, 1, 1, 1) * hypot(1, 3, 1)),
            "tfidf_cosine": (2 + 3) * both**2 / (hypot(2 * both, both, one, one) * hypot(both, 3 * both, one)),
        }
    )
    assert scores["text" if field == "title" else "title"] == dict.fromkeys(SCORES, 0)


def test_idf_and_bins_come_from_the_training_pairs_alone():
    stories = {"half": "zinc coal", "quarter": "zinc coal oil gas", "whole": "zinc lead", "zero": "wheat"}
    features = build({"a": "zinc lead"}, stories)
    scaling, matrix = features.fit_scaling(features.pairs.filter(pl.col("story_id") == "half"))
    assert (scaling.idf.documents, scaling.idf.frequencies.rows()) == (2, [("coal", 1), ("lead", 1), ("zinc", 2)])
    found = by_pair(features, matrix)
    assert found == by_pair(features, features.matrix(scaling))
    for story, number in {"half": 9, "quarter": 5, "whole": 9, "zero": 0}.items():
        assert f"story_overlap {number}" in found["a", story]["text_similarity"]
        assert found["a", story]["number_similarity"] == {f"{name} 0" for name in SCORES}
