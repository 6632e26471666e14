import random

from infoflow.features.paper.sequences import COUNT_BINS, LENGTH_BINS
from tests.features.paper.support import build, by_pair, one_pair


def test_a_sentence_matches_with_its_stopwords_however_it_is_wrapped():
    announcement = "Acme Pty. Ltd. said that its profit for the half year rose again. The mine is shut. Costs fell."
    story = "ACME Pty. Ltd. said that its profit for the half year\nrose again. A mine is shut. Costs fell. Costs fell."
    assert one_pair(announcement, story)["sentences"] == {"2"}


def test_sentence_matches_run_from_none_to_ten():
    text = " ".join(f"Hole {n} found gold." for n in range(12))
    found = by_pair(build({"a": text}, {"all": text, "none": "Gold found hole 1."}))
    assert (found["a", "all"]["sentences"], found["a", "none"]["sentences"]) == ({"10"}, {"0"})


def test_sequences_keep_stopwords_and_count_each_run_once_in_any_order():
    announcement = "the board of the company met and sales rose sharply while costs fell slightly in two mines"
    story = "costs fell slightly but sales rose sharply said the board of the company about two mines"
    assert one_pair(announcement, story)["sequences"] == {"seq-3", "seq-3-2", "seq-5", "seq-5-1"}


def test_a_sequence_does_not_run_on_into_the_next_document():
    found = by_pair(
        build(
            {"a": "one two three", "b": "four five"},
            {"s": "one two", "t": "three four five", "u": "one two three four"},
        )
    )
    assert {ids: each["sequences"] for ids, each in found.items() if each["sequences"]} == {
        ("a", "u"): {"seq-3", "seq-3-1"}
    }


def test_a_long_copy_is_one_sequence_even_of_one_repeated_word():
    assert one_pair("nil " * 5000, "nil " * 3000)["sequences"] == {"seq-20", "seq-20-1"}


def test_sequences_are_the_maximal_runs_that_a_plain_search_finds():
    def searched(announcement, story):
        spans = [
            (start, end)
            for start in range(len(story))
            for end in range(start + 3, len(story) + 1)
            if story[start:end] in announcement
        ]
        lengths = [b - a for a, b in spans if (a - 1, b) not in spans and (a, b + 1) not in spans]
        bins = [max(edge for edge in LENGTH_BINS if edge <= length) for length in lengths]
        counted = {f"seq-{each}-{max(edge for edge in COUNT_BINS if edge <= bins.count(each))}" for each in bins}
        return {f"seq-{each}" for each in bins} | counted

    seeded = random.Random(0)
    letters = {str(n): "".join(seeded.choices("xyz", k=40)) for n in range(12)}
    texts = {id: " ".join(each) for id, each in letters.items()}
    found = by_pair(build(dict(list(texts.items())[:6]), dict(list(texts.items())[6:])))
    assert len(found) == 36
    assert all(each["sequences"] == searched(letters[a], letters[s]) for (a, s), each in found.items())


def test_precision_is_hashed_as_in_the_paper():
    announcement = "In Q3 we hired 5000 people, sold 45.3 tonnes, 21.9 of them zinc, and paid 7.0 or 120 cents, not 88."
    assert one_pair(announcement, "Q3: 5000 and 45.3 and 21.9 and 9")["number_precision"] == {"0000", "####"}
    assert one_pair(announcement, "Paid 7.0 or 120")["number_precision"] == {"000", "###"}
