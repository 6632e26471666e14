"""Applies a model to the stored figures of documents, sparing it the numerals that cannot be claims."""

import polars as pl

from infoflow.claims.model import Predictor
from infoflow.claims.passages import in_passages, sides
from infoflow.claims.screen import cannot_be_claim
from infoflow.claims.starter import categorise

BATCH_NUMERALS = 50_000


def label_prose(figures: pl.DataFrame, sentences: pl.DataFrame, model: Predictor, threshold: float) -> pl.DataFrame:
    """The figures, in order, with `category`, `p_claim`, `is_claim`, and for a claim its sentence as `statement`."""
    batches = in_passages(figures, sentences).with_columns(figures["is_conversion"]).iter_slices(BATCH_NUMERALS)
    return figures.hstack(pl.concat(_label(batch, model, threshold) for batch in batches))


def _label(numerals: pl.DataFrame, model: Predictor, threshold: float) -> pl.DataFrame:
    asked = ~cannot_be_claim() & pl.lit(~numerals["is_conversion"])  # A$200 million ($132 million) is one claim
    ruled = sides(numerals).select(p_claim=pl.lit(0, pl.Float32), category=categorise(), asked=asked)
    rows = ruled["asked"].arg_true()
    if len(rows):
        predicted = model.predict(numerals[rows]).cast({"p_claim": pl.Float32}).with_columns(row=rows)
        ruled = ruled.with_row_index("row").update(predicted, on="row")
    is_claim = pl.col("p_claim") >= threshold
    statement = pl.when(is_claim).then("text").str.slice(pl.col("sentence_start")).str.replace_all(r"\s+", " ")
    return ruled.hstack(numerals).select("category", "p_claim", is_claim=is_claim, statement=statement)
