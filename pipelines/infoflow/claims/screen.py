"""Rules out the numerals of exchange filings that are never claims.

Models learn from earnings calls, which hold no tables, assays or contracts, so any model would stumble on these.
"""

import polars as pl

from infoflow.claims.cues import FORECAST, FUTURE, SPAN, any_of

_CELL = r"[-(]?[a-z]{0,2}\$?[0-9][0-9,.]*[%m)]*"
_INTERCEPT = r"[0-9] ?(?:m|metres|meters) +(?:@|at|grading) *[0-9][0-9.,]* ?(?:g/t|%|pct|percent|ppm|grams)"
_NAMED = any_of(
    "phase stage tier tranche cohort class series part paragraph clause schedule items? step option no [12]h"
)
_SUFFIX = "m k b bn mn mln x t kt mt tpa ktpa mtpa oz koz moz lb mlb kg km mw gw mwh gwh ha bps bp g ppm pj tj mmboe"
_CONVERSION = r"(?:cents|[mb]illion) \((?:~|about )?(?:us)?\$$"
_HOLDING = any_of("interest stake shareholding holding ownership")
# "Will" and "expected" also state the terms of a security or a contract, which nobody could be right or wrong about.
_TERMS = any_of(
    "shall must pursuant hereby thereof clauses? resolutions? prox(?:y|ies) guidance_note "
    "listing_rules? corporations_act business_days? "
    "(?:note|option|warrant)?holders? denominations? redeem(?:ed|able)? redemption entitle(?:d|ments?) eligible "
    "vest(?:s|ed|ing)? expir(?:e|es|y|ing) exercis(?:e|ed|able) applicants? you your accrues? indemni(?:ty|fy) "
    "dividend/distribution will_apply consideration_payable "
    "reimburse fees? equal_to earn-out will_be_(?:issued|calculated|entitled) interest_rate_will reasonably"
)
_GUIDANCE = any_of("expects? forecasts? anticipates? outlook sees guidance_(?:of|is|for|range|to)")


def cannot_be_claim() -> pl.Expr:
    """From `passages.sides`."""
    unit, numeral, before, after = (pl.col(name) for name in ("unit", "numeral", "before", "after"))
    just_before, just_after, sentence = before.str.tail(40), after.str.head(40), before + numeral + after
    in_table_row = (
        just_after.str.contains(rf"^[%m)]* +{_CELL} +{_CELL}(?: |$)")
        | just_before.str.contains(rf"(?:^| ){_CELL} +{_CELL} +[-(]?\$?$")
        | just_before.str.contains(rf"(?:^| ){_CELL} +[-(]?\$?$") & just_after.str.contains(rf"^[%m)]* +{_CELL}(?: |$)")
    )
    suffix = just_after.str.extract("^[a-z]+", 0)
    is_name = (unit == "number") & (
        just_before.str.contains(rf"{_NAMED}\.? +$")
        | just_before.str.contains(r"[a-z%)][,.]$|[a-z]-$|[0-9][a-z]/$")
        | numeral.str.contains("^20[0-9]{3,4}$") & ~just_after.str.contains("^ [a-z]")  # a year and a footnote's mark
        | ~suffix.is_in(_SUFFIX.split()).fill_null(True)
        # A footnote's mark or a list's number: small, whole, and followed by neither a word nor a range.
        | (numeral.str.len_bytes() <= 2) & ~just_after.str.contains(r"^ *(?:[a-z\p{Han}]|[-–] *[0-9])")
        # A footnote or a page number that extraction ran into the sentence.
        | (numeral.str.len_bytes() <= 2)
        & pl.col("before_capital")
        & ~just_after.str.contains(rf"^ {any_of(_SUFFIX + ' million billion')}")
        & ~just_before.str.contains(f"{FORECAST}|{FUTURE}")
    )
    is_holding = (unit == "percent") & (
        just_after.str.contains(rf"^ ?(?:%|pct|percent)[ -]+(?:owned|(?:[a-z]+ +)?{_HOLDING}(?: +in|[,.]|$))")
        | just_before.str.contains(rf"{_HOLDING} +of +(?:about +)?$")
        | (numeral == "100") & just_before.str.ends_with("(")
    )
    return (
        unit.is_in(["date", "code"])
        | just_after.str.contains(SPAN)
        | in_table_row
        | is_name
        | just_before.str.contains(r"[a-z]\+$")  # a margin over a bank rate
        | just_before.str.contains(_CONVERSION)
        | is_holding
        | sentence.str.contains(_INTERCEPT)
        | sentence.str.contains(_TERMS) & ~sentence.str.contains(_GUIDANCE)
    )
