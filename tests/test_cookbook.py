import json
import re
from pathlib import Path

import pytest

from tests.marts.scenario import loaded_fixture  # noqa: F401

COOKBOOK = (Path(__file__).parents[1] / "docs" / "cookbook.md").read_text(encoding="utf-8")
QUERIES = re.findall(r"```sql\n(.*?)```", COOKBOOK, re.DOTALL)
COMMENT = '"It looks expensive, and the rally probably cannot last," an\nanalyst at a Sydney broker said.'
# Some columns of each answer.
ANSWERS = [
    {"minutes": [4, 60], "is_first": [True, False]},
    {"story_id": ["leak"], "minutes_early": [40], "figures": [["3.85", "412.5"]], "cites_sources": [True]},
    {"session": ["pre_open"], "median_minutes": [4]},
    {"announcement_id": ["009"]},
    {"ticker": ["EMU", "KOA", "WOM"], "coverage": [0, 1, 1], "announcements": [1, 1, 1]},
    {"announcement_id": ["007"], "day_return": [0.1]},
    {"announcement_numeral": ["13,482,000"], "story_numeral": ["13.5"], "error": [0.0013]},
    {"story_id": ["update"], "sentence": [COMMENT]},
    {
        "chain_id": ["first", "first"],
        "minutes_since_chain_start": [0, 56],
        "novelty": [1, pytest.approx(0.33, abs=0.1)],
    },
    {"local_time": ["2025-03-03T08:30:00"], "numeral": ["215"]},
]


@pytest.mark.parametrize(("query", "answer"), list(zip(QUERIES, ANSWERS, strict=True)), ids=range(1, 11))
def test_each_query_gives_its_answer(loaded, query, answer):
    rows = json.loads(loaded("query", query, "--format", "json").stdout)
    assert {column: [row[column] for row in rows] for column in answer} == answer
