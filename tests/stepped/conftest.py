import pytest
from helpers import ROOT, write


@pytest.fixture(scope="session")
def dice(tmp_path_factory):
    """Saves tests/dice.py with an edit or a fault, always in one place so that the cache can serve."""
    path = tmp_path_factory.mktemp("my é games") / "dice.py"

    def save(sound="", broken="", fault="SOUND"):
        source = (ROOT / "tests/dice.py").read_text().replace("int = SOUND", f"int = {fault}")
        assert sound in source
        return write(path, source.replace(sound, broken, 1).replace("\n", "\r\n").encode("utf-8-sig"))

    return save
