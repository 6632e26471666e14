"""What the wording says about a numeral. Written from knowledge of financial prose, and fitted to nothing."""

import polars as pl


def any_of(english: str, chinese: str = "") -> str:
    """A pattern for whole words. Spaces part the alternatives, and an underscore stands for a space."""
    words = "|".join(english.split()).replace("_", " +")
    return "(?:" + "|".join([rf"(?-u:\b)(?:{words})(?-u:\b)", *chinese.split()]) + ")"


FORECAST = any_of(
    "expects? expected expecting expectations? anticipat(?:e|es|ed|ing) forecasts? forecast(?:ed|ing) guidance "
    "guid(?:es|ed|ing) outlook projecting projected projections? we_project predict(?:s|ed|ing)? foresees? sees "
    "targets targeting targeted_(?:at|for|to) target_(?:of|is|to|range|for) we_target aims? aiming goals? plans?_to "
    "planning planned intends? on_track on_course on_pace set_to likely assum(?:e|es|ing) budgeted envisage[sd]? "
    "we_(?:now_|currently_)?estimate hopes?_to looking_(?:for|to) committed_to",
    "預估 預期 預計 預測 預料 估計 可望 有望 上修 下修 調升 調降 目標價 展望 预估 预期 预计 预测 估计 目标价",
)
FUTURE = any_of("will should going_to we['’]ll next_(?:year|quarter) for_the_full(?:-|_)year", "將 将")
PAST = any_of(
    "was were had grew rose fell increased decreased declined improved expanded delivered reported generated achieved "
    "posted recorded returned repurchased paid ended finished totall?ed reached came saw drove contributed raised "
    "completed produced sold received gained closed spent resulted earned intersected "
    "delivers reports posts achieves rises falls",
    "公布 公佈 實際 实际 已",
)
# A result that is set against a forecast is still a result.
OUTCOME = any_of(
    "(?:than|as)_(?:[a-z]+_){0,2}(?:expected|anticipated|forecast|planned) "
    "(?:above|below|beats?|beating|exceed(?:s|ed|ing)|ahead_of|met|missed|within|line_with)_(?:[a-z]+_){0,5}"
    "(?:guidance|expectations?|forecasts?|outlook|targets?)",
    "[優低高优]於預期 符合預期",
)
# Such as "12 months" and "2 to 3 business days".
SPAN = (
    r"^(?:[ -]+(?:to +|or +)?[0-9]+)?[ -]+(?:business +|trading +)?"
    + any_of("years? months? quarters? weeks? days? hours? minutes seconds")
    + "|^ ?[年月季日]"
)
_CONDITION = any_of("if unless in_the_event")
_COMPARED = (
    any_of("compared_(?:to|with) versus vs (?:up|down)_from against last_year['’]s previously")
    + r"\.? +(?:(?:a|an|the|our|about|approximately|around|roughly|nearly|(?:previous|prior|earlier) +[a-z]+ +of) +)*"
    + r"[a-z]{0,2}\$?$"
)
_EARLIER = "^[^0-9]{0,24}" + any_of(
    "last_(?:year|quarter) year_(?:ago|earlier) (?:in|for)_the_(?:prior|previous) to_date so_far", "去年同期"
)
_ASIDE = r"\((?:excluding|including|being|of which)[^)]*$"
_MEASURE = r"^ ?(?:[mb]illion|[mb]ln|basis|bps|(?:percentage )?points?|[億萬元亿万倍])"


def _nearest_cue(before: pl.Expr) -> pl.Expr:
    """The last word before the numeral that sets the tense. The participle in "will be paid" sets none."""
    without_passives = before.str.replace_all(rf"(?-u:\b)be +{PAST}", "be")
    return without_passives.str.extract_all(f"{FORECAST}|{FUTURE}|{PAST}").list.last().fill_null("")


def read_cues(sides: pl.DataFrame) -> pl.DataFrame:
    """A true or false column for each cue, from `passages.sides`."""
    before, after, lead, unit, nearest = (pl.col(name) for name in ("before", "after", "lead", "unit", "nearest"))
    return (
        sides.with_columns(pl.col("before", "after", "lead").str.replace_all(OUTCOME, " was "))
        .with_columns(nearest=_nearest_cue(before))
        .select(
            forecast_nearest=nearest.str.contains(FORECAST),
            future_nearest=nearest.str.contains(FUTURE),
            past_nearest=nearest.str.contains(PAST),
            forecast_before=before.str.contains(FORECAST),
            forecast_after=after.str.contains(FORECAST),
            is_forecast=after.str.contains(rf"^[^0-9]{{0,40}} (?:is|are) +(?:now +|still +)?{FORECAST}"),
            future_after=after.str.contains(FUTURE),
            forecast_in_lead=lead.str.contains(FORECAST),
            condition=before.str.contains(_CONDITION) | after.str.contains(_CONDITION),
            aside=before.str.contains(_ASIDE),
            compared=before.str.tail(50).str.contains(_COMPARED),
            earlier=after.str.head(64).str.contains(_EARLIER),
            span=after.str.head(28).str.contains(SPAN),
            measure=unit.is_in(["money", "percent"]) | after.str.head(20).str.contains(_MEASURE),
            date_or_code=unit.is_in(["date", "code"]),
        )
    )
