import pytest

from tests.support.hosting import host_in_process


@pytest.fixture(autouse=True)
def quick_hosts(monkeypatch):
    """tests/backends plays such games in real processes."""
    host_in_process(monkeypatch)
