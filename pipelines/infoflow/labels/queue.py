"""Orders unlabelled pairs by how much a label would teach the model."""

import polars as pl

from infoflow.features.pair import PAIR


def most_informative(scores: pl.DataFrame, count: int) -> pl.DataFrame:
    """The pairs whose LINK is most in doubt.

    Pairs that share a document tend to teach the same thing, and the model learns nothing until it is retrained.
    So a document's second pair waits behind the first pairs of the others.
    """
    certainty = (pl.col("p_link") - 0.5).abs()
    doubtful = scores.bottom_k(3 * count, by=[certainty, *PAIR]).sort(certainty, *PAIR)
    turn = pl.max_horizontal(pl.int_range(pl.len()).over(name) for name in PAIR)
    return doubtful.sort(turn, maintain_order=True).head(count)
