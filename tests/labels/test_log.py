import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from infoflow.labels.log import JUDGEMENT, LabelLog


@pytest.fixture
def log(infoflow):
    return LabelLog(infoflow.warehouse)


def judgement(story, is_link, annotator="Ana", **more):
    pair = {"announcement_id": "1", "story_id": story, "annotator": annotator}
    return dict.fromkeys((*JUDGEMENT, "judged_at")) | pair | {"is_link": is_link} | more


def links(log):
    return dict(log.current().select("story_id", "is_link").rows())


def test_the_latest_judgement_stands_and_an_empty_one_withdraws(log):
    log.append([judgement("a", True), judgement("b", True)], "queue")
    log.append([judgement("a", False), judgement("b", None)], "queue")
    assert links(log) == {"a": False}
    assert log.counts() == {"Ana": 1}


def test_a_batch_is_saved_whole_or_not_at_all(log):
    with pytest.raises(Exception, match="NOT NULL"):
        log.append([judgement("a", True), judgement(None, True)], "queue")
    assert links(log) == {}


def test_importing_again_never_undoes_a_later_judgement(log):
    log.import_file("labels.csv", "one", [judgement("a", True), judgement("b", True)])
    log.append([judgement("a", False)], "queue")
    log.import_file("labels.csv", "two", [judgement("a", True), judgement("c", True)])
    assert links(log) == {"a": False, "c": True}


def test_forgetting_an_imported_export_keeps_the_labels_that_it_copied(log):
    log.append([judgement("a", True)], "queue")
    log.import_file("export.csv", "one", log.standing(["1"]))
    log.import_file("export.csv", "", [])
    assert links(log) == {"a": True}


def test_exclusion_is_reversible(log):
    log.append([judgement("a", True), judgement("a", False, "Ben")], "queue")
    log.set_excluded("Ben", True, "Lead")
    assert log.current()["is_excluded"].to_list() == [False, True]
    log.set_excluded("Ben", False, "Lead")
    assert log.current()["is_excluded"].to_list() == [False, False]


def test_threads_and_another_process_lose_nothing(log):
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn) as process, ThreadPoolExecutor(3) as threads:
        process.submit(log.revision).result()
        pools = [process, threads] * 15
        writes = [pool.submit(log.append, [judgement(str(n), True)], "queue") for n, pool in enumerate(pools)]
        for write in writes:
            write.result()
    assert len(links(log)) == 30
