"""Splits a sentence into lower-case tokens."""

import polars as pl

# The paper's 127 stopwords, which were NLTK's English list at the time.
STOPWORDS = (  # noqa: SIM905
    "a about above after again against all am an and any are as at be because been before being below between both "
    "but by can did do does doing don down during each few for from further had has have having he her here hers "
    "herself him himself his how i if in into is it its itself just me more most my myself no nor not now of off on "
    "once only or other our ours ourselves out over own s same she should so some such t than that the their theirs "
    "them themselves then there these they this those through to too under until up very was we were what when where "
    "which while who whom why will with you your yours yourself yourselves"
).split()

# A run of letters and digits; a number keeps its separators.
WORD = r"[\p{L}\d]+(?:[.,]\d+)*"


def words(sentence: pl.Expr) -> pl.Expr:
    return sentence.str.to_lowercase().str.extract_all(WORD)


def words_and_marks(sentence: pl.Expr) -> pl.Expr:
    return sentence.str.to_lowercase().str.extract_all(WORD + r"|\S")
