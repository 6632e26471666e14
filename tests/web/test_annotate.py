import csv
import io
import re

import polars as pl

from infoflow.labels.log import FLAGS, LabelLog
from infoflow.labels.screens import Assignments
from infoflow.stages import run_all
from tests.web.sample import ACME, BETA
from tests.web.visitor import Visitor


def labels(infoflow, *columns):
    rows = LabelLog(infoflow.warehouse).current().select("announcement_id", "story_id", *(columns or FLAGS))
    return {row[:2]: row[2:] for row in rows.rows()}


def offered(visitor):
    """The pair that the queue shows, if any."""
    return dict(re.findall(r'name="(announcement|story)" value="([^"]+)"', visitor.get("/annotate/queue/")))


def test_only_finishing_records_the_other_pairs_as_unlinked(ana, loaded):
    ana.save(BETA, "mark", ("b2", "leak", "first"), ("b2", "other", "digest"))
    marked = {("b2", "leak"): (True, True, False, False, False), ("b2", "other"): (None, None, None, None, True)}
    assert labels(loaded) == marked
    ana.save(BETA, "finish")
    assert labels(loaded, "is_link", "is_digest") == {
        ("b2", "leak"): (True, False),
        ("b2", "other"): (False, True),
        ("b/1", "leak"): (False, False),
        ("b/1", "other"): (False, False),
    }
    ana.save(BETA, "reopen")
    assert labels(loaded) == marked
    ana.save(BETA, "mark", ("b2", "leak", ""), ("b2", "other", ""))
    assert labels(loaded) == {}


def test_a_screen_judges_only_pairs_that_it_showed(ana, loaded):
    ana.save(BETA, "mark", ("b2", "leak", "link"), ("00", "s0", "link"), status=400)
    ana.save(BETA, "finish", pair_count=3, status=409)
    assert labels(loaded) == {}


def test_individual_screens_are_not_shared_and_count_as_a_sample(ana, loaded):
    ana.post("/annotate/team/assign", annotators="Ana, Ben", individual=1)
    own, other = Assignments(LabelLog(loaded.warehouse)).all()
    assert {own.screen.name, other.screen.name} == {ACME, BETA}
    assert ana.post("/annotate/next").location.endswith(own.screen.name)
    assert any(pair["suggested"] for pair in ana.screen(own.screen.name)["pairs"])
    ana.save(own.screen.name, "finish")
    assert set(labels(loaded, "purpose").values()) == {("sample",)}
    assert "only 0 are unused" in ana.post("/annotate/team/assign", 400, annotators="Chi", individual=1).text


def test_shared_screens_are_blind_held_out_and_give_kappa(app, ana, loaded):
    ana.post("/annotate/team/assign", annotators="Ana, Ben", shared=2)
    ben = Visitor(app, "Ben")
    ana.save(BETA, "mark", ("b2", "leak", "link"))
    ana.save(BETA, "finish")
    assert not any(pair["suggested"] or pair["marks"] for pair in ben.screen(BETA)["pairs"])
    assert not offered(ben)
    ben.save(BETA, "mark", ("b2", "leak", "link"), ("b2", "other", "link"))
    assert "None among the pairs" in ana.get("/annotate/team/")  # until Ben finishes
    ben.save(BETA, "finish")
    assert set(labels(loaded, "purpose").values()) == {("held_out",)}

    page = ana.get("/annotate/team/")
    assert page.count(">0.50<") == 3  # they agree on 3 of 4, and would on 2 by chance
    assert "announcement=b2&amp;story=other" in page
    ana.post("/annotate/team/exclusion", annotator="Ben", decision="exclude")
    assert "None among the pairs" in ana.get("/annotate/team/")
    ana.post("/annotate/team/exclusion", annotator="Ben", decision="include")
    assert "announcement=b2&amp;story=other" in ana.get("/annotate/team/")


def test_the_queue_offers_the_most_doubtful_pair_and_can_undo(app, ana, loaded):
    first = offered(ana)
    doubts = {(a, s): each for a, s, each in loaded.query("select #1, #2, abs(p_link - 0.5) from pair_scores")}
    assert doubts[tuple(first.values())] == min(doubts.values())
    assert offered(Visitor(app, "Ben")) != first
    assert "Saved: not linked" in ana.get(ana.post("/annotate/queue/", answer="unlinked", **first).location)
    assert labels(loaded, "is_link", "is_first", "purpose") == {tuple(first.values()): (False, None, "queue")}
    assert offered(ana) != first
    ana.post("/annotate/queue/", answer="undo", **first)
    assert (labels(loaded), offered(ana)) == ({}, first)
    ana.post("/annotate/queue/", answer="skip", **first)
    assert offered(ana) != first


def test_labels_reach_the_next_run_and_their_export_imports_unchanged(ana, loaded, dumps, tmp_path):
    ana.save(BETA, "mark", ("b2", "leak", "first anly"))
    ana.save(BETA, "finish")
    assert "<h2>0 pairs" in ana.get("/search?by=people")
    run_all(loaded.context())
    assert "<h2>1 pair<" in ana.get("/search?by=people")

    exported = loaded("labels", "export").stdout
    assert exported.startswith(
        "announcement_id,story_id,annotator,link,first,back,anly,digest,judged_at,screen,purpose"
    )
    assert len(list(csv.DictReader(io.StringIO(exported)))) == 4
    assert ana.get("/annotate/team/labels.csv") == "\ufeff" + exported
    (dumps.root / "labels").mkdir()
    loaded("labels", "export", dumps.root / "labels" / "exported.csv")
    elsewhere = type(loaded)(tmp_path / "elsewhere")
    elsewhere.run_stages(dumps, "load_tables", "labels")
    before, after = (LabelLog(each.warehouse).current().select(pl.exclude("origin")) for each in (loaded, elsewhere))
    assert after.equals(before)
