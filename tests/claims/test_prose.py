import polars as pl
import pytest

from infoflow.claims.prose import label_prose
from infoflow.claims.starter import Starter
from infoflow.text.stage import analyse


class Credulous:
    def predict(self, numerals):
        return pl.DataFrame({"p_claim": [1.0] * len(numerals), "category": "asked"})


def labelled(model, *bodies):
    sentences, figures = analyse(pl.DataFrame({"document_id": list("abc")[: len(bodies)], "body": bodies}))
    return label_prose(figures, sentences, model, 0.5)


def claims(model, *bodies):
    return labelled(model, *bodies).filter("is_claim")["numeral"].to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We expect sales to rise 5%.", ["5"]),
        ("Sales rose 5%.", []),
        ("Sales rose 5%, and we expect them to rise 7% in 2026.", ["7"]),
        ("We expect profit of $12 million, up from $9 million.", ["12"]),
        ("Profit should be $12 million, compared with a previous ceiling of $9 million.", ["12"]),
        ("Profit of $12 million beat our guidance.", []),
        ("Sales were better than expected at $40 million.", []),
        ("Capital spending of $30 million is forecast.", ["30"]),
        ("The payout will be increased to 60%.", ["60"]),
        ("ACME SEES FY PROFIT UP 30 PCT", ["30"]),
        ("The mine is expected to\nproduce 170,000 tonnes over 12 months.", ["170,000"]),
    ],
)
def test_the_starter(text, expected):
    assert claims(Starter(), text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Forecast revenue from continuing operations $6.99 $0.07 $6.69",
        "Drilling will follow up 12m at 3.2 g/t gold from 45m in the main zone.",
        "The Notes will be issued in denominations of $500,000 each.",
        "The broker will receive a fee equal to 3% of the proceeds.",
        "The Company expects to begin the Phase 2 study in 1H FY26, within 18 months.",
        "The Company expects to complete the Phase 1a/1b study.",
        "Investors should ask how these rules may apply to the lender and to 6 Wombat Bank Media Release",
        "The Company expects to sell its 37.5% equity interest in the venture.",
        "Results are expected on 15 November 2019 at 10.00am in Sydney.",
    ],
)
def test_no_model_is_asked_about_tables_assays_terms_names_or_dates(text):
    numerals = labelled(Credulous(), text)
    assert len(numerals) > 0
    assert not numerals["is_claim"].any()
    assert "asked" not in numerals["category"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We expect management fees of $14 million.", ["14"]),
        ("It expects to spend A$200 million ($132 million) on the plant.", ["200"]),
        ("It will sell shares at 48 Australian cents ($0.31) each.", ["48"]),
        ("The airline expects to lease 12 Boeing jets.", ["12"]),
        ("The mine is targeting 16Mtpa and output of 3-4 million tonnes.", ["16", "3", "4"]),
    ],
)
def test_real_claims_pass_the_screen(text, expected):
    assert claims(Credulous(), text) == expected


def test_a_passage_leads_up_to_its_numeral_within_one_document():
    seen = []

    class Spy(Credulous):
        def predict(self, numerals):
            seen.extend(numerals.select("text", "offset_start", "offset_end").rows())
            return super().predict(numerals)

    labelled(Spy(), "Café outlook 😀. Sales of $15 million in all.", "Costs were $70 million in all.")
    assert [(text[:start], text[start:end]) for text, start, end in seen] == [
        ("Café outlook 😀. Sales of $", "15"),
        ("Costs were $", "70"),
    ]


def test_the_starters_categories():
    text = "In FY25 sales rose 5% to $40 million, up $2 million, at a margin of 31% from 120 stores."
    expected = ["date", "relative", "money", "change", "absolute", "quantity_absolute"]
    assert labelled(Starter(), text)["category"].to_list() == expected
