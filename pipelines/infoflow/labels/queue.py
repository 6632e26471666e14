"""Orders unlabelled pairs by how much a label would teach the model."""

import polars as pl

from infoflow.features.pair import PAIR

LENGTH = 1000  # far more than is worth labelling between two retrainings
ALIKE = 0.05  # probabilities this near each other are as doubtful as each other


def most_informative(scores: pl.DataFrame) -> pl.DataFrame:
    """The pairs whose LINK is most in doubt, the most doubtful first.

    Pairs that share a document tend to teach the same thing, and the model learns nothing until it is retrained.
    So a document's second pair waits behind the others' first pairs that are about as doubtful.
    """
    certainty = (pl.col("p_link") - 0.5).abs()
    doubtful = scores.bottom_k(LENGTH, by=[certainty, *PAIR]).sort(certainty, *PAIR)
    turn = pl.max_horizontal(pl.int_range(pl.len()).over(name) for name in PAIR)
    return doubtful.sort(certainty + ALIKE * turn, maintain_order=True)
