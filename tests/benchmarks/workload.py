"""Writes a seeded folder of dumps of any size, at the density of the paper's 2006.

    python -m tests.benchmarks.workload PDF_FOLDER OUT --announcements 5000 [--labels 2000] [--seed 0]
    python -m tests.benchmarks.workload PDF_FOLDER OUT --add-day

Each announcement is a real PDF with a few lines of its own stamped on page one, so its bytes, text and figures are
new. Stories that report one reuse those lines' figures and the PDF's sentences. The other stories are the PDFs'
words in random order. 97% of the events are a global feed that is filtered out. `paper_recipe.py` reads the layout.
"""

import csv
import itertools
import json
import logging
import random
import re
import string
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import click

from tests.benchmarks.stamped_pdf import Original
from tests.support import RNA_COLUMNS

FIRST_DAY = date(2006, 1, 2)
LEAD_IN_DAYS = 7  # of news, so that the first announcements have their earlier candidates
ANNOUNCEMENTS_A_WEEKDAY = 396  # 102,235 of them end on 28 December, which leaves a day to add in the same year
OTHER_STORIES_A_WEEKDAY = 80
GLOBAL_EVENTS_A_DAY = 13_290
COMPANIES = 1800
ZONE = ZoneInfo("Australia/Sydney")
DAY = timedelta(days=1)
ABROAD = [(".N", "EN"), (".O", "EN"), (".L", "EN"), (".HK", "EN"), (".T", "JA"), (".DE", "DE"), (".PA", "FR")]
MEASURES = ["revenue", "net profit", "operating cash flow", "capital spending", "net debt", "the order book"]


@dataclass(frozen=True)
class Announcement:
    id: str
    ticker: str
    at: datetime
    subject: str
    facts: list  # of (measure, dollars, percent)
    sentences: list


@dataclass(frozen=True)
class Story:
    key: str
    tickers: list
    reports: Announcement | None = None
    flags: tuple = (0, 0, 0)  # first, back, anly


def _wrapped(sentences):
    return "".join(re.sub(r"(.{1,68})(?: |$)", "\\1\n", "    " + sentence) for sentence in sentences).replace('"', '""')


def _event(at, key, kind, headline="", take="", rics="", language="EN"):
    """One quoted row. `at` is a UTC date and time as text, `key` ends in the PNAC, and quotes are doubled already."""
    start = f'"{at[:10]}","{at[11:23]}","{key}","{kind}","{key[14:]}","{at[:19]}","{at[:19]}"'
    if kind == "DELETE":
        return start + ',""' * 12 + "\n"
    return f'{start},"{headline}","","{take}","E RNP","LEN RTRS","{rics}","","","S","FALSE","RTRS","{language}"\n'


def _utc(at):
    return at.astimezone(UTC).isoformat(" ", "milliseconds")


class Workload:
    def __init__(self, pdf_folder, out, seed=0):
        logging.getLogger("pypdf").setLevel(logging.ERROR)
        self.out, self.seed = Path(out), seed
        paths = sorted(path for path in Path(pdf_folder).rglob("*") if path.suffix.lower() == ".pdf")
        self.originals = [original for original in map(self._read, paths) if original]
        self.sentences = {
            original: [each for each in re.split(r"(?<=\.) (?=[A-Z])", original.text) if 80 < len(each) < 320]
            for original in self.originals
        }
        self.random = random.Random(seed)
        self.words = re.findall(r"\b[a-z]{2,}\b", " ".join(itertools.chain(*self.sentences.values())))
        if len(self.words) < 100:
            raise click.ClickException(f"{pdf_folder} holds no PDFs with enough prose to write stories from.")
        self.random.shuffle(self.words)
        codes = ["".join(letters) for letters in itertools.product(string.ascii_uppercase, repeat=3)]
        self.tickers = self.random.sample(codes, COMPANIES)
        # News is far more skewed towards the largest companies than announcements are.
        self.announcing = list(itertools.accumulate((rank + 3) ** -0.78 for rank in range(COMPANIES)))
        self.newsworthy = list(itertools.accumulate((rank + 3) ** -1.0 for rank in range(COMPANIES)))
        self.global_texts = [(self._phrase(9), _wrapped(self._filler(self.random.randint(2, 14)))) for _ in range(4000)]
        self.counts = Counter()

    @staticmethod
    def _read(path):
        try:
            return Original(path)
        except Exception as error:  # a damaged or locked file can raise anything
            click.echo(f"Left out {path}: {error!r}", err=True)
            return None

    def write(self, announcements, labels=0):
        """Monthly news files and a listing for each year. Gives the counts of what was written."""
        if self.out.exists() and any(self.out.iterdir()):
            raise click.ClickException(f"{self.out} is not empty.")
        day, labelled = FIRST_DAY - LEAD_IN_DAYS * DAY, []
        while self.counts["announcements"] < announcements:
            wanted = 0 if day < FIRST_DAY else announcements - self.counts["announcements"]
            written = self._write_day(day, wanted, "announcements.csv", f"rna002_RTRS_{day:%Y_%m}.csv")
            labelled += itertools.islice(self._labels(*written), labels - len(labelled))
            day += DAY
        if labelled:
            header = ["announcement_id", "story_id", "annotator", "link", "first", "back", "anly"]
            self._append_rows(self.out / "labels" / "labels.csv", header, labelled)
        return dict(self.counts)

    def add_day(self):
        """The next weekday, in files of its own, as a daily delivery would come."""
        listings = [path.read_text(encoding="utf-8") for path in self.out.glob("asx/*/*.csv")]
        if not listings:
            raise click.ClickException(f"{self.out} holds no workload to add a day to.")
        day = date.fromisoformat(max(re.findall(r",(\d{4}-\d\d-\d\d)T", "".join(listings)))) + DAY
        while day.weekday() > 4:
            day += DAY
        self.counts.clear()
        self._write_day(day, ANNOUNCEMENTS_A_WEEKDAY, f"announcements-{day}.csv", f"{day}.csv")
        return dict(self.counts)

    def _write_day(self, day, most_announcements, listing, feed):
        self.random.seed(f"{self.seed} {day}")
        self.events, self.stories = [], []
        is_weekday = day.weekday() < 5
        count = min(most_announcements, ANNOUNCEMENTS_A_WEEKDAY) * is_weekday
        announcements = self._announce(day, count, self.out / "asx" / str(day.year) / listing)
        for announcement in announcements:
            if self.random.random() < 0.38:
                self._report(announcement)
        # The lead-in has no reports, so other stories make up its volume.
        for _ in range(is_weekday * OTHER_STORIES_A_WEEKDAY * (1 if announcements else 3)):
            tickers = self.random.choices(
                self.tickers, cum_weights=self.newsworthy, k=self.random.choice([1] * 8 + [6])
            )
            at = datetime.combine(day, time(6), ZONE) + timedelta(seconds=self.random.uniform(0, 15 * 3600))
            self._story(
                at, sorted(set(tickers)), self._phrase(9).capitalize(), self._filler(self.random.randint(4, 18))
            )
        self.counts.update(announcements=count, stories=len(self.stories), kept_events=len(self.events))
        self._global_feed(day)
        self.counts.update(events=len(self.events))
        path = self.out / "rna" / str(day.year) / feed
        path.parent.mkdir(parents=True, exist_ok=True)
        header = [] if path.exists() else [",".join(f'"{name}"' for name in RNA_COLUMNS) + "\n"]
        with path.open("a", encoding="utf-8", newline="") as file:
            file.writelines(header + sorted(self.events))
        return announcements, self.stories

    @staticmethod
    def _append_rows(path, header, rows):
        path.parent.mkdir(parents=True, exist_ok=True)
        rows = rows if path.exists() else [header, *rows]
        with path.open("a", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)

    def _phrase(self, length):
        start = self.random.randrange(len(self.words) - length)
        return " ".join(self.words[start : start + length])

    def _filler(self, count):
        def sentence():
            size = self.random.uniform(1, 200)
            figure = self.random.choice([f" A${size:.1f} million", f" {size / 4:.1f} pct", "", "", ""])
            return f"{self._phrase(self.random.randint(6, 16)).capitalize()}{figure} {self._phrase(10)}."

        return [sentence() for _ in range(count)]

    def _announce(self, day, count, listing):
        announcements, rows = [], []
        minutes = sorted(int(self.random.triangular(0, 700, 90)) for _ in range(count))
        for number, minute in enumerate(minutes):
            original = self.random.choice(self.originals)
            (ticker,) = self.random.choices(self.tickers, cum_weights=self.announcing)
            at = datetime.combine(day, time(7, 30), ZONE) + timedelta(minutes=minute)
            id, subject = f"{(day - FIRST_DAY).days * 1000 + number:08d}", self._phrase(4)
            facts = [
                (measure, self.random.randrange(1_000, 900_000) * 1000, round(self.random.uniform(1, 60), 1))
                for measure in self.random.sample(MEASURES, 2)
            ]
            lines = [
                f"{ticker} Limited advises that {measure} from {subject} rose {percent}% to ${dollars:,} in the period."
                for measure, dollars, percent in facts
            ]
            file = f"{day}/{id}.pdf"
            (listing.parent / file).parent.mkdir(parents=True, exist_ok=True)
            original.write_copy(listing.parent / file, lines)
            announcements.append(Announcement(id, ticker, at, subject, facts, self.sentences[original]))
            rows.append([id, ticker, at.isoformat(), subject.capitalize(), file, int(self.random.random() < 0.25)])
        if rows:
            self._append_rows(listing, ["id", "tickers", "released_at", "title", "file", "price_sensitive"], rows)
        return announcements

    def _report(self, announcement):
        """A first story, and sometimes an UPDATE, which deletes it and adds background or analysis."""
        ticker, subject = announcement.ticker, announcement.subject
        at = announcement.at + timedelta(seconds=min(self.random.lognormvariate(6.3, 1.3), 6 * 3600))
        told = [
            f"{ticker} Ltd <{ticker}.AX> said {measure} from {subject} rose {percent} pct to A${dollars / 1e6:.1f} mln."
            for measure, dollars, percent in announcement.facts
        ]
        for sentence in self.random.sample(announcement.sentences, min(4, len(announcement.sentences))):
            is_reworded = self.random.random() < 0.7
            told.append(" ".join(word for word in sentence.split() if not is_reworded or self.random.random() < 0.8))
        title = f"{ticker} says {announcement.facts[0][0]} up {announcement.facts[0][2]:.0f} pct"
        alerts = [told[0].upper()] * (self.random.random() < 0.5)
        key = self._story(at, [ticker], title, told + self._filler(3), alerts, announcement, (1, 0, 0))
        if self.random.random() < 0.4:
            at += timedelta(minutes=self.random.uniform(20, 120))
            back, anly = self.random.choice([(1, 0), (0, 1), (1, 1)])
            told += [f"The company was founded in 1987 and last year bought {self._phrase(8)}."] * back
            told += [f'"It looks like {self._phrase(10)}," an analyst at a Sydney broker said.'] * anly
            self.events.append(_event(_utc(at), key, "DELETE"))
            body = told + self._filler(8)
            self._story(at, [ticker], f"UPDATE 1-{title}", body, [], announcement, (0, back, anly), key[14:])

    def _story(self, at, tickers, title, sentences, alerts=(), reports=None, flags=(0, 0, 0), pnac=None):
        key = f"{at.astimezone(UTC):%Y%m%d%H%M%S}{pnac or f'nSYD{at:%j}{len(self.stories):03d}'}"
        rics = " ".join(f"{ticker}.AX" for ticker in tickers)
        self.events += [_event(_utc(at), key, "ALERT", alert, rics=rics) for alert in alerts]
        sent = _utc(at + timedelta(minutes=4 * len(alerts)))
        self.events.append(_event(sent, key, "HEADLINE", title, rics=rics))
        self.events.append(_event(sent, key, "STORY_TAKE_OVERWRITE", title, _wrapped(sentences), rics))
        self.stories.append(Story(key, tickers, reports, flags))
        return key

    def _global_feed(self, day):
        wanted, draw = len(self.events) + GLOBAL_EVENTS_A_DAY, self.random.random
        date_text, compact = str(day), f"{day:%Y%m%d}"
        while (number := len(self.events)) < wanted:
            second = int(draw() * 86_399)
            clock = f"{second // 3600:02d}:{second // 60 % 60:02d}:{second % 60:02d}"
            at, key = f"{date_text} {clock}", f"{compact}{clock.replace(':', '')}nL{number:06d}"
            suffix, language = ABROAD[number % len(ABROAD)]
            rics = self.tickers[second % COMPANIES] + suffix
            phrase, body = self.global_texts[int(draw() * len(self.global_texts))]
            title, kind = f"{phrase} {number}", draw()
            self.events.append(
                _event(f"{at}.100", key, "HEADLINE" if kind < 0.9 else "ALERT", title, "", rics, language)
            )
            if kind < 0.9:
                take = f"    Report {key} follows.\n{body}"
                self.events.append(_event(f"{at}.400", key, "STORY_TAKE_OVERWRITE", title, take, rics, language))
            if kind < 0.27:
                self.events.append(_event(f"{at}.900", key, "DELETE"))

    @staticmethod
    def _labels(announcements, stories):
        """The truth about one day's pairs."""
        by_ticker = defaultdict(list)
        for announcement in announcements:
            by_ticker[announcement.ticker].append(announcement)
        for story in stories:
            for announcement in itertools.chain(*(by_ticker[ticker] for ticker in story.tickers)):
                flags = (1, *story.flags) if story.reports is announcement else (0, 0, 0, 0)
                yield [announcement.id, story.key, "generator", *flags]


@click.command(help=__doc__)
@click.argument("pdf_folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@click.option("--announcements", type=click.IntRange(1), default=5000, show_default=True, help="A year is 102235.")
@click.option("--labels", type=click.IntRange(0), default=0, help="Label this many pairs, from the first days.")
@click.option("--seed", default=0, show_default=True)
@click.option("--add-day", is_flag=True, help="Add the next weekday to the workload in OUT. Give the same seed.")
def main(pdf_folder, out, announcements, labels, seed, add_day):
    workload = Workload(pdf_folder, out, seed)
    click.echo(json.dumps(workload.add_day() if add_day else workload.write(announcements, labels)))


if __name__ == "__main__":
    main()
