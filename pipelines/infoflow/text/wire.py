"""The conventions of wire stories: datelines, company codes, editors' notes and credits."""

import polars as pl

_RIC = r"<[\w.=^/-]{1,20}>"
_NAME_AND_RIC = r"(?:[A-Z0-9][\w&'’.-]*\s+){1,4}" + _RIC
_DATELINE = r"^(?:[A-Z][A-Z ./]+,\s*)?[A-Z][a-z]{2,8}\.? \d{1,2}(?:\s*\(Reuters\))?\s+-\s"
_SLUG = r"^(?:[A-Z][A-Z ]{2,14}\d{0,2}-)+"
_FURNITURE = r"(?i)^\(+\s*(?:adds?|recasts|updates|corrects|repeats|(?:reporting|editing|writing) by|\$1\s*=)"
_FOOTER = r"(?i)^(?:\(\(|keywords:|source text|further company coverage|\(c\) ?(?:copyright|reuters))"


def content(sentence: pl.Expr) -> pl.Expr:
    return sentence.str.replace(f"{_DATELINE}|{_SLUG}", "").str.replace_all(_RIC, "")


def is_furniture(sentence: pl.Expr) -> pl.Expr:
    return sentence.str.contains(f"{_FURNITURE}|{_FOOTER}")


def named_tickers(sentence: pl.Expr) -> pl.Expr:
    """The bare codes of the companies whose RICs stand in the sentence."""
    return sentence.str.extract_all(r"<\w+\.\w{1,3}>").list.eval(pl.element().str.extract(r"\w+", 0))


def company_names(sentence: pl.Expr) -> pl.Expr:
    """The capitalised words before each RIC."""
    return sentence.str.extract_all(_NAME_AND_RIC).list.join(" ")


def is_list_item(sentence: pl.Expr) -> pl.Expr:
    return sentence.str.contains(r"^(?:\*|- |--|•)")
