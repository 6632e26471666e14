"""Dumps for the pages' tests. ACME's fortnight has eight announcements, each with one story five minutes later."""

import io

from reportlab.pdfgen.canvas import Canvas

from tests.support import append_row

HOSTILE = '=1+1 <img src=x onerror="alert(1)"></script> \' or 1=1 --'
ACME, BETA = "ACME:2024-03-04", "BETA:2024-03-04"
NEWS = [
    "sold its Geelong cannery to Harbour Foods for $41.7 million",
    "won a railway signalling contract in Queensland worth $283.4 million",
    "raised $96.2 million through a placement of shares to institutions",
    "settled a patent dispute with Nordic Valves by paying $17.9 million",
    "bought the Tasmanian ferry operator Southern Strait for $352.6 million",
    "wrote down its flooded Lismore warehouse by $68.3 million",
    "repaid $124.8 million of convertible notes ahead of maturity",
    "received a government research grant for batteries of $53.1 million",
]


def pdf_of(*lines):
    content = io.BytesIO()
    canvas = Canvas(content)
    for number, line in enumerate(lines):
        canvas.drawString(40, 780 - 16 * number, line)
    canvas.save()
    return content.getvalue()


def write(dumps):
    for number, news in enumerate(NEWS):
        day, title = f"2024-03-{4 + number:02}", " ".join(news.split()[:4])
        sentence = f"Acme Ltd has {news}."
        pdf = pdf_of(sentence, "The board has authorised this release to the market.")
        dumps.announcement(f"0{number}", "ACME", f"{day}T10:00:00+11:00", f"Acme {title}", pdf=pdf)
        dumps.story(f"s{number}", "ACME", f"{day}T10:05:00+11:00", f"Acme says it {title}", sentence)
        append_row(dumps.root / "prices" / "close.csv", {"ticker": "ACME", "date": day, "close": 10 + number})
    bid = "Beta Ltd has received a takeover offer from Kestrel Partners of $7.45 a share, or $1,382 million in all."
    dumps.announcement("b/1", "BETA", "2024-03-06T15:00:00+11:00", HOSTILE, listing="asx/2024/beta.csv")
    dumps.announcement("b2", "BETA", "2024-03-07T15:00:00+11:00", "Takeover offer", text=f"{bid}\n{HOSTILE}")
    dumps.story("leak", "BETA", "2024-03-07T11:00:00+11:00", HOSTILE, f"{bid}\n{HOSTILE}")
    dumps.story("other", "BETA", "2024-03-08T11:00:00+11:00", "Wool prices drift", "Auctions were quiet this week.")
