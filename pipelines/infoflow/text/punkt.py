"""Asks NLTK's Punkt whether a full stop ends a sentence. It is seeded with abbreviations, and downloads nothing."""

from functools import cache, lru_cache
from typing import Any

ABBREVIATIONS = (  # noqa: SIM905
    "ltd pty inc corp co plc bros no nos approx est fig figs ref vol vs cf e.g i.e al mr mrs ms dr prof hon st mt "
    "jr sr jan feb mar apr jun jul aug sep sept oct nov dec u.s u.k a.m p.m n.a s.a n.v l.p p.a ph tel dept govt "
    "incl excl avg adj"
).split()


@cache
def _tokenizer() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(ABBREVIATIONS)
    return PunktSentenceTokenizer(parameters)


@lru_cache(maxsize=100_000)
def ends_sentence(context: str) -> bool:
    """`context` is the word with the stop, a space, and the start of the next word."""
    return bool(_tokenizer().text_contains_sentbreak(context))
