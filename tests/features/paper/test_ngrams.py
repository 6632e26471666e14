from infoflow.features.paper import build as building
from infoflow.features.paper.families import BEST_SETS, FAMILIES
from infoflow.text.tokens import STOPWORDS
from tests.features.paper.support import build, by_pair, one_pair

# The paper's Table 3.
ANNOUNCED, FIRST = "BHP posted record annual profits of $2.45 million.", "Record BHP profit of $2.45 million."


def test_the_papers_example_falls_into_the_three_set_classes():
    expected = {
        "shared_{}_1g": {"bhp", "record", "2.45", "million"},
        "shared_{}_2g": {"2.45 million"},
        "announcement_{}_1g": {"posted", "annual", "profits"},
        "announcement_{}_2g": {"bhp posted", "posted record", "record annual", "annual profits"},
        "story_{}_1g": {"profit"},
        "story_{}_2g": {"record bhp", "bhp profit"},
    }
    for field, part, other in (("text", "body", "title"), ("title", "title", "text")):
        found = one_pair({part: ANNOUNCED}, {part: FIRST})
        assert {name: found[name.format(field)] for name in expected} == expected
        assert not any(found[name.format(other)] for name in expected)


def test_a_bigram_spans_no_stopword_punctuation_or_sentence():
    found = one_pair("Nothing.", "Zinc and lead rose, copper fell\n\nGold held gold held")
    assert found["story_text_2g"] == {"lead rose", "copper fell", "gold held", "held gold"}


def test_alerts_are_text_and_the_first_stands_for_a_missing_headline():
    stories = {"bare": {"alerts": "PROFIT UP\n\nDIVIDEND CUT"}, "headed": {"title": "Results", "alerts": "PROFIT UP"}}
    found = by_pair(build({"a": "Nothing."}, stories))
    assert found["a", "bare"]["story_title_1g"] == {"profit"}
    assert found["a", "bare"]["story_text_1g"] == {"profit", "dividend", "cut"}
    assert found["a", "headed"]["story_title_1g"] == {"results"}


def test_pairs_keep_apart_whatever_the_batch_and_even_with_one_id_in_both_sources(monkeypatch):
    documents = {"1": "Zinc output rose sharply.", "2": "Lead output fell.", "3": {}}
    together = by_pair(build(documents, {"1": "Lead output fell.", "2": "Zinc."}))
    assert {ids: found["shared_text_1g"] for ids, found in together.items() if found["shared_text_1g"]} == {
        ("1", "1"): {"output"},
        ("1", "2"): {"zinc"},
        ("2", "1"): {"lead", "output", "fell"},
    }
    monkeypatch.setattr(building, "BATCH_BYTES", 10)
    assert by_pair(build(documents, {"1": "Lead output fell.", "2": "Zinc."})) == together


def test_the_sets_are_those_of_table_8():
    assert (len(FAMILIES), len(set(STOPWORDS))) == (20, 127)
    rows = [" ".join("x" if family in used else "." for used in BEST_SETS.values()) for family in FAMILIES]
    every, none, link_back, first_anly = "x x x x", ". . . .", "x . x .", ". x . x"
    grams = [every, none, first_anly, every, link_back, every]
    assert rows == [row for row in (*grams, every, every, first_anly, every) for _ in range(2)]
