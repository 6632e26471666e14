from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from infoflow import runner
from infoflow.stages import STAGES, TABLES
from infoflow.warehouse.ledger import Ledger
from tests.dags.sample import add_unreadable_year

EXTRACT = STAGES["extract"]
MONDAYS = ["2024-06-03", "2024-06-10", "2024-06-17"]


def announce(dumps, infoflow, *days, title="Notice"):
    for day in days:
        text = "The company has appointed a new director to its board with effect from today. " * 3
        dumps.announcement(f"{title} {day}", "WOM", f"{day}T12:00:00+10:00", title, text)
    infoflow.run_stages(dumps, "load_asx", "merge")


def watched(stage, before_each):
    """The real stage, calling `before_each` with the name of each shard that it builds."""

    def watch(task):
        def build(job):
            before_each(task.name)
            task.build(job)

        return replace(task, build=build)

    return replace(stage, plan=lambda context, manifest: map(watch, stage.plan(context, manifest)))


def pending_years(infoflow, stage):
    return [plan.partition for plan in runner.pending(infoflow.context(), stage)]


def test_an_interrupted_stage_commits_nothing_and_resumes_at_the_unfinished_shard(dumps, infoflow):
    announce(dumps, infoflow, *MONDAYS)

    def interrupt(name):
        if name == MONDAYS[2]:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        runner.run_stage(infoflow.context(), watched(EXTRACT, interrupt), TABLES)
    assert infoflow.stored("announcements").is_empty()

    built = []
    assert runner.run_stage(infoflow.context(), watched(EXTRACT, built.append), TABLES)
    assert built == MONDAYS[2:]
    assert len(infoflow.stored("announcements")) == 3
    assert not runner.run_stage(infoflow.context(), EXTRACT, TABLES)


def test_a_result_whose_input_changed_meanwhile_is_discarded(dumps, infoflow):
    announce(dumps, infoflow, MONDAYS[0])
    [stale] = runner.pending(infoflow.context(), EXTRACT)
    announce(dumps, infoflow, MONDAYS[0], title="Correction")
    assert not runner.judge_and_commit(infoflow.context(), stale, TABLES)
    assert infoflow.stored("announcements").is_empty()
    assert pending_years(infoflow, EXTRACT) == ["2024"]


def test_a_run_plans_once_more_when_its_input_changes_under_it(dumps, infoflow):
    announce(dumps, infoflow, MONDAYS[0])
    built = []

    def deliver(name):
        built.append(name)
        if name == MONDAYS[0]:
            announce(dumps, infoflow, MONDAYS[1])

    runner.run_stage(infoflow.context(), watched(EXTRACT, deliver), TABLES)
    assert built == MONDAYS[:2]
    assert len(infoflow.stored("announcements")) == 2


def test_a_failed_year_keeps_its_last_good_version_and_only_that_year_waits(dumps, infoflow):
    announce(dumps, infoflow, "2023-06-05")
    infoflow.run_stages(dumps, "extract")
    add_unreadable_year(dumps, 2023)
    announce(dumps, infoflow, MONDAYS[0])
    later = replace(STAGES["pair"], after=(EXTRACT,))
    assert pending_years(infoflow, STAGES["pair"]) == ["2023"]
    assert pending_years(infoflow, later) == []  # extract is behind

    infoflow.run_stages(dumps, "extract")
    assert sorted(infoflow.stored("announcements")["announcement_id"]) == ["Notice 2023-06-05", "Notice 2024-06-03"]
    assert infoflow.warehouse.manifest().partition("extract", "2023").held_by
    assert pending_years(infoflow, EXTRACT) == []  # the same data is not judged again
    assert pending_years(infoflow, later) == ["2024"]


def test_a_year_waits_for_what_its_earlier_stage_waits_for(dumps, infoflow):
    announce(dumps, infoflow, MONDAYS[0])
    infoflow.run_stages(dumps, "extract", "pair")
    last = replace(STAGES["analyse"], after=(replace(STAGES["pair"], after=(EXTRACT,)),))
    assert pending_years(infoflow, last) == ["2024"]
    announce(dumps, infoflow, MONDAYS[1])
    assert pending_years(infoflow, last) == []


def test_two_runs_at_once_build_each_shard_once_and_give_one_verdict(dumps, infoflow):
    announce(dumps, infoflow, *MONDAYS[:2])
    built = []
    stage = watched(EXTRACT, built.append)
    [plan] = runner.pending(infoflow.context(), stage)
    with ThreadPoolExecutor(2) as threads:
        assert all(threads.map(lambda _: runner.judge_and_commit(infoflow.context(), plan, TABLES), range(2)))
    assert built == MONDAYS[:2]
    assert len(Ledger(infoflow.warehouse).rows("select 1 from validations where gate = 'extract'")) == 1
