"""What the `evaluate` stage stores. `sql/published/evaluation_*.sql` describes each column."""

import polars as pl

from infoflow.features.pair import PAIR_COLUMNS
from infoflow.labels.stage import MAJORITY_LABELS
from infoflow.warehouse.tables import Table


def _columns(text: str = "", counts: str = "", numbers: str = "", flags: str = "") -> dict[str, type[pl.DataType]]:
    kinds = ((text, pl.String), (counts, pl.Int64), (numbers, pl.Float64), (flags, pl.Boolean))
    return {name: kind for names, kind in kinds for name in names.split()}


_FIGURES = "precision precision_low precision_high recall recall_low recall_high f_score f_low f_high"

KAPPA = Table("evaluation_kappa", _columns("task", "annotators", "kappa"))
ANNOTATORS = Table(
    "evaluation_annotators", _columns("task annotator other_annotator", "pairs", "agreement kappa", "is_excluded")
)
PREDICTIONS = Table(
    "evaluation_predictions", PAIR_COLUMNS | _columns("experiment task system", "fold", "chance", "truth guess")
)
SCORES = Table(
    "evaluation_scores",
    _columns(
        "experiment task system",
        "pairs positives",
        f"{_FIGURES} calibration_error p_against_bag_of_words p_against_paper",
    ),
)
ABLATION = Table("evaluation_ablation", _columns("task family description", numbers="f_with f_without p_value"))
PRECISION_RECALL = Table(
    "evaluation_precision_recall", _columns("experiment task system", numbers="threshold precision recall")
)
CALIBRATION = Table("evaluation_calibration", _columns("experiment task system", "pairs", "chance observed"))
LEARNING = Table("evaluation_learning", _columns("task", "labelled_pairs", "f_score f_low f_high"))
NOTES = Table("evaluation_notes", _columns("topic note"))
# A copy, so that the published notes can say when the labels have moved on.
EVALUATED_LABELS = Table("evaluated_labels", MAJORITY_LABELS.columns)

EVALUATION_TABLES = (
    *(KAPPA, ANNOTATORS, PREDICTIONS, SCORES, ABLATION),
    *(PRECISION_RECALL, CALIBRATION, LEARNING, NOTES, EVALUATED_LABELS),
)
