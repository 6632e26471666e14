import pytest

from infoflow.extract.pool import Child


@pytest.fixture
def calls(monkeypatch):
    """The names of the functions that children are asked to run. They still run them."""
    names, call = [], Child.call

    def counted(child, function, *arguments, deadline):
        names.append(function.__name__)
        return call(child, function, *arguments, deadline=deadline)

    monkeypatch.setattr(Child, "call", counted)
    return names
