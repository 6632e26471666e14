"""The starter's weights, in log-odds, written from knowledge of the field. Nothing here is fitted.

Training starts from these, so a weight of zero is one on which only labels have an opinion.
FIRST, BACK and ANLY are judged given LINK.
"""

from typing import NamedTuple


class Input(NamedTuple):
    weight: float
    description: str


BIAS = "bias"
_TIMING_AND_SHAPE = {
    "digest": Input(0, "the story is a digest"),
    "story_length": Input(0, "the story's length"),
    "hours_after": Input(0, "hours after the release"),
}

STARTER: dict[str, dict[str, Input]] = {
    "link": {
        BIAS: Input(-2.0, "most candidate pairs are not linked"),
        "words_found": Input(2.0, "the story's words are in the announcement"),
        "lead_words_found": Input(2.0, "the headline's and lead's words are in the announcement"),
        "lead_in_opening": Input(2.0, "the headline's and lead's words are on the announcement's first page"),
        "lead_in_title": Input(0.5, "the headline or lead echoes the announcement's title"),
        "phrases_found": Input(2.0, "the story's phrases are in the announcement"),
        "best_passage": Input(1.5, "the closest passage"),
        "lead_passage": Input(1.5, "the closest passage to the headline or lead"),
        "reported_sentences": Input(0.3, "sentences that report the announcement"),
        "figures_found": Input(2.0, "the share of the story's figures that the announcement gives"),
        "shared_figures": Input(0.3, "figures that both give"),
        "lead_figures": Input(0.3, "figures in the headline or lead that the announcement gives"),
        "own_figures": Input(0.3, "figures that no rival announcement gives"),
        "missing_figures": Input(-0.4, "figures that the announcement lacks"),
        "missing_lead_figures": Input(-0.5, "figures in the headline or lead that the announcement lacks"),
        "rival_figures": Input(-0.8, "figures that only a rival announcement gives"),
        "has_better_rival": Input(-2.0, "another announcement explains the story better"),
        "rival_fits_better": Input(-4.0, "how much better another announcement explains the story"),
        "fits_best": Input(1.0, "no other announcement explains the story as well"),
        "story_fits_better": Input(0, "another story fits the announcement better"),
        "later_announcement": Input(-0.5, "the company announced something else in between"),
        "same_quarter": Input(2.0, "both speak of the same quarter"),
        "same_year": Input(0.5, "both speak of the same year"),
        "price_move": Input(-1.5, "the story leads with a move in the share price"),
        "announcement_length": Input(-0.2, "a long announcement holds many words by chance"),
        "passing_mention": Input(-1.0, "the story leads with other companies"),
        "late_mention": Input(-1.0, "the company is named only after the lead"),
        "preview": Input(-2.5, "the story is a preview"),
        "sourced": Input(1.5, "the story cites unnamed sources"),
        "alerted": Input(0.5, "the story began with an alert"),
        "company_said": Input(1.0, "the story credits the company with what the announcement says"),
        "lead_commentator": Input(-1.0, "the story leads with an outsider's view"),
        "before_release": Input(-1.5, "the story came before the release"),
        "hours_before": Input(-0.4, "hours before the release"),
        "within_minutes": Input(1.0, "the story came within minutes"),
        **_TIMING_AND_SHAPE,
        "hours_after": Input(-0.4, "hours after the release"),
    },
    "first": {
        BIAS: Input(-3.0, "a later story mostly repeats"),
        "no_earlier_story": Input(6.0, "no earlier story is linked to the announcement"),
        "further_facts": Input(1.5, "it carries parts of the announcement that no earlier story did"),
        "after_alerts_only": Input(0.5, "it brings further facts after stories that were only brief"),
        "alerted": Input(0.5, "the story began with an alert"),
        "within_minutes": Input(1.0, "the story came within minutes"),
        **_TIMING_AND_SHAPE,
        "digest": Input(-0.5, "the story is a digest"),
    },
    "back": {
        BIAS: Input(-3.0, "most reports add no background"),
        "added_history": Input(3.0, "a sentence on the past that the announcement lacks"),
        "added_old_date": Input(1.5, "an earlier year that the announcement does not speak of"),
        "added_names": Input(2.0, "people, places or companies that the announcement does not name"),
        "added_ending": Input(1.0, "the story ends on a statement that the announcement lacks"),
        "added_fact": Input(1.5, "a plain statement that the announcement lacks"),
        "background_noted": Input(2.5, "the editor's note says that background was added"),
        "words_found": Input(0, "the story's words are in the announcement"),
        **_TIMING_AND_SHAPE,
        "digest": Input(-1.0, "the story is a digest"),
    },
    "anly": {
        BIAS: Input(-3.0, "most reports add no analysis"),
        "added_commentator": Input(3.5, "an analyst or other outsider is cited"),
        "added_opinion": Input(3.5, "a judgement that the announcement lacks"),
        "added_speaker": Input(2.0, "someone speaks whom the announcement does not quote"),
        "added_quotation": Input(1.0, "a quotation that the announcement lacks"),
        "opinion_ending": Input(1.5, "the story ends on a judgement or an outsider's view"),
        "added_outlook": Input(1.0, "the story says what this means for investors"),
        "opinion_share": Input(2.0, "the share of the story that is judgement"),
        "opinion_piece": Input(2.5, "the story is marked as comment or analysis"),
        "words_found": Input(0, "the story's words are in the announcement"),
        **_TIMING_AND_SHAPE,
        "digest": Input(-1.0, "the story is a digest"),
    },
}
