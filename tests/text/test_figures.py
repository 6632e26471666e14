import polars as pl
import pytest

from infoflow.text.stage import analyse


def figures(text):
    return analyse(pl.DataFrame({"document_id": ["d"], "body": [text]}))[1]


@pytest.mark.parametrize(
    ("written", "unit", "values"),
    [
        ("$13,500,000", "money", [13_500_000]),
        ("A$13.5 mln", "money", [13_500_000]),
        ("AUD 13.5m", "money", [13_500_000]),
        ("13.5\nmillion", "number", [13_500_000]),
        ("45.3%", "percent", [45.3]),
        ("45 per cent", "percent", [45]),
        ("7.9 cents", "money", [0.079]),
        ("48 Australian cents", "money", [0.48]),
        ("$5.3-$5.5 billion", "money", [5.3e9, 5.5e9]),
        ("11 to 12 pct", "percent", [11, 12]),
        ("24.9kt", "number", [24_900]),
        ("25m", "number", [25]),
    ],
)
def test_a_figure_is_read_by_value(written, unit, values):
    found = figures(f"The company reported {written} for the period just ended.")
    assert found["value"].to_list() == pytest.approx(values)
    assert set(found["unit"]) == {unit}


@pytest.mark.parametrize(
    "written",
    [
        "30 June 2025",
        "July 14",
        "01/11/2019",
        "at 10:30 am",
        "ABN 48 637 951 154",
        "+61 8 6245 9869",
        "Q4 FY25",
        "Rule 17.3",
    ],
)
def test_dates_and_codes_are_told_from_figures(written):
    found = figures(f"Please refer to the notice of {written} when you write to the company about it.")
    assert len(found) > 0
    assert set(found["unit"]) <= {"date", "code"}


def test_a_tables_heading_scales_its_rows():
    found = figures("Cash flows $A'000\n\nReceipts from customers 1,250 4,900").tail(2)
    assert found["value", "table_scale"].rows() == [(1250, 1000), (4900, 1000)]


def test_a_wires_currency_conversion_is_marked():
    assert figures("It paid A$2 million ($1.3 million) for the mine.")["is_conversion"].to_list() == [False, True]
