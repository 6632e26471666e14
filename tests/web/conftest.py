import shutil
import subprocess
import sys

import pytest

from infoflow.web.app import create_app
from tests.support import Dumps, Infoflow
from tests.web import sample
from tests.web.visitor import Visitor


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    dumps, infoflow = Dumps(folder / "dumps"), Infoflow(folder / "warehouse")
    sample.write(dumps)
    infoflow.run(dumps)
    return infoflow, dumps


@pytest.fixture
def loaded(original, infoflow):
    """A copy of the sample's warehouse that a test may change."""
    shutil.copytree(original[0].warehouse.root, infoflow.warehouse.root)
    return infoflow


@pytest.fixture
def app(loaded):
    return create_app(loaded.context())


@pytest.fixture
def ana(app):
    return Visitor(app, "Ana")


@pytest.fixture
def serve():
    """Starts `infoflow serve`, and gives its address and process."""
    started = []

    def start(infoflow):
        command = [sys.executable, "-m", "infoflow", "serve", "--port", "0", "--warehouse", infoflow.warehouse.root]
        started.append(process := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return process.stdout.readline().split(" at ")[-1].split()[0], process

    yield start
    for process in started:
        process.kill()
        process.communicate()
