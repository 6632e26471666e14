"""Out-of-fold prediction. Nothing that is fitted sees a test fold."""

from typing import Any

import polars as pl

from infoflow.features.pair import PAIR
from infoflow.models.estimator import Estimator, decide

MIN_COMPANIES = 5


def with_folds(labelled: pl.DataFrame, count: int) -> pl.DataFrame:
    """Adds `fold` to labelled rows of `pairs`. A company stays together; with few companies, a stretch of time does."""
    company = pl.col("tickers").list.first()
    if labelled.select(company.n_unique()).item() >= MIN_COMPANIES:
        # Dealing the companies out from the largest down keeps the folds near one size.
        fold = (pl.struct(-pl.len().over(company).cast(pl.Int64), company).rank("dense") - 1) % count
    else:
        fold = (pl.col("released_at").rank("min") - 1) * count // pl.len()
    return labelled.with_columns(fold=fold.cast(pl.Int32))


def out_of_fold(recipe: type[Estimator], prepared: Any, labels: pl.DataFrame, folds: pl.DataFrame) -> pl.DataFrame:
    """Scores each pair in `folds` by a model that was fitted on the `labels` outside its fold."""
    scored = []
    for _, test in sorted(folds.select(*PAIR, "fold").partition_by("fold", as_dict=True).items()):
        model = recipe.fit(prepared, labels.join(test, on=PAIR, how="anti"))
        scored.append(decide(model.predict(prepared)).drop("inputs").join(test, on=PAIR))
    return pl.concat(scored).sort(PAIR)
