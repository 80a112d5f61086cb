import csv
import json
from html.parser import HTMLParser
from pathlib import Path

import pytest

import workbench
from tests.support.helpers import PRESET, write

pytestmark = pytest.mark.quick

NAMES = ["=1+1", '<script>"x"</script>', "[bold]../a/b[/]", "強い\n\x1b[31m敵", "@me, & you", "-$title"]


@pytest.fixture
def odd_presets():
    for number, name in enumerate(NAMES):
        write(f"{number}.toml", PRESET.replace('"Snappy"', json.dumps(name)).replace("0.2", f"0.2{number}"))
    return " ".join(f"{number}.toml" for number in range(len(NAMES)))


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], set(), []
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= dict(attributes).keys()

    def handle_data(self, text):
        self.texts.append(text)


def test_json_is_what_python_gives(command):
    printed = command("compare bump easy hard --against regular -n 200 --seed 4 --set rules.drag=0.5 --json")
    options = {"against": "regular", "matches": 200, "seed": 4, "set": {"rules.drag": 0.5}}
    assert json.loads(printed.out) == workbench.compare("bump", "easy", "hard", **options).to_dict()


def test_the_tables_show_the_figures_and_mark_noise(command):
    printed = command("compare bump medium hard medium -n 400").out
    mirror, beaten = (workbench.run("bump", "medium", b, matches=400).wins / 400 for b in ("medium", "hard"))
    assert ["Medium", f"{beaten:.1%}", f"~{mirror:.1%}"] in [line.split() for line in printed.splitlines()]
    assert "Could be even matches: Medium v Medium (2)." in printed
    assert "min_t" not in printed
    assert "max_t" in printed


def test_the_csv_has_every_figure(command):
    found = json.loads(command("compare bump easy medium hard -n 100 --csv all.csv --json").out)
    rows = {(row["preset"], row["opponent"], row["metric"]): row for row in read_csv("all.csv")}
    assert len(rows) == 3 + 9 * len(found["presets"][0]["metrics"])
    assert float(rows["Hard", "", "rating"]["low"]) == pytest.approx(found["presets"][2]["rating"]["low"])
    assert float(rows["Hard", "Easy", "win_rate"]["value"]) == found["matrix"]["Hard"]["Easy"]
    assert rows["Hard", "Easy", "win_rate"]["real"] == "true"


def test_odd_names_stay_text(command, odd_presets):
    printed = command(f"compare bump {odd_presets} -n 20 --csv out.csv --html out.html").out
    assert "[bold]../a/b[/]" in printed
    assert "\x1b" not in printed
    names = list(dict.fromkeys(row["preset"] for row in read_csv("out.csv")))
    assert names == [f"'{name}" if name[0] in "=@-" else name for name in NAMES]
    page = Page("out.html")
    assert "script" not in page.tags
    assert {*NAMES[:3], *NAMES[4:], "強い  [31m敵"} <= set(page.texts)
    assert {path.suffix for path in Path().iterdir()} == {".toml", ".csv", ".html"}


def test_the_report_holds_its_plots_and_needs_nothing_else(command):
    found = json.loads(command("compare bump easy medium hard -n 100 --html report.html --json").out)
    page = Page("report.html")
    assert page.tags.count("svg") == 4 + len(found["presets"][0]["metrics"])
    assert not page.attributes & {"src", "href"}
    assert {f"{found['matrix']['Easy']['Medium']:.1%}", *found["conclusions"].values()} <= set(page.texts)


@pytest.mark.parametrize("option", ["--csv", "--html"])
def test_a_file_is_replaced_only_when_forced(command, option):
    mine = write("mine.txt", "precious")
    assert "--force" in command(f"compare bump easy hard -n 1000000000 {option} mine.txt", status=2).err
    assert mine.read_text() == "precious"
    command(f"compare bump easy hard -n 10 {option} mine.txt --force")
    assert "Easy" in mine.read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("easy", "needs two presets"),
        ("easy nobody", "unknown preset 'nobody'"),
        ("easy hard -n 0", "matches must be"),
        ("easy hard --set b.max_t=0.4", "a round robin has no B"),
        ("easy expert --set a.max_t=0.4", "'Expert': a: unknown parameter 'max_t'"),
        ("easy hard --set drag=1", "must start with"),
        ("easy hard --csv same --html ./same", "cannot both be"),
        ("easy hard -n 1000000000 --html .", "cannot write it"),
    ],
)
def test_bad_input_gets_one_message(command, arguments, message):
    (line,) = command(f"compare bump {arguments}", status=2).err.splitlines()
    assert message in line
