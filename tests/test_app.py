"""The app's guards and its handling of files and choices, through Flask's test client or its own port."""

import html
import io
import os
import signal
import subprocess
import sys
import time
import tomllib
from urllib.request import ProxyHandler, build_opener

import pytest
from running_app import running
from samples import OUTPUTS, ROOT
from werkzeug.datastructures import MultiDict

from sheetaudit.app import looking, settings, words
from sheetaudit.app.cases import Cases
from sheetaudit.app.choices import Choices
from sheetaudit.app.server import create
from sheetaudit.app.tasks import Upload
from sheetaudit.app.uploads import LIMIT, safe_name
from sheetaudit.model.decisions import OPTIONS
from sheetaudit.model.questions import Answer, Ask, Question

COUNTS = "Group,Applicants,Selected\nWhite,100,60\nBlack,100,30\n"
PEOPLE = "Sex,Hired,Source\n" + "Male,Yes,Web\nMale,No,Internal\nFemale,Yes,Internal\nFemale,No,Web\n" * 20


@pytest.fixture
def cases(tmp_path):
    (tmp_path / "private").mkdir()
    with Cases(tmp_path / "private") as cases:
        yield cases


@pytest.fixture
def client(cases):
    return create(cases, "secret", 80).test_client()


class Tab:
    def __init__(self, client, cases, files):
        uploads = [(io.BytesIO(text.encode()), name) for name, text in files.items()]
        self.client, self.address = client, client.post("/secret/", data={"files": uploads}).location
        self.case = cases.get(self.address.split("/")[-2])
        assert self.case.job.is_done(within=120)

    def post(self, path, form=()):
        """The text of the page that follows."""
        form = MultiDict(form)
        form["revision"] = self.case.revision
        assert self.client.post(self.address + path, data=form).status_code == 303
        assert not self.case.job or self.case.job.is_done(within=120)
        return html.unescape(self.client.get(self.address, follow_redirects=True).text)

    def set(self, **entries):
        return self.post("settings", settings.shown(self.case) | entries)

    @property
    def decisions(self):
        return tomllib.loads(self.client.get(f"{self.address}download/decisions.toml").text)


@pytest.fixture
def tab(client, cases):
    return lambda files: Tab(client, cases, files)


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/", {}),
        ("/secre/", {}),
        ("/é/", {}),
        ("/secret", {"Host": "other.invalid"}),
        ("/static/app.css", {}),
        ("/secret/", {"Host": "localhost:81"}),
        ("/secret/", {"Origin": "http://other.invalid"}),
        ("/secret/", {"Origin": "http://localhost:81"}),
        ("/secret/", {"Origin": "null"}),
    ],
)
def test_strangers_are_refused_and_learn_nothing(client, path, headers):
    for ask in (client.get, client.post):
        response = ask(path, headers=headers)
        assert (response.status_code, "secret" in response.text) == (403, False)


def test_pages_load_nothing_from_elsewhere_and_are_not_cached(client):
    response = client.get("/secret/", headers={"Origin": "http://localhost"})
    assert (response.status_code, response.headers["Cache-Control"]) == (200, "no-store")
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")


def test_too_much_is_refused_clearly(client, cases):
    form = {"files": (io.BytesIO(b"a"), "a.csv")}
    response = client.post("/secret/", data=form, environ_overrides={"CONTENT_LENGTH": str(LIMIT + 1)})
    assert (response.status_code, "more than 2 GB" in response.text) == (413, True)
    assert list(cases.folder.iterdir()) == []


@pytest.mark.parametrize(
    ("given", "kept"),
    [("../../a.csv", "a.csv"), ("C:\\b\\Müller.csv", "Müller.csv"), ("..", "file"), ("NUL.csv", "_NUL.csv")],
)
def test_a_name_stays_in_its_folder(given, kept):
    assert safe_name(given) == kept


def test_two_tabs_keep_their_own_files_and_a_stale_page_does_nothing(tab, client):
    first, second = tab({"a.csv": COUNTS}), tab({"a.csv": COUNTS.replace("Black", "<i>Asian</i>")})
    stale = {"revision": first.case.revision}
    assert "Asian" not in first.post("files")
    assert "Black" not in second.post("files")
    assert "<i>" not in client.get(f"{second.address}result").text + client.get(f"{second.address}settings").text
    assert client.post(f"{first.address}remove", data=stale | {"file": 0}).status_code == 409
    assert client.get(f"{first.address}download/audit.xlsx", query_string=stale).status_code == 409
    client.post(f"{first.address}discard", data={"revision": first.case.revision})
    assert (first.case.folder.exists(), client.get(first.address).status_code) == (False, 404)


@pytest.mark.parametrize(
    ("other", "role"),
    [
        ("Hired,ID,Sex\nNo,2,Male\n", "data"),
        ("ID,Sex,Hired,Race\n2,Male,No,White\n", "data"),
        ("ID,Race\n1,White\n", "join"),
        (OUTPUTS / "worked_example.xlsx", "decisions"),
    ],
)
def test_the_first_guess_at_a_second_file(source, other, role):
    paths = [source("ID,Sex,Hired\n1,Male,Yes\n"), source(other, "b.csv") if isinstance(other, str) else other]
    assert [each.role for each in looking.sorted_out([Upload(path, 1) for path in paths])] == ["data", role]


def test_stored_decisions_apply_and_can_be_taken_back(tab):
    audit = tab({"a.csv": PEOPLE, "last.toml": 'exclude = ["Source=Internal"]\nalpha = 0.01'})
    assert "80 read, 40 counted" in audit.post("files")
    page = audit.set(exclude=[], cutoff=["70"])
    assert "“Pass mark” needs “Score column”" in page.partition('id="cutoff"')[2].partition('id="better"')[0]
    assert "80 read, 80 counted" in audit.set(cutoff=[])
    assert audit.decisions == {"alpha": 0.01}


def test_a_decisions_file_cannot_bring_in_a_file_that_was_not_added(tab, source):
    elsewhere = source("ID,Race\n1,White\n", "elsewhere.csv")
    audit = tab({"a.csv": PEOPLE, "last.toml": f"join = '{elsewhere}'"})
    assert "demographics from elsewhere.csv. Add that file" in audit.post("files")


def test_a_changed_answer_reopens_later_ones_and_keeps_what_was_set():
    first = Question(Ask.LABEL, "Sex", "", [Answer("a", {"merge": "U=Male"}), Answer("b", {"not-recorded": "U"})])
    later = Question(Ask.DIRECTION, "Cut", "", [Answer("c", {"selected": "Yes"}), Answer("d", {"adverse": "Yes"})])
    choices = Choices()
    choices.answer([(first, 0)])
    choices.answer([(later, 1)])
    choices.change({"merge": ["U=Male", "X=Y"]})
    choices.revise([(choices.answered[0], 1)])
    assert choices.options == {"merge": ["X=Y"], "not-recorded": ("U",)}
    assert choices.remembered(later) == 1


def test_a_direction_does_not_pass_unseen_to_another_column(tab, client):
    audit = tab({"a.csv": PEOPLE})
    audit.case.choices.change({"outcome": "Cut", "adverse": ["Yes"]})
    assert "which is not a column" in audit.post("files")
    form = settings.shown(audit.case) | {"outcome": "Hired", "revision": audit.case.revision}
    page = client.post(f"{audit.address}settings", data=form, follow_redirects=True).text
    assert ("if it still holds" in page, audit.case.choices.options["outcome"]) == (True, "Cut")
    audit.set(outcome="Hired", adverse=[], selected=["Yes"])
    assert audit.decisions == {"outcome": "Hired", "selected": ["Yes"]}


def test_a_second_file_of_the_same_name_is_pointed_out(tab):
    audit = tab({"a.csv": COUNTS})
    assert "counted twice" in audit.post("add", {"files": [(io.BytesIO(COUNTS.encode()), "a.csv")]})


def test_every_option_has_a_name_on_the_page():
    assert {*words.SETTINGS, "join"} == OPTIONS.keys()
    assert words.worded('--as-of or --ll144, not "--by".') == '“Ages as of” or “Local Law 144 page”, not "--by".'


def test_other_commands_do_not_load_the_app():
    program = "import sys, sheetaudit.cli; assert not {'flask', 'sheetaudit.app'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals.")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_stopping_during_a_build_leaves_nothing_and_logs_nothing(tmp_path, name):
    fetch = build_opener(ProxyHandler({})).open
    with running(tmp_path) as app:
        page = fetch(f"{app.address}sample", b"name=applicant_export")
        while b"Starting" in fetch(f"{page.url}progress").read():
            pass
        (folder,) = tmp_path.iterdir()
        assert (folder.stat().st_mode & 0o777, bool(list(folder.rglob("*.csv")))) == (0o700, True)
        app.send_signal(getattr(signal, name))
        status, said = app.wait(20), app.stdout.read()
    assert app.address.split("/")[3] not in said
    if name == "SIGKILL":
        deadline = time.monotonic() + 20
        while folder.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
    else:
        assert (status, "Stopped" in said) == (0, True)
    assert list(tmp_path.iterdir()) == []
