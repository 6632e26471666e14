import csv
import io

import pytest
from click.testing import CliRunner

from infoflow.cli import main
from infoflow.labels.log import LabelLog
from infoflow.web.app import create_app
from infoflow.web.logins import Logins
from tests.web.sample import BETA, HOSTILE
from tests.web.visitor import Visitor

PASSWORD = "a long enough phrase"


def test_titles_texts_and_names_stay_text(app):
    visitor = Visitor(app, HOSTILE)
    visitor.save(BETA, "finish")
    for address in (
        *("/", "/early", "/companies/BETA", "/search?ticker=BETA", "/pair?announcement=b2&story=leak"),
        *("/announcement?id=b/1", "/story?id=leak", f"/annotate/screens/{BETA}", "/annotate/team/"),
    ):
        page = visitor.get(address)
        assert "&lt;img" in page
        assert "<img src=x" not in page
    assert "\\u003cimg" not in visitor.get("/companies/BETA")  # Plotly would read it as a tag
    assert visitor.client.get("/story/text?id=leak").mimetype == "text/plain"
    for address, column in (("/search.csv?ticker=BETA", "story_title"), ("/annotate/team/labels.csv", "annotator")):
        assert next(csv.DictReader(io.StringIO(visitor.get(address))))[column] == "'" + HOSTILE


def test_other_sites_can_neither_read_nor_write(ana, loaded):
    assert "does not answer to that name" in ana.get("/", 400, headers={"Host": "other.example"})
    ana.get("/", headers={"Host": "127.0.0.1:8050"})
    ana.get("/search.csv", 403, headers={"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "script"})
    ana.get("/search", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    finish = {"action": "finish", "pair_count": 4}
    assert ana.client.post(f"/annotate/screens/{BETA}", json=finish).status_code == 400
    assert (
        ana.client.post("/annotate/team/exclusion", data={"annotator": "Ana", "decision": "exclude"}).status_code == 400
    )
    assert LabelLog(loaded.warehouse).revision() == []


@pytest.mark.parametrize(
    "wanted", ["//other.example", "/\\other.example", "https://other.example", "/%09/other.example"]
)
def test_signing_in_never_leads_off_the_site(ana, wanted):
    assert ana.post(f"/sign-in?next={wanted}", name="Ana").location == "/annotate/"


def test_only_a_listed_and_unchanged_document_is_served(ana, original):
    path = original[1].root / "asx" / "2024" / "00.pdf"
    content, response = path.read_bytes(), ana.client.get("/announcement/original?id=00")
    assert (response.data, response.mimetype) == (content, "application/pdf")
    ana.get("/announcement/original?id=../announcements.csv", 404)
    assert "no document" in ana.get("/announcement/original?id=b/1", 404)
    try:
        path.write_bytes(b"something else")
        assert "has changed" in ana.get("/announcement/original?id=00", 409)
    finally:
        path.write_bytes(content)


def test_beyond_loopback_takes_logins(infoflow):
    assert "takes logins" in infoflow("serve", "--host", "0.0.0.0", status=2).output
    assert "takes logins" in infoflow("serve", "--name", "desk.example", status=2).output


def test_with_logins_the_annotator_is_the_login(loaded):
    arguments = ["logins", "add", "Ben", "--warehouse", str(loaded.warehouse.root)]
    assert CliRunner().invoke(main, arguments, input=f"{PASSWORD}\n{PASSWORD}\n").exit_code == 0
    assert PASSWORD not in Logins(loaded.warehouse).all()["Ben"].password_hash
    ben = Visitor(create_app(loaded.context(), {"desk.example"}))
    for address in ("/", "/search.csv", "/announcement/original?id=00", "/gates/"):
        assert ben.client.get(address).location.startswith("/sign-in")
    ben.post("/sign-in", 401, name="Ben", password="not the password")
    ben.post("/sign-in", name="Ben", password=PASSWORD)
    ben.save(BETA, "finish")
    assert set(LabelLog(loaded.warehouse).current()["annotator"]) == {"Ben"}
    ben.get("/annotate/team/", 403)
    ben.post("/models/retrain", 403)
    loaded("logins", "remove", "Ben")
    assert ben.client.get("/").location.startswith("/sign-in")
