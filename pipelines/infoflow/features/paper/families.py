"""The families in the order of the paper's Table 8, and the sets of them that it uses."""

FAMILIES = {
    "shared_text_1g": "words in both texts",
    "shared_text_2g": "bigrams in both texts",
    "announcement_text_1g": "words only in the announcement's text",
    "announcement_text_2g": "bigrams only in the announcement's text",
    "story_text_1g": "words only in the story's text",
    "story_text_2g": "bigrams only in the story's text",
    "shared_title_1g": "words in both titles",
    "shared_title_2g": "bigrams in both titles",
    "announcement_title_1g": "words only in the announcement's title",
    "announcement_title_2g": "bigrams only in the announcement's title",
    "story_title_1g": "words only in the story's title",
    "story_title_2g": "bigrams only in the story's title",
    "text_similarity": "similarity of the texts",
    "title_similarity": "similarity of the titles",
    "sentences": "sentences in both texts",
    "sequences": "common sequences of words",
    "number_similarity": "similarity of the numbers",
    "number_precision": "precision of the shared numbers",
    "time_lag": "lag",
    "time_of_day": "time of day",
}

BAG_OF_WORDS = ("shared_text_1g", "shared_text_2g", "shared_title_1g", "shared_title_2g")
_EVERY_TASK = (
    *BAG_OF_WORDS,
    *("story_title_1g", "story_title_2g", "text_similarity", "title_similarity"),
    *("sentences", "sequences", "time_lag", "time_of_day"),
)
_LINK_AND_BACK = (*_EVERY_TASK, "announcement_title_1g", "announcement_title_2g")
_FIRST_AND_ANLY = (*_EVERY_TASK, "story_text_1g", "story_text_2g", "number_similarity", "number_precision")

BEST_SETS = {"link": _LINK_AND_BACK, "first": _FIRST_AND_ANLY, "back": _LINK_AND_BACK, "anly": _FIRST_AND_ANLY}
IN_A_BEST_SET = frozenset(_LINK_AND_BACK + _FIRST_AND_ANLY)
