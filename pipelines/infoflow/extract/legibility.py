"""Tells text from what a broken font map gives in its place. Neither raises an error, so the words decide."""

import re
from functools import cache

SAMPLE_CHARACTERS = 2000
MIN_JUDGED = 12  # fewer words than this say nothing about a language
MIN_VOWEL_SHARE = 0.33  # languages have about 0.4, and letters in the wrong places about 0.2
MIN_KNOWN_SHARE = 0.2
LATIN_LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs sk sl sh hu ro tr id ms vi fil is lt lv ca".split()  # noqa: SIM905


def _loosely(phrase: str) -> str:
    return phrase[0] + "(?i:" + "".join(rf"\s*{letter}" for letter in phrase[1:].replace(" ", "")) + ")"


# Set sideways, it can come out spaced, broken over lines or backwards. A sentence's "for personal use only" stays.
_WATERMARKS = [re.compile(_loosely(phrase)) for phrase in ("For personal use only", "ylno esu lanosrep roF")]
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\ud800-\udfff\uffff]")
_UNMAPPED = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\uf8ff\ufffd]|^(?:/\\w+)+$|\\(cid:\\d")
_PLAIN_TOKEN = re.compile(r"(?<!\S)[(\[\"'$+<>~-]{0,3}[^\W_]+(?:[.,/:'&-][^\W_]+)*[)\]\"'%.,:;*?!]{0,3}(?!\S)")
_SYMBOL_RUN = re.compile(r"([!-/:-@\[-`{-~])\1*")
_LATIN_WORD = re.compile(r"[a-zß-öø-ɏ]{4,}")
_HAN = re.compile("[\u3400-\u9fff]")


def without_watermark(text: str) -> str:
    for watermark in _WATERMARKS:
        text = watermark.sub("", text)
    return text


def storable(text: str) -> str:
    """PDFium gives U+FFFE for a hyphen at the end of a line, and DuckDB refuses lone surrogates."""
    return _UNPRINTABLE.sub(" ", text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufffe", "-")).strip()


def is_garbled(text: str) -> bool:
    if 150 * sum(map(text.count, (" the ", " of ", " and ", " to "))) > len(text):
        return False  # English prose, as most pages are
    middle = max(0, (len(text) - SAMPLE_CHARACTERS) // 2)
    sample = text[middle : middle + SAMPLE_CHARACTERS]
    return is_mostly_symbols(sample) or _has_no_language(sample) or _is_rare_han(sample)


def is_mostly_symbols(sample: str) -> bool:
    def is_odd(token: str) -> bool:
        symbols = len(_SYMBOL_RUN.findall(token))  # a row of dots counts once
        return bool(_UNMAPPED.search(token)) or (symbols >= 3 and 3 * symbols >= len(token))

    odd = sum(len(token) for token in _PLAIN_TOKEN.sub("", sample).split() if is_odd(token))
    return 2 * odd > len("".join(sample.split()))


@cache
def _common_words(language: str) -> frozenset[str]:
    from wordfreq import top_n_list

    return frozenset(top_n_list(language, 20_000, wordlist="small"))


def _has_no_language(sample: str) -> bool:
    words = set(_LATIN_WORD.findall(sample.lower()))
    letters = "".join(words)
    if len(words) < MIN_JUDGED or sum(map(letters.count, "aeiouy")) >= MIN_VOWEL_SHARE * len(letters):
        return False
    if 4 * sum(map(len, _LATIN_WORD.findall(sample.lower()))) < sum(map(str.isalnum, sample)):
        return False  # the codes in a table of numbers, or the acronyms of a text in another script
    return not any(len(words & _common_words(each)) >= MIN_KNOWN_SHARE * len(words) for each in LATIN_LANGUAGES)


def _is_rare_han(sample: str) -> bool:
    """Glyph numbers read as UTF-16 fall evenly on Chinese characters, of which GB 2312 holds the common quarter."""
    han = "" if sample.isascii() else "".join(_HAN.findall(sample))
    common = len(han.encode("gb2312", "ignore")) // 2
    return len(han) >= MIN_JUDGED and 2 * len(han) > len(sample) and 2 * common < len(han)
