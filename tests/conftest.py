import pytest

from tests.support import Dumps, Infoflow


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests that start servers or train networks")


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: starts servers or trains networks; runs with --slow, as CI does")


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("needs --slow")


@pytest.fixture
def dumps(tmp_path):
    return Dumps(tmp_path / "dumps")


@pytest.fixture
def infoflow(tmp_path):
    return Infoflow(tmp_path / "warehouse")
