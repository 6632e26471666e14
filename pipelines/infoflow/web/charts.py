"""Plotly figures as plain data. `static/charts.js` draws them."""

import html
import textwrap
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from flask import url_for

from infoflow.web.formats import local, moment
from infoflow.web.site import Row

Figure = dict[str, Any]
ANNOUNCEMENT, STORY, LINK, FIRST, EARLY, PRICE = "#1d3f72", "#0f8b8d", "#a9b6c7", "#0f8b8d", "#c2410c", "#56657a"
_AXIS = {"gridcolor": "#edf0f4", "linecolor": "#d5dbe4", "zeroline": False, "automargin": True}


def _figure(traces: list[Row], height: int, x: Row, y: Row, **layout: Any) -> Figure:
    frame = {
        "height": height,
        "margin": {"l": 8, "r": 16, "t": 8, "b": 8},
        "font": {
            "family": "Inter, Segoe UI, Helvetica Neue, Liberation Sans, sans-serif",
            "size": 12,
            "color": "#56657a",
        },
        "hoverlabel": {"bgcolor": "#fff", "bordercolor": "#d5dbe4", "font": {"color": "#16202e"}, "align": "left"},
        "hovermode": "closest",
        "showlegend": False,
        "xaxis": _AXIS | x,
        "yaxis": _AXIS | y,
    }
    return {"data": traces, "layout": frame | layout}


def _clock(instant: datetime) -> str:
    return f"{local(instant):%Y-%m-%d %H:%M:%S}"


def _hover(document: Row) -> str:
    """Plotly reads tags in its labels, so a title is escaped."""
    lines = textwrap.wrap(document["title"] or "(no title)", 70, max_lines=3)
    return "<br>".join([*(html.escape(line, quote=False) for line in lines), moment(document["at"])])


def _dots(kind: str, documents: Sequence[Row], row: int, marker: Row) -> Row:
    return {
        "name": kind,
        "mode": "markers",
        "x": [_clock(each["at"]) for each in documents],
        "y": [row] * len(documents),
        "ids": [each["id"] for each in documents],
        "text": [_hover(each) for each in documents],
        "hoverinfo": "text",
        "marker": {"size": 9, "opacity": 0.85, "line": {"color": "#fff", "width": 1}} | marker,
        "meta": url_for(f"documents.{kind}"),
    }


def _lines(name: str, links: Sequence[Row], colour: str) -> Row:
    return {
        "name": name,
        "mode": "lines",
        "x": [end for link in links for end in (_clock(link["released_at"]), _clock(link["published_at"]), None)],
        "y": [0, 1, None] * len(links),
        "line": {"color": colour, "width": 1.3},
        "hoverinfo": "skip",
    }


def timeline(
    announcements: Sequence[Row],
    stories: Sequence[Row],
    links: Sequence[Row],
    prices: Sequence[Row],
    period: tuple[datetime, datetime],
    focus: tuple[datetime, datetime] | None = None,
) -> Figure:
    """The paper's Figure 2: the share price, a row of stories, a row of announcements, and the links between."""
    early = [link for link in links if link["published_at"] < link["released_at"]]
    later = [link for link in links if link["published_at"] >= link["released_at"]]
    traces = [
        _lines("links", [link for link in later if not link["is_first"]], LINK),
        _lines("first reports", [link for link in later if link["is_first"]], FIRST),
        _lines("early", early, EARLY),
        _dots("announcement", announcements, 0, {"color": ANNOUNCEMENT, "symbol": "square"}),
        _dots("story", stories, 1, {"color": STORY}),
    ]
    rows = {"tickvals": [0, 1], "ticktext": ["Announcements ", "Stories "], "range": [-0.3, 1.3], "fixedrange": True}
    layout: Row = {}
    height = 120 if focus else 190
    if prices:
        height += 50 if focus else 150
        rows["domain"] = [0, 0.55]
        layout["yaxis2"] = _AXIS | {
            "domain": [0.62, 1],
            "fixedrange": True,
            "nticks": 3 if focus else 5,
            "tickformat": ",.2f",
            "ticksuffix": " ",
        }
        traces.append(
            {
                "name": "close",
                "mode": "lines",
                "yaxis": "y2",
                "x": [f"{price['date']} 16:00" for price in prices],
                "y": [price["close"] for price in prices],
                # In steps: a slope would show the price moving before the news that moved it.
                "line": {"color": PRICE, "width": 1.5, "shape": "hv"},
                "hovertemplate": "Close %{y}<br>%{x|%Y-%m-%d}<extra></extra>",
            }
        )
    if focus:
        shade = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below", "line": {"width": 0}}
        layout["shapes"] = [
            shade | {"x0": _clock(focus[0]), "x1": _clock(focus[1]), "fillcolor": "rgba(29,63,114,.06)"}
        ]
    return _figure(traces, height, {"type": "date", "range": [_clock(end) for end in period]}, rows, **layout)


def bars(labels: Sequence[str], counts: Sequence[int], colours: Sequence[str]) -> Figure:
    trace = {"type": "bar", "x": labels, "y": counts, "marker": {"color": colours}, "hoverinfo": "x+y"}
    whole_numbers = {"dtick": 1} if max(counts, default=0) < 5 else {}
    axis = {"fixedrange": True}
    return _figure(
        [trace], 230, axis | {"type": "category"}, axis | whole_numbers | {"rangemode": "tozero"}, bargap=0.3
    )
