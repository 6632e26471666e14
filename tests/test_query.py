import csv
import io
import json

import pytest
from click.testing import CliRunner

from infoflow.cli import main
from tests.marts.scenario import loaded_fixture  # noqa: F401


def as_json(loaded, sql):
    return json.loads(loaded("query", sql, "--format", "json").stdout, parse_constant=pytest.fail)


def as_csv(loaded, sql):
    return list(csv.reader(io.StringIO(loaded("query", sql, "--format", "csv").stdout_bytes.decode(), newline="")))


def test_json_keeps_ids_lists_and_times(loaded):
    sql = "select announcement_id, tickers, released_at, price_sensitive from announcements limit 1"
    row = {"announcement_id": "007", "tickers": ["WOM"], "released_at": "2025-03-02T21:30:00+00:00"}
    assert as_json(loaded, sql) == [row | {"price_sensitive": None}]


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("'nan'::double", None),
        ("[{'a b': '-inf'::float, 'at': timestamp '2025-01-02 03:04'}]", [{"a b": None, "at": "2025-01-02T03:04:00"}]),
        ("map {'k': ['nan'::double, 1]}", {"k": [None, 1]}),
        ("0.1::float", 0.1),
        ("1.25::decimal(9, 2)", 1.25),
        ("(2::hugeint ** 10)::hugeint * 1000000000000000000001", 1024000000000000000001024),
        ("""'{"a": [1]}'::json""", {"a": [1]}),
        ("'NaN \"é\"'", 'NaN "é"'),
    ],
)
def test_json_values_are_what_a_strict_reader_expects(loaded, value, expected):
    assert as_json(loaded, f"select {value} as value") == [{"value": expected}]


def test_no_column_is_lost_to_a_repeated_name(loaded):
    assert as_json(loaded, "select 1 as a, 2 as a") == [{"a": 1, "a_1": 2}]
    assert as_csv(loaded, "select 1 as a, 2 as a") == [["a", "a"], ["1", "2"]]


def test_an_empty_result_is_still_well_formed(loaded):
    assert as_json(loaded, "select 1 as a where false") == []
    assert as_csv(loaded, "select 1 as a where false") == [["a"]]


def test_csv_defuses_text_and_headers_but_not_numbers(loaded):
    sql = (
        """select -1.5 as "=a", -2 as b, unnest(['=1', '+1', '-1', '@a', chr(9), chr(13) || 'x', 'a=1', 'a,"\nb']) c"""
    )
    header, *rows = as_csv(loaded, sql)
    assert header == ["'=a", "b", "c"]
    assert rows == [["-1.5", "-2", text] for text in ("'=1", "'+1", "'-1", "'@a", "'\t", "'\rx", "a=1", 'a,"\nb')]


def test_results_of_many_batches_are_whole_and_in_order(loaded):
    assert [row["range"] for row in as_json(loaded, "from range(10000)")] == list(range(10000))
    assert as_csv(loaded, "from range(10000)")[1:] == [[str(number)] for number in range(10000)]


def test_a_table_of_endless_rows_shows_the_first_and_says_so(loaded):
    assert "only the first 200 rows" in loaded("query", "from range(1000000000000)").output


def test_a_table_shows_text_as_text(loaded):
    output = loaded("query", "select title from stories where story_id = 'rain'").output
    assert "[31m[bold]" in output
    assert "\x1b" not in output


def test_sql_can_come_from_a_file_saved_on_windows(loaded):
    arguments = ["query", "-", "--format", "json", "--warehouse", str(loaded.warehouse.root)]
    result = CliRunner().invoke(
        main, arguments, input="-- A count\r\nselect count(*) as n from stories;\r\n".encode("utf-8-sig")
    )
    assert json.loads(result.stdout) == [{"n": 5}]


@pytest.mark.parametrize("style", ["table", "csv", "json"])
@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("from nowhere", "nowhere"),
        ("delete from stories", "read-only"),
        ("", "no table"),
        ("select 'x'::int", "convert"),
    ],
)
def test_bad_sql_gets_one_message_and_no_output(loaded, style, sql, message):
    result = loaded("query", sql, "--format", style, status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_an_error_deep_in_a_result_is_not_taken_for_its_end(loaded):
    sql = "select if(range < 900000, '1', 'x')::int from range(1000000)"
    assert "convert" in loaded("query", sql, "--format", "csv", status=2).stderr
