"""A small labelled corpus in which the links are plain to see."""

from datetime import datetime, timedelta

METALS = ["zinc", "gold", "lead", "tin", "iron", "nickel"]


def write_company(dumps, n):
    """One announcement, and its stories by kind: a first report, a later one, one days late, and two unrelated."""
    ticker, metal, name = f"C{n:02}", METALS[n % len(METALS)], f"Mulga{chr(97 + n)}"
    at = datetime.fromisoformat("2024-03-04T10:00:00+11:00") + timedelta(minutes=17 * n)
    news = f"{name} Mining lifted net profit to ${11 + n}.4 million, up {21 + n}.7% on higher {metal} output."
    dumps.announcement(f"a{n}", ticker, at.isoformat(), "Record profit", f"{news} The board thanks its staff.")
    stories = {
        "first": (3, f"{name} posts record profit", news),
        "later": (200, f"UPDATE 1-{name} posts record profit", f"{news} Analysts said it beat their forecasts."),
        "late": (3000, f"{name} profit in review", news),
        "rain": (-100, "Rain closes outback roads", "Trucks are waiting for dry weather."),
        "port": (200, "Port strike ends", "Dock workers went back after talks with the owners of the harbour."),
    }
    for kind, (minutes, title, body) in stories.items():
        dumps.story(f"{kind}{n}", ticker, (at + timedelta(minutes=minutes)).isoformat(), title, body)


def label_company(dumps, n, annotator="tester", purpose="sample", **changed_links):
    """LINK and FIRST. Nobody judges BACK or ANLY."""
    links = {"first": 1, "later": 1, "late": 1, "rain": 0, "port": 0} | changed_links
    for kind, link in links.items():
        dumps.label(f"a{n}", f"{kind}{n}", link, int(link and kind == "first"), annotator=annotator, purpose=purpose)
