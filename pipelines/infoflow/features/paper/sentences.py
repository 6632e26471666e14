"""How many sentences the two texts share word for word, stopwords included."""

import polars as pl

from infoflow.features.paper.documents import Field, of_each_pair

MOST_COUNTED = 10


def _wordings(text: Field) -> pl.LazyFrame:
    sentences = text.words.lazy().group_by("sentence").agg(pl.first("document"), pl.col("term").to_physical())
    return sentences.select("document", wording=pl.col("term").hash())


def sentence_matches(pairs: pl.DataFrame, announcements: Field, stories: Field) -> pl.LazyFrame:
    matches = (
        of_each_pair(pairs, "story", _wordings(stories))
        .join(_wordings(announcements), left_on=["announcement", "wording"], right_on=["document", "wording"])
        .group_by("pair")
        .agg(count=pl.n_unique("wording"))
    )
    count = pl.col("count").fill_null(0).clip(0, MOST_COUNTED)
    return pairs.lazy().join(matches, on="pair", how="left").select("pair", value=count.cast(pl.String))
