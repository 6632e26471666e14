"""Gives a model each numeral in its passage, in one shape whether it comes from a file or from the warehouse.

The columns are `text`; `offset_start`, `offset_end`, `sentence_start` and `sentence_end`, which count characters in
it; and `unit`, as `text.figures` reads it.
"""

import polars as pl

from infoflow.text.figures import find_figures
from infoflow.text.sentences import split_sentences

LEAD_SENTENCES = 3
LEAD_CHARS = 300
SIDE_CHARS = 300
SENTENCE = ["document_id", "sentence"]


def locate(numerals: pl.DataFrame) -> pl.DataFrame:
    """Adds the sentence and the unit to numerals given as `text`, `offset_start` and `offset_end`."""
    numerals = numerals.with_row_index("row").with_columns(document_id=pl.col("row").min().over("text"))
    sentences = split_sentences(numerals.select("document_id", "text", part=pl.lit("body")).unique(maintain_order=True))
    bounds = sentences.select("document_id", sentence_start="offset_start", sentence_end="offset_end")
    units = find_figures(sentences).select("document_id", "unit", figure_start="offset_start", figure_end="offset_end")
    start, end = pl.col("offset_start"), pl.col("offset_end")
    located = numerals.with_columns(last=(end - 1).cast(pl.Int32)).sort("last")
    for found, key in ((bounds, "sentence_start"), (units, "figure_start")):
        located = located.join_asof(
            found.sort(key), left_on="last", right_on=key, by="document_id", check_sortedness=False
        )
    return (
        located.sort("row")
        .with_columns(
            sentence_start=pl.min_horizontal("sentence_start", start),
            sentence_end=pl.max_horizontal("sentence_end", end),
            unit=pl.when(pl.col("figure_end") > start).then("unit").otherwise(pl.lit("number")),
        )
        .drop("row", "document_id", "last", "figure_start", "figure_end")
    )


def in_passages(figures: pl.DataFrame, sentences: pl.DataFrame) -> pl.DataFrame:
    """For stored figures, in their order. A passage is a sentence after the few that lead up to it."""
    text, document, part = pl.col("text"), pl.col("document_id"), pl.col("part")
    earlier = {
        f"lead_{step}": pl.when(document.shift(step) == document, part.shift(step) == part).then(text.shift(step))
        for step in range(LEAD_SENTENCES, 0, -1)
    }
    lead = pl.concat_str(*earlier, pl.lit(""), separator=" ", ignore_nulls=True).str.tail(LEAD_CHARS)
    passages = (
        sentences.with_columns(**earlier)
        .join(figures, on=SENTENCE, how="semi")
        .with_columns(lead=lead)
        .select(
            *SENTENCE,
            text=pl.col("lead") + text,
            sentence_start=pl.col("lead").str.len_chars().cast(pl.Int64),
            origin="offset_start",
            chars=pl.col("offset_end") - pl.col("offset_start"),
        )
    )
    return figures.join(passages, on=SENTENCE, maintain_order="left").select(
        "text",
        pl.col("offset_start", "offset_end") - pl.col("origin") + pl.col("sentence_start"),
        "sentence_start",
        "unit",
        sentence_end=pl.col("sentence_start") + pl.col("chars"),
    )


def sides(numerals: pl.DataFrame) -> pl.DataFrame:
    """In lower case and unwrapped: the `numeral`, its sentence `before` and `after` it, and the `lead` to that.

    `before_capital` keeps what lower case loses: that a capitalised word follows the numeral.
    """
    start, end, opening = pl.col("offset_start"), pl.col("offset_end"), pl.col("sentence_start")

    def between(first: pl.Expr, last: pl.Expr) -> pl.Expr:
        return pl.col("text").str.slice(first, last - first).str.replace_all("\n", " ", literal=True).str.to_lowercase()

    return numerals.select(
        "unit",
        lead=between((opening - LEAD_CHARS).clip(0), opening),
        before=between(pl.max_horizontal(opening, start - SIDE_CHARS), start),
        numeral=between(start, end).str.strip_chars_end("."),  # some targets include their sentence's full stop
        after=between(end, pl.min_horizontal("sentence_end", end + SIDE_CHARS)),
        before_capital=pl.col("text").str.slice(end, 4).str.contains(r"^\s+[A-Z][a-z]"),
    )
