"""Sums up one pair's sentences as a row of numbers, before any comparison with other pairs."""

import polars as pl

from infoflow.features import cues
from infoflow.features.pair import PAIR
from infoflow.features.passages import share
from infoflow.features.periods import period_agreement
from infoflow.features.sides import Side


def _link_measures() -> dict[str, pl.Expr]:
    lead = pl.col("in_lead") | pl.col("is_digest")

    named_late = ~pl.first("is_digest") & ~(pl.col("names_company") & pl.col("in_lead")).any()

    def found(part: str, whole: str, where: pl.Expr | None = None) -> pl.Expr:
        top, bottom = (pl.col(name) if where is None else pl.col(name).filter(where) for name in (part, whole))
        return share(top.sum(), bottom.sum())

    return {
        "words_found": found("words_found", "words"),
        "lead_words_found": found("words_found", "words", lead),
        "lead_in_opening": found("words_in_opening", "words", lead),
        "lead_in_title": pl.col("words_in_title").filter(lead).max().log1p(),
        "phrases_found": found("phrases_found", "phrases"),
        "best_passage": pl.max("fresh_similarity"),
        "lead_passage": pl.col("fresh_similarity").filter(lead).max(),
        "reported_sentences": ((pl.col("role") == "reported") * pl.col("credit")).sum().log1p(),
        "figures_found": found("figures_found", "figures"),
        "shared_figures": pl.sum("figures_found").log1p(),
        "lead_figures": pl.col("figures_found").filter(lead).sum().log1p(),
        "missing_figures": (pl.sum("figures") - pl.sum("figures_found")).clip(0).log1p(),
        "missing_lead_figures": (pl.col("figures") - pl.col("figures_found")).filter(lead).sum().clip(0).log1p(),
        "passing_mention": named_late & (pl.first("company_count") > 1),
        "late_mention": named_late & pl.col("names_company").any(),
        "price_move": pl.col("market_move").filter(lead).mean(),
        "digest": pl.first("is_digest"),
        "preview": pl.first("is_preview"),
        "sourced": pl.first("is_sourced"),
        "alerted": (pl.col("part") == "alerts").any(),
        "company_said": (pl.col("attributed") * pl.col("found")).max(),
        "lead_commentator": pl.col("commentator").filter(lead).max(),
        "story_length": pl.sum("words").log1p(),
    }


def _added_measures() -> dict[str, pl.Expr]:
    added, after_lead = pl.col("added"), ~pl.col("in_lead")
    analysis, background = cues.analysis_wording(), cues.background_wording()
    quoted, attributed = pl.col("quotation"), pl.col("attributed")
    # The wire's own voice, stating a fact.
    plain = (1 - analysis) * (1 - pl.col("market_move")) * (1 - pl.col("speech")) * (1 - quoted) * after_lead
    new_names = (pl.col("new_names") / 4).clip(0, 1)
    return {
        "added_history": (added * background * after_lead).max(),
        "added_old_date": (added * (pl.col("past") == 1) * (1 - pl.col("commentator")) * after_lead).max(),
        "added_fact": (added * plain * ((0.6 - pl.col("found")) / 0.4).clip(0, 1)).max(),
        "added_names": (added * plain * new_names).max(),
        "added_ending": (added * plain).last(),
        "added_speaker": (
            added * pl.col("speech") * (1 - attributed) * pl.max_horizontal(new_names, quoted) * after_lead
        ).max(),
        "background_noted": pl.first("notes_background"),
        "added_commentator": (pl.col("commentator") * added).max(),
        "added_opinion": (added * analysis * after_lead).max(),
        "added_quotation": (added * quoted * (1 - attributed)).max(),
        "opinion_ending": (added * after_lead * pl.max_horizontal(analysis, pl.col("speech") * new_names)).last(),
        "added_outlook": (added * after_lead * pl.col("outlook") * (1 - attributed) * (1 - pl.col("past"))).max(),
        "opinion_share": (added * analysis).sum() / (after_lead.sum() + 1),
        "opinion_piece": pl.first("is_opinion_piece"),
    }


MEASURES = [*_link_measures(), *_added_measures(), "announcement_length", "same_quarter", "same_year"]


def summarise(
    pairs: pl.DataFrame, sentences: pl.DataFrame, matches: pl.DataFrame, stories: Side, announcements: Side
) -> pl.DataFrame:
    measures = sentences.lazy().filter("in_scope").group_by("pair").agg(**_link_measures(), **_added_measures())
    length = (
        announcements.terms.lazy()
        .group_by(announcement="doc")
        .agg(announcement_length=pl.col("term").n_unique().log1p())
    )
    # What a story carried, so that FIRST can tell a story with further facts from one that repeats.
    reported = sentences.lazy().filter(pl.col("passage").is_not_null()).select("pair", "their_row")
    carried = (
        pl.concat([reported, matches.lazy().filter("is_shown").select("pair", "their_row")])
        .with_columns(carried=pl.lit(announcements.sentences["sentence"]).gather(pl.col("their_row")))
        .group_by("pair")
        .agg(pl.col("carried").unique().sort())
    )
    return (
        pairs.lazy()
        .join(measures, on="pair", how="left")
        .join(length, on="announcement", how="left")
        .join(carried, on="pair", how="left")
        .join(period_agreement(pairs, stories, announcements), on="pair", how="left")
        .select(*PAIR, "tickers", "lag_seconds", "carried", pl.col(MEASURES).cast(pl.Float64).fill_null(0).round(4))
        .sort(PAIR)
        .collect()
    )
