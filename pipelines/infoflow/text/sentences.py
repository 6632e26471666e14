"""Splits documents into sentences, with character offsets.

Punkt decides at punctuation. Layout decides the rest, since headings, bullets and table rows end with none, while
most line ends in a PDF or a wire story are only wrapping.
"""

import polars as pl

from infoflow.text.punkt import ABBREVIATIONS, ends_sentence

SHORT_LINE_CHARS = 42  # wire text wraps near 70, so a shorter line was ended on purpose
LONGEST_SENTENCE_CHARS = 1200
MIN_PROSE_WORDS = 3

_CUT = "\x00"
_CLOSERS = "\"'”’)]"
_BULLETS = "•▪●◦■➢►✓–*-\uf0b7\uf0a7\uf0d8\uf0fc"


def _pieces(parts: pl.LazyFrame) -> pl.LazyFrame:
    """Cuts at every line end and every stop. The pieces add up to the text, so their lengths give offsets."""
    text = pl.col("text")
    lines = (
        parts.select("part_number", text.str.replace_all(_CUT, " ", literal=True).str.split("\n", inclusive=True))
        .explode("text")
        .with_columns(line=text.str.strip_chars())
        .with_columns(ends_block=_ends_block())
        .with_row_index("line_number")
    )
    cut = text.str.replace_all(r"""[.!?]["'”’)\]]* +""", "${0}" + _CUT).str.split(_CUT)
    ends_line = pl.col("line_number").ne_missing(pl.col("line_number").shift(-1))
    return (
        lines.select("part_number", "line_number", "ends_block", cut)
        .explode("text")
        .with_columns(pl.col("ends_block") & ends_line, chars=text.str.len_chars(), piece=text.str.strip_chars())
        .with_columns(end=pl.col("chars").cum_sum().over("part_number"))
    )


def _ends_block() -> pl.Expr:
    line, following = pl.col("line"), pl.col("line").shift(-1).fill_null("")
    opens = following.str.head(1)
    goes_on = opens.str.contains(r"\p{Ll}") | line.str.tail(5).str.contains(
        r"(?:[,(&/-]|\b(?:of|the|and|to|in|for|a))$"
    )
    table_row = line.str.tail(24).str.contains(r"[\d%)]\s+[-(]?\$?\d[\d,.]*[%)m]?$")
    return (
        (following == "")
        | pl.col("part_number").ne_missing(pl.col("part_number").shift(-1))
        | pl.col("text").shift(-1).str.starts_with("   ")
        | opens.is_in(list(_BULLETS))
        | (~goes_on & ((line.str.len_bytes() < SHORT_LINE_CHARS) | table_row))
    ).fill_null(True)


def _punkt_breaks(pieces: pl.DataFrame) -> pl.Series:
    """Punkt sees only the word before a stop and the shape of the next, so each such context is asked once."""
    stopped = pl.col("piece").str.strip_chars_end(_CLOSERS)
    word = stopped.str.tail(12).str.extract(r"[^\s(\[\"“]*$", 0).str.to_lowercase()
    shape = (
        pl.when(word.str.contains(r"^[a-z]\.$|\.\.$") | word.str.head(-1).is_in(ABBREVIATIONS))
        .then(word)
        .when(word.str.contains(r"^[\d,.]+\.$"))
        .then(pl.lit("1."))
        .otherwise("word" + word.str.tail(1))
    )
    following = pl.when(pl.col("following").str.contains(r"\p{Ll}")).then(pl.lit(" next")).otherwise(pl.lit(" Next"))
    stops = (
        pieces.with_row_index()
        .with_columns(following=pl.col("piece").shift(-1).str.head(1))
        .filter(stopped.str.tail(1).is_in([".", "!", "?"]))
        .select("index", context=shape + following)
    )
    ending = [context for context in stops["context"].unique() if ends_sentence(context)]
    breaks = pl.zeros(len(pieces), pl.Boolean, eager=True)
    return breaks.scatter(stops.filter(pl.col("context").is_in(ending))["index"], True)


def _is_prose(sentence: pl.Expr) -> pl.Expr:
    """Tables of assays or holdings have more numbers than words."""
    word_count = sentence.str.count_matches(r"[A-Za-z]{2,}|\p{Han}")
    return (word_count >= MIN_PROSE_WORDS) & (word_count > sentence.str.count_matches(r"\d[\d,.]*"))


def split_sentences(parts: pl.DataFrame) -> pl.DataFrame:
    """From `document_id, part, text` to one row for each sentence, numbered through its document.

    Offsets count characters within the part, and `text` is exactly that slice of it.
    """
    parts = parts.filter(pl.col("text").str.len_bytes() > 0).with_row_index("part_number")
    pieces = _pieces(parts.lazy()).collect()
    ends = pl.col("ends_block") | _punkt_breaks(pieces)
    runs = pieces.lazy().with_columns(run=ends.shift(1, fill_value=False).cum_sum())
    start = pl.col("end") - pl.col("chars")
    run_start = pl.when(pl.col("run").ne_missing(pl.col("run").shift(1))).then(start).forward_fill()
    text = pl.col("text")
    return (
        runs.with_columns(overflow=(start - run_start) // LONGEST_SENTENCE_CHARS)
        .group_by(pl.struct("run", "overflow").rle_id().alias("group"), maintain_order=True)
        .agg(pl.col("part_number").first(), pl.col("end").last(), text)
        .with_columns(text.list.join(""))
        .with_columns(
            offset_start=pl.col("end") - text.str.strip_chars_start().str.len_chars(), text=text.str.strip_chars()
        )
        .filter(text != "")
        .join(parts.lazy().select("part_number", "document_id", "part"), on="part_number", maintain_order="left")
        .select(
            "document_id",
            pl.int_range(pl.len(), dtype=pl.Int32).over("document_id").alias("sentence"),
            "part",
            pl.col("offset_start").cast(pl.Int32),
            (pl.col("offset_start") + text.str.len_chars()).cast(pl.Int32).alias("offset_end"),
            text,
            _is_prose(text).alias("is_prose"),
        )
        .collect()
    )
