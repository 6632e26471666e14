import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from infoflow.text.stage import analyse
from infoflow.text.tokens import STOPWORDS


def documents(*texts):
    return pl.DataFrame({"document_id": [f"d{number}" for number in range(len(texts))], "body": list(texts)})


@pytest.mark.parametrize(
    "expected",
    [
        ["Wombat Pty. Ltd. paid approx. $2.5 million for No. 4 shaft.", " ", "It will start in May."],
        ['He said "we are done."', " ", "Nobody believed him!", " ", "Why not?"],
        ["The company said that its long-awaited mine in the north of\nQueensland would open next year."],
        ["Market Announcement", "\n", "The securities of the company will be suspended from quotation today."],
        ["Highlights of the quarter under review are set out below", "\n", "• Record output", "\n", "• Lower costs"],
        ["SYDNEY, July 1 - Wombat shares were halted on Tuesday morning", "\n    ", "traders said later."],
        ["Receipts from customers in the ordinary course 1,200 4,100", "\n", "Payments to suppliers (900) (3,000)"],
    ],
)
def test_sentences_end_at_punctuation_and_layout_but_not_at_wrapping(expected):
    sentences, _ = analyse(documents("".join(expected)))
    assert sentences["text"].to_list() == expected[::2]


def test_rows_of_numbers_are_not_prose():
    sentences, _ = analyse(documents("Output rose 5% in 2024.\n\nHole WB12 120 135 15 2.41"))
    assert sentences["is_prose"].to_list() == [True, False]


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(st.text('ab Z.!\n\r\t"é数😀1,5$%•\x00\xa0', max_size=80), min_size=1, max_size=4))
def test_offsets_lead_back_to_the_text_and_no_word_is_lost(texts):
    sentences, figures = analyse(documents(*texts))
    for number, text in enumerate(text.replace("\x00", " ") for text in texts):
        ours = pl.col("document_id") == f"d{number}"
        for found, column in ((sentences.filter(ours), "text"), (figures.filter(ours), "numeral")):
            assert [text[start:end] for start, end in found["offset_start", "offset_end"].rows()] == list(found[column])
        assert "".join("".join(sentences.filter(ours)["text"]).split()) == "".join(text.split())


def test_the_stopwords_are_the_papers_127():
    assert len(set(STOPWORDS)) == 127
