"""How precise the numbers in both texts are: 5000 gives 0000, and 45.3 gives ####."""

import polars as pl


def number_precision(shared_words: pl.LazyFrame) -> pl.LazyFrame:
    """From the family of words in both texts."""
    number = pl.col("value")
    is_round = number.str.contains(r"^[1-9][0.]*$")
    shape = pl.when(is_round).then(number.str.replace_all(".", "0")).otherwise(number.str.replace_all(".", "#"))
    return shared_words.filter(number.str.contains(r"^[\d.,]+$")).select("pair", value=shape).unique()
