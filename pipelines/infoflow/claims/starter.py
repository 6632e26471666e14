"""The claims model of a warehouse that has trained none: a weight for each cue, and rules for the category."""

import polars as pl

from infoflow.claims.cues import read_cues
from infoflow.claims.passages import sides

PRIOR = -3.0
# In log-odds.
WEIGHTS = {
    "forecast_nearest": 2.5,
    "future_nearest": 2.5,
    "past_nearest": -1.5,
    "forecast_before": 1.2,
    "forecast_after": 1.4,
    "is_forecast": 1.5,
    "future_after": 0.6,
    "forecast_in_lead": 0.9,
    "measure": 1.0,
    "condition": -1.5,
    "aside": -2.5,
    "compared": -3.0,
    "earlier": -2.0,
    "span": -4.0,
    "date_or_code": -8.0,
}
_MOVEMENT = (
    r"\b(?:up|down|by|gr[eo]w\w*|increas\w+|decreas\w+|declin\w+|r[io]se|f[ae]ll|improv\w+|higher|lower)\b|[增減减]"
)


def categorise() -> pl.Expr:
    """FinNum-3's English category, from `passages.sides`."""
    unit, before, after = pl.col("unit"), pl.col("before").str.tail(28), pl.col("after").str.head(20)
    is_level = before.str.contains(r"[a-z%] (?:to|from) \$?$")  # "rose 5% to $40 million"
    moved = before.str.contains(_MOVEMENT) & ~is_level | after.str.contains(f"^[^,]*(?:{_MOVEMENT})")
    is_money = (unit == "money") | after.str.contains("^[億萬亿万]?元")
    rules = {
        "time": after.str.contains(r"^(?:[:.]\d\d)? ?[ap]\.?m\b"),
        "date": (unit == "date")
        | before.str.contains(r"\b(?:[fc]y ?|\d?[qh]|['’])$")
        | after.str.contains(r"^(?:[qh](?:\b|\d|fy)|[ -](?:year|month|quarter|week|day)| ?[年月季日])"),
        "ranking": before.str.contains(r"(?:#|\btop |\bno\. ?)$"),
        "other": unit == "code",
        "relative": (unit == "percent") & moved | after.str.contains("^ ?(?:basis|bps|percentage|points?)"),
        "absolute": unit == "percent",
        "change": is_money & moved,
        "money": is_money,
        "quantity_relative": moved,
    }
    return pl.coalesce(*(pl.when(rule).then(pl.lit(name)) for name, rule in rules.items()), pl.lit("quantity_absolute"))


def log_odds() -> pl.Expr:
    """From `cues.read_cues`."""
    return PRIOR + pl.sum_horizontal(pl.col(cue) * weight for cue, weight in WEIGHTS.items())


class Starter:
    def predict(self, numerals: pl.DataFrame) -> pl.DataFrame:
        wording = sides(numerals)
        return wording.hstack(read_cues(wording)).select(p_claim=1 / (1 + (-log_odds()).exp()), category=categorise())
