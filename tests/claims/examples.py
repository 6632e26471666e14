"""Small FinNum-3 files, written for these tests. Brackets mark each target, with its claim and category."""

import itertools
import json
import re

MARK = re.compile(r"\[([^|]+)\|([01])\|([^\]]+)\]")


def rows_of(marked, chinese=False):
    text = MARK.sub(r"\1", marked)
    rows = []
    for mark in MARK.finditer(marked):
        start = len(MARK.sub(r"\1", marked[: mark.start()]))
        english = {"paragraph": text, "target_num": mark[1], "offset_start": start, "offset_end": start + len(mark[1])}
        place = {"text": text, "target_numeral": mark[1], "offset": start} if chinese else english
        rows.append(place | {"claim": int(mark[2]), "category": mark[3]})
    return rows


def english_rows(first=3):
    """Half of the claims use a word, "reckon", that the starter does not know."""
    parts = itertools.product(("sales", "profit", "costs"), ("expect", "reckon on"), range(first, first + 4))
    return [
        row
        for thing, verb, n in parts
        for row in rows_of(
            f"In [201{n % 10}|0|date] {thing} rose [{n}|0|relative]% to $[{n}1.5|0|money] million. "
            f"We {verb} {thing} of $[{n}7|1|money] million."
        )
    ]


def chinese_rows():
    return [
        row
        for thing, n in itertools.product(("營收", "獲利"), range(3, 9))
        for row in rows_of(f"公司公布{thing}[{n}.2|0|money]億元。我們預估明年{thing}成長[{n}5|1|relative]%。", True)
    ]


def write(path, rows):
    path.write_text(json.dumps(rows, ensure_ascii=False), encoding="utf-8")
    return path
