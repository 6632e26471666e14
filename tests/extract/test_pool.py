import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from infoflow.errors import InputError
from infoflow.extract.pool import Crashed, TimedOut, map_in_children, stop_children, usable_cores


@pytest.fixture(autouse=True)
def no_children_left():
    yield
    stop_children()


def attempt(child, call):
    try:
        return child.call(*call, deadline=1.5)
    except (TimedOut, Crashed) as error:
        return type(error).__name__


def test_a_hang_a_crash_or_an_error_costs_one_call_only():
    calls = [(time.sleep, 60), (abs, -1), (os.abort,), (abs, -2), (int, "x"), (print, "noise"), (abs, -3)]
    assert map_in_children(attempt, calls, tuple, 1) == ["TimedOut", 1, "Crashed", 2, "Crashed", None, 3]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_call_cannot_take_all_the_memory():
    assert map_in_children(attempt, [(bytes, 4 * 2**30)], tuple, 1) == ["Crashed"]


def test_children_are_kept_between_shards_until_stopped():
    (first,), (second,) = (map_in_children(attempt, [(os.getpid,)], tuple, 1) for _ in range(2))
    assert first == second != os.getpid()
    stop_children()
    assert not psutil.pid_exists(first)


def test_a_child_that_cannot_start_is_an_error_and_not_an_outcome():
    with pytest.raises(InputError, match="did not start"):
        map_in_children(attempt, [(abs, 1)], os.abort, 1)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has affinity")
def test_the_cores_are_those_that_the_process_may_use():
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, allowed)


HANGS = """
import os, signal, time
from infoflow.extract.pool import map_in_children

def hang(child, _):
    os.write(1, b"%d\\n" % child.call(os.getpid, deadline=60))
    child.call(time.sleep, 600, deadline=600)

signal.signal(signal.SIGINT, signal.default_int_handler)
map_in_children(hang, range(4), tuple, 2)
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_its_parent_even_in_mid_call(ending):
    with subprocess.Popen([sys.executable, "-c", HANGS], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        children = [psutil.Process(int(parent.stdout.readline())) for _ in range(2)]
        time.sleep(0.2)
        parent.send_signal(ending)
        parent.wait(30)
    _, alive = psutil.wait_procs(children, timeout=5)
    assert [child for child in alive if child.status() != psutil.STATUS_ZOMBIE] == []
