import pytest

from tests.support import Dumps, Infoflow

STANDING = "Wombat Mining explores the Tanami desert for zinc, cobalt and tungsten across eleven granted tenements."
VERBATIM = "Dewatering of the flooded Kestrel shaft finished ahead of schedule."
RESULT = f"""Net profit after tax was $13,500,000, an increase of 45.3% on stronger zinc shipments from Kestrel.
The board declared a fully franked dividend of $0.079 per share. {VERBATIM}

Cash flows $A'000

Receipts from customers 61,420

Wombat Mining Limited ABN 48 637 951 154, 30 June 2025

{STANDING}"""
REPORT = f"""    SYDNEY, July 7 - Wombat Mining <WOM.AX> said profit rose 45 pct to A$13.5 mln as
Kestrel zinc shipments grew.
    {VERBATIM}
    It will pay a franked dividend of 7.9 cents. Customer receipts were A$61.4 million.
    "The payout looks too generous to last," a Perth analyst said.
    Numbat Holdings floated the business in 2009 after quitting Tasmania.
    Its number is ABN 48 637 951 154 and its books closed on 30 June 2025."""
DIGEST = """    SYDNEY, July 7 - Companies in the news:
    * Quoll Energy <QUO.AX> gave up on a flooded shaft after dewatering failed.
    * Wombat Mining <WOM.AX> lifted net profit 45 pct to A$13.5 mln on zinc shipments.
    * Bilby Foods <BIL.AX> declared a franked dividend of 7.9 cents."""


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evidence")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    dumps.announcement("old", "WOM", "2025-05-01T09:00:00+10:00", "Drilling", f"Drilling has resumed. {STANDING}")
    dumps.announcement("result", "WOM", "2025-07-07T09:00:00+10:00", "Full year result", RESULT)
    dumps.announcement(
        "rival", "WOM", "2025-07-07T09:01:00+10:00", "Notice of meeting", f"We meet in Perth. {STANDING}"
    )
    dumps.announcement("bare", "GEC", "2025-07-07T09:00:00+10:00", "Gecko wins Darwin harbour dredging contract")
    dumps.event("alert", "2025-07-07T09:02:00+10:00", "ALERT", "WOMBAT NET PROFIT A$13.5 MLN, UP 45 PCT", rics="WOM.AX")
    dumps.story("report", "WOM", "2025-07-07T09:20:00+10:00", "Wombat profit jumps on zinc", REPORT)
    dumps.story("digest", "WOM QUO BIL", "2025-07-07T12:00:00+10:00", "Stocks to watch", DIGEST)
    dumps.story("profile", "WOM", "2025-07-07T15:00:00+10:00", "Drought grips outback stations", STANDING)
    dumps.story("dredging", "GEC", "2025-07-07T09:05:00+10:00", "Gecko wins contract for Darwin harbour dredging")
    infoflow.run(dumps)
    return infoflow


def test_figures_match_by_value_with_offsets_on_both_sides(loaded):
    matches = loaded.query(
        "select story_start, story_end, announcement_start, announcement_end, is_exact from figure_matches "
        "where announcement_id = 'result' and story_id = 'report' order by story_start"
    )
    assert [(REPORT[a:b], RESULT[c:d], is_exact) for a, b, c, d, is_exact in matches] == [
        ("45", "45.3", False),
        ("13.5", "13,500,000", True),
        ("7.9", "0.079", True),
        ("61.4", "61,420", False),
    ]


def test_passages_are_aligned_verbatim_or_reworded(loaded):
    passages = loaded.query(
        "select story_start, story_end, announcement_start, announcement_end, kind from passages "
        "where announcement_id = 'result' and story_id = 'report' and story_part = 'body' order by story_start"
    )
    aligned = [(REPORT[a:b], RESULT[c:d], kind) for a, b, c, d, kind in passages]
    assert aligned[0][1:] == (RESULT.splitlines()[0], "reworded")
    assert aligned[1] == (VERBATIM, VERBATIM, "verbatim")


def test_each_story_sentence_has_a_role(loaded):
    roles = loaded.query(
        "select role from sentence_roles "
        "where announcement_id = 'result' and story_id = 'report' and story_part = 'body' order by story_sentence"
    )
    assert [role for (role,) in roles][:6] == ["reported"] * 4 + ["analysis", "background"]


def test_only_a_digests_passage_about_the_company_counts(loaded):
    where = "where announcement_id = 'result' and story_id = 'digest'"
    assert loaded.query(f"select story_numeral from figure_matches {where} order by 1") == [("13.5",), ("45",)]
    assert loaded.query("select distinct story_id from pair_scores where is_digest") == [("digest",)]


def test_boilerplate_is_marked_as_repeated(loaded):
    assert loaded.query("select distinct is_repeated from passages where story_id = 'profile'") == [(True,)]


def test_links_and_their_kinds_with_no_labels(loaded):
    linked = loaded.query(
        "select announcement_id, story_id, is_back, is_anly from pair_scores where is_link order by all"
    )
    assert linked == [
        ("bare", "dredging", False, False),
        ("result", "alert", False, False),
        ("result", "digest", False, False),
        ("result", "report", True, True),
    ]


def test_first_goes_to_the_earliest_report_and_not_to_one_that_repeats(loaded):
    first = dict(loaded.query("select story_id, is_first from pair_scores where announcement_id = 'result'"))
    assert (first["alert"], first["digest"]) == (True, False)
