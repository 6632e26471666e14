"""The words of a sentence that can count as evidence, each weighted by how rare it is.

Rarity comes from general English, not from the user's corpus, so a pair's evidence never shifts as dumps arrive.
"""

from functools import cache

import polars as pl

from infoflow.text.synonyms import SYNONYMS
from infoflow.text.tokens import STOPWORDS

RAREST = 3.0
COMMON_ZIPF = 6.0  # a word this frequent, once in a thousand, weighs nothing
STEM_CHARS = 7

# Words that the wire adds to whatever it reports.
_WIRE_WORDS = (  # noqa: SIM905
    "said says say sees saying told statement pct percent mln million bln billion qtrly monday tuesday wednesday "
    "thursday friday saturday sunday reuters update brief adds australia australian ltd limited inc corp co would "
    "also though although"
).split()
# Rare enough in general English, but in every second announcement.
_MARKET_WORDS = (  # noqa: SIM905
    "asx company share shares shareholder shareholders stock stocks investor investors market markets exchange "
    "listed securities announcement financial fiscal annual quarter quarterly director directors executive chief"
).split()


@cache
def _common_words() -> pl.DataFrame:
    from wordfreq import get_frequency_dict

    frequency = get_frequency_dict("en", "small")
    word, zipf = pl.col("word"), pl.col("frequency").log10() + 9
    weight = (COMMON_ZIPF - zipf).clip(0.2, RAREST)
    return pl.DataFrame({"word": list(frequency), "frequency": list(frequency.values())}).select(
        word, weight=pl.when(word.is_in(_MARKET_WORDS)).then(0.4).otherwise(weight)
    )


def _stem(word: pl.Expr) -> pl.Expr:
    plain = word.str.replace(r"i[sz](e|ed|es|ing|ation)$", "is").str.replace(r"ie[sd]$", "y")
    stripped = plain.str.replace(r"(?:ing|ings|ed|es|ly|e|s)$", "")
    return pl.when(stripped.str.len_bytes() >= 3).then(stripped).otherwise(plain).str.head(STEM_CHARS)


def weighted_terms(sentences: pl.DataFrame, text: pl.Expr) -> pl.DataFrame:
    """`row, term, weight, is_name` for each word in order.

    A term is a stem's hash, good only within this process."""
    words = sentences.lazy().select("row", word=text.str.extract_all(r"\p{L}[\p{L}0-9]+"))
    tokens = words.explode("word").drop_nulls().collect()
    word = pl.col("word")
    vocabulary = (
        tokens.select(spelling=word.unique())
        .with_columns(word=pl.col("spelling").str.to_lowercase())
        .filter(~word.is_in(STOPWORDS + _WIRE_WORDS))
        .join(_common_words(), on="word", how="left")
        .select(
            word="spelling",
            term=_stem(word.replace(SYNONYMS)).hash(),
            weight=pl.col("weight").fill_null(RAREST).cast(pl.Float32),
            is_name=pl.col("spelling").str.contains(r"^\p{Lu}"),
        )
    )
    return tokens.join(vocabulary, on="word", maintain_order="left").drop("word")
