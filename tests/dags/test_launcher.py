import subprocess
import sys

import psutil
import pytest

from infoflow.errors import InputError
from infoflow.launcher.processes import Processes

LAUNCH = """
import pathlib, sys, time
from infoflow.launcher.processes import Processes

processes = Processes(pathlib.Path(sys.argv[1]), {})
processes.start("server", [sys.executable, "-c", "import time; time.sleep(300)"])
print(processes.running["server"].pid, flush=True)
time.sleep(300)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a child that its parent died")
def test_a_launcher_that_is_killed_takes_its_servers_with_it(tmp_path):
    with subprocess.Popen([sys.executable, "-c", LAUNCH, tmp_path], stdout=subprocess.PIPE) as launcher:
        server = psutil.Process(int(launcher.stdout.readline()))
        launcher.kill()
    _, left = psutil.wait_procs([server], 20)
    assert [each for each in left if each.status() != psutil.STATUS_ZOMBIE] == []


def test_a_server_that_ends_is_named_with_the_end_of_its_log(tmp_path):
    processes = Processes(tmp_path, {})
    processes.start("broker", [sys.executable, "-c", "raise SystemExit('no space left')"])
    with pytest.raises(InputError, match=r"(?s)broker ended with status 1.*no space left"):
        processes.wait_until(lambda: False, "The broker")
