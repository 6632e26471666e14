"""Finds the numerals in sentences and reads their values. Evidence and claims both start from these."""

import polars as pl

NUMERAL = r"[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]+(?:\.[0-9]+)?"
WIDEST_ROUNDING = 0.06  # of a figure's value
TABLE_SENTENCES = 80  # how far a heading such as $'000 reaches

_SCALES = {
    1e3: "thousand k kt koz",
    1e6: "million millions mln mn mil mm m mt mtpa moz mlb mlbs mmboe mmbbl",
    1e9: "billion billions bln bn b",
    1e12: "trillion trln tn",
}
SCALE_OF = {word: scale for scale, spellings in _SCALES.items() for word in spellings.split()}
_PERCENT = ["%", "pct", "percent", "pc"]
_CENTS = ["c", "cent", "cents", "cps", "¢", "cpu", "acps"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?"
    r"|nov(?:ember)?|dec(?:ember)?)"
)
_CURRENCY = r"(?:[$€£¥]|\b(?:aud|usd|nzd|cad|eur|gbp))\s?\(?$"
_HEDGES = r"about|around|roughly|some|nearly|almost|approximately|than|over|under|above|below|close\s+to|topped"
_REFERENCE = (
    r"\b(?:abn|acn|arbn|arsn|afsl|tel|telephone|phone|ph|fax|facsimile|mobile|mob|box|rules?|sections?|appendix|page"
    r"|figure|table|note|level|suite|form|nsw|vic|qld|wa|sa|tas|act|resolution|item|chapter)\b[\s.:]*\(?$|[+#]\s?$"
)


def _numerals(sentences: pl.LazyFrame) -> pl.LazyFrame:
    """Each numeral with the text between it and its neighbours."""
    piece, same_sentence = pl.col("piece"), pl.col("row")
    between = ~piece.str.head(1).is_in(list("0123456789"))

    def neighbour(step: int) -> pl.Expr:
        return pl.when(same_sentence.shift(step) == same_sentence).then(piece.shift(step)).otherwise(pl.lit(""))

    return (
        sentences.filter(pl.col("text").str.contains("[0-9]"))
        .with_row_index("row")
        .with_columns(piece=pl.col("text").str.extract_all(NUMERAL + "|[^0-9]+"))
        .drop("text")
        .explode("piece")
        .with_columns(chars=piece.str.len_chars().cast(pl.Int64))
        .with_columns(total=pl.col("chars").cum_sum() - pl.col("chars"))
        .with_columns(
            offset_start=pl.col("offset_start")
            + pl.col("total")
            - pl.when(same_sentence.ne_missing(same_sentence.shift(1))).then("total").forward_fill(),
            before=neighbour(1).str.tail(18),
            after=neighbour(-1).str.head(16),
            previous=neighbour(2),
            next=neighbour(-2),
        )
        .filter(~between)
        .with_columns(pl.col("before", "after").str.to_lowercase(), offset_end=pl.col("offset_start") + pl.col("chars"))
        .rename({"piece": "numeral"})
    )


def _table_scale() -> pl.Expr:
    text = pl.col("text")
    heading = (
        pl.when(text.str.contains(r"\$A?\s?['’‘]?000|\(?['’‘]000s?\)"))
        .then(1e3)
        .when(text.str.contains(r"\$A?\s?['’‘]?(?:[mM]|million)\b"))
        .then(1e6)
    )
    return heading.forward_fill(limit=TABLE_SENTENCES).over("document_id")


def _read_before(before: pl.Expr) -> dict[str, pl.Expr]:
    return {
        "currency": before.str.contains(_CURRENCY),
        "after_month": before.str.contains(rf"\b{_MONTH}\.?[\s-]$"),
        "after_reference": before.str.contains(_REFERENCE),
        "is_hedged": before.str.contains(rf"\b(?:{_HEDGES})\s+[a-z]{{0,2}}\$?$"),
        "in_brackets": before.str.contains(r"\((?:us)?\$$"),
        "in_code": before.str.contains(r"[a-z_]$|[a-z]{2}-$"),
    }


def _read_after(after: pl.Expr) -> dict[str, pl.Expr]:
    word = (
        after.str.replace(r"per\s+cent", "percent")
        .str.replace(r"^\s+(?:australian|u\.s\.|nz)\s+c.*", "c")
        .str.extract(r"^\)?[\s-]{0,5}([a-z]+|[%¢])")
    )
    return {
        "word": word,
        "before_month": after.str.contains(rf"^(?:st|nd|rd|th)\b|^[\s-]+{_MONTH}\b|^\s?[ap]\.?m\b"),
        "opens_range": after.str.contains(r"^\s*(?:[-–]|to|and)\s*[a-z]{0,2}\$?$"),
    }


def find_figures(sentences: pl.DataFrame) -> pl.DataFrame:
    """One row for each numeral.

    `value` is in plain units (dollars, not cents or millions) and `step` is the size of its last stated digit.
    `tolerance` is how far from it the unrounded value may lie. `is_conversion` marks "A$2 million ($1.3 million)".
    `table_scale` is what a heading above would multiply it by. `unit` is money, percent, number, date or code.
    """
    numerals = _numerals(sentences.lazy().with_columns(table_scale=_table_scale()))
    numerals = numerals.with_columns(**_read_before(pl.col("before")), **_read_after(pl.col("after")))

    numeral, before, after, word = pl.col("numeral"), pl.col("before"), pl.col("after"), pl.col("word")
    # In "5 to 6 million", the first figure takes the second's word.
    next_word = word.shift(-1)
    inherits = pl.col("opens_range") & (pl.col("next") != "") & next_word.is_in([*SCALE_OF, *_PERCENT, *_CENTS])
    digits = numeral.str.replace_all(",", "", literal=True)
    numerals = numerals.with_columns(number=digits.cast(pl.Float64), digits=digits)
    number, digits = pl.col("number"), pl.col("digits")
    is_year = (numeral.str.len_bytes() == 4) & number.is_between(1950, 2060) & (numeral == digits)
    inherits = inherits & (number <= number.shift(-1)) & (number * 20 >= number.shift(-1)) & ~is_year
    numerals = numerals.with_columns(word=pl.when(inherits).then(next_word).otherwise(word).fill_null(""))

    currency, cents, percent = pl.col("currency"), word.is_in(_CENTS), word.is_in(_PERCENT)
    # "25m" with no currency is as often metres, so it stays 25, and a million becomes its other reading.
    bare_m = (word == "m") & ~currency
    scale = pl.when(cents).then(0.01).when(bare_m).then(1.0).otherwise(word.replace_strict(SCALE_OF, default=1.0))
    is_whole = ~numeral.str.contains(".", literal=True)
    has_unit = currency | percent | (scale != 1)
    joined = pl.col("previous").ne("") & before.is_in(["/", ":", "."]) | pl.col("next").ne("") & after.is_in(
        ["/", ":", "."]
    )
    is_date = is_whole & (is_year | pl.col("before_month") | (pl.col("after_month") & (number <= 31))) | joined
    # Phone and company numbers are runs of plain digits with only spaces between.
    plain = is_whole & (numeral == digits)
    spaced = plain & (
        (pl.col("previous").ne("") & before.is_in([" ", ") "])) | (pl.col("next").ne("") & (after == " "))
    )
    is_code = (
        pl.col("in_code")
        | (is_whole & pl.col("after_reference"))
        | (plain & numeral.str.starts_with("0"))
        | (plain & (numeral.str.len_bytes() > 7))
        | (spaced & pl.col("is_prose"))
    )
    cites_rule = before.str.contains(r"\b(?:rules?|sections?|clause)\s+$")
    decimals = digits.str.len_bytes().cast(pl.Int32) - 1 - digits.str.find(".", literal=True).cast(pl.Int32)
    zeros = digits.str.len_bytes().cast(pl.Int32) - digits.str.strip_chars_end("0").str.len_bytes().cast(pl.Int32)
    unit = (
        pl.when(percent)
        .then(pl.lit("percent"))
        .when(currency | cents)
        .then(pl.lit("money"))
        .when(~has_unit & is_date)
        .then(pl.lit("date"))
        .when(pl.col("in_code") | cites_rule | (~has_unit & is_code))
        .then(pl.lit("code"))
        .otherwise(pl.lit("number"))
    )
    ten = pl.lit(10.0)
    step = scale * ten.pow(pl.when(~is_whole).then(-decimals).when(number >= 1000).then(zeros).otherwise(0))
    # "More than 83" may be 83.9, and "about 800" may be 790.
    leeway = pl.when(pl.col("is_hedged")).then(pl.when(is_whole).then(scale * ten.pow(zeros)).otherwise(step))
    tolerance = pl.min_horizontal(leeway.fill_null(step / 2), number * scale * WIDEST_ROUNDING)
    return numerals.select(
        "document_id",
        "sentence",
        "part",
        pl.col("offset_start", "offset_end").cast(pl.Int32),
        "numeral",
        "is_prose",
        unit=unit,
        value=number * scale,
        step=step,
        tolerance=tolerance,
        table_scale=pl.when(bare_m).then(1e6).when((scale == 1) & ~percent).then("table_scale"),
        is_conversion=pl.col("in_brackets") & pl.col("previous").ne("") & (before.str.len_bytes() < 16),
    ).collect()
