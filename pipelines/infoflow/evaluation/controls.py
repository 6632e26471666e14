"""What can be had without comparing the texts: from timing alone, or from the story's length alone."""

import numpy as np
import polars as pl

from infoflow.evaluation.metrics import SEED, precision_recall_curve
from infoflow.features.pair import PAIR
from infoflow.models.estimator import TASKS
from infoflow.text.stage import STORY
from infoflow.warehouse.tables import Scan

CONTROLS = {
    "timing": ["lag_seconds", "story_order", "previous_gap_seconds", "announcement_hour", "story_hour"],
    "length": ["story_chars"],
}
MAX_LEAVES = 12
MIN_LEAF_PAIRS = 5


def with_control_inputs(scan: Scan, pairs: pl.DataFrame, zone: str) -> pl.DataFrame:
    """Adds what the controls read to rows of `pairs`."""
    chars = (
        scan(STORY.sentences)
        .filter(pl.col("document_id").is_in(pairs["story_id"].implode()))
        .group_by(story_id="document_id")
        .agg(story_chars=(pl.col("offset_end") - pl.col("offset_start")).sum())
    )
    return pairs.join(chars.collect(), on="story_id", how="left", maintain_order="left").with_columns(
        pl.col("story_chars").fill_null(0),
        announcement_hour=pl.col("released_at").dt.convert_time_zone(zone).dt.hour(),
        story_hour=pl.col("published_at").dt.convert_time_zone(zone).dt.hour(),
    )


def control_scores(control: str, training: pl.DataFrame, test: pl.DataFrame) -> pl.DataFrame:
    """Scores `test` with a small tree for each task. Both are labelled rows from `with_control_inputs`.

    Each tree answers at the threshold that gives the best F on its training pairs, which is the most that a weak
    signal can do: at one half it would often find nothing, and flatter every model beside it.
    """
    from sklearn.tree import DecisionTreeClassifier

    def inputs(rows: pl.DataFrame) -> np.ndarray:
        return rows.select(CONTROLS[control]).fill_null(-1).to_numpy()

    scored = test.select(PAIR)
    for task in TASKS:
        known = training.drop_nulls(f"is_{task}")
        chance, threshold = np.zeros(len(test)), 1.0
        if known[f"is_{task}"].any():
            tree = DecisionTreeClassifier(max_leaf_nodes=MAX_LEAVES, min_samples_leaf=MIN_LEAF_PAIRS, random_state=SEED)
            tree.fit(inputs(known), known[f"is_{task}"].to_numpy())
            fitted = known.select(truth=f"is_{task}", chance=tree.predict_proba(inputs(known))[:, -1])
            threshold = precision_recall_curve(fitted).top_k(1, by=["f_score", "threshold"])["threshold"].item()
            chance = tree.predict_proba(inputs(test))[:, -1]
        scored = scored.with_columns(pl.Series(f"p_{task}", chance), pl.Series(f"is_{task}", chance >= threshold))
    return scored


def control_out_of_fold(control: str, folds: pl.DataFrame) -> pl.DataFrame:
    """`folds` holds labelled rows from `with_control_inputs` and `with_folds`."""
    scored = [
        control_scores(control, folds.filter(pl.col("fold") != fold), test)
        for (fold,), test in folds.partition_by("fold", as_dict=True).items()
    ]
    return pl.concat(scored).sort(PAIR)
