import errno
import gc
import os
import signal
import stat
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from helpers import WORKED, counts, typed
from samples import ROOT, TEMPLATES

import sheetaudit
from sheetaudit import published
from sheetaudit.cli import commands

posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs POSIX signals and limits.")


def test_build_prints_counts_beside_ratios_and_where_the_workbook_is(cli, source, tmp_path):
    result = cli("build", source(WORKED, "q1.csv"))
    assert result.exit_code == 0
    assert all(words in result.stdout for words in ("84 of 300", "ratio 0.718", "Flag", "q1_audit.xlsx"))
    assert (tmp_path / "q1_audit.xlsx").exists()


def test_json_holds_every_table(cli, source):
    result = cli("build", source(WORKED), "--json", "--threshold", "0.9", "--small", "0").json
    assert set(result) == {"workbook", "verdict", "rows", "findings", "notes", *published.tables()}
    assert (result["summary"][0]["groups_flagged"], result["funnel"]) == (3, [])


def test_exit_statuses(cli, source, workbook, tmp_path):
    built = workbook(WORKED)
    assert cli("verify", built, "--json").json["ok"] is True
    broken = cli("verify", typed(built, {"E4": 1}))
    assert (broken.exit_code, "Four-fifths!E4" in broken.stdout) == (1, True)
    refused = cli("build", source(WORKED + "E,1,2\n"), "--json")
    assert (refused.exit_code, refused.stdout, "line 6" in refused.stderr) == (2, "", True)
    assert not (tmp_path / "input_audit.xlsx").exists()
    assert cli("build", source(WORKED), "--alpha", "five").exit_code == 2


STEERING = "\x1b[2J\x1b]0;title\x07\x9b2J\u202e"  # clear the screen, set the title, clear it again, reverse the text


@pytest.mark.parametrize(
    ("content", "name", "words", "status"),
    [
        (f"{WORKED}Marker{STEERING},50,5\n", "input.csv", ["build"], 0),
        (f"{WORKED}E,Marker{STEERING},5\n", "input.csv", ["build"], 2),
        (WORKED, "input.csv", ["build", "--group", f"Marker{STEERING}"], 2),
        (f"Group,Applicants,Selected,Rate\nA,50,5,10%\nMarker{STEERING},50,5,90%\n", "input.csv", ["verify"], 1),
        pytest.param(WORKED, f"Marker{STEERING}.csv", ["build"], 0, marks=posix_only),
        pytest.param(WORKED, f"Marker{STEERING}.csv", ["init"], 0, marks=posix_only),
    ],
    ids=["a group", "a count", "an option", "a verified table", "a file name", "a drafted file's name"],
)
def test_users_text_cannot_steer_the_terminal(source, tmp_path, monkeypatch, content, name, words, status):
    monkeypatch.chdir(tmp_path)
    # With color, Click passes escape codes on, as it does to a terminal.
    result = CliRunner().invoke(commands, [*words, source(content, name).name], color=True, catch_exceptions=False)
    assert (result.exit_code, "Marker" in result.output) == (status, True)
    assert not set(result.output) & set("\x1b\x07\x9b\u202e")


def test_only_an_untouched_workbook_is_replaced(cli, source, tmp_path):
    counted, target = source(WORKED), tmp_path / "input_audit.xlsx"
    assert [cli("build", counted).exit_code for _ in range(2)] == [0, 0]
    saved = typed(target, {"B2": 900}, target.name).read_bytes()
    assert "--force" in cli("build", counted).stderr
    assert "never replaced" in cli("build", target, "-o", target, "--force").stderr
    assert "never replaced" in cli("build", counted, "--decisions", target, "--force").stderr
    assert target.read_bytes() == saved
    assert cli("build", counted, "--force").exit_code == 0
    (tmp_path / f"~${target.name}").touch()
    assert "is open in Excel" in cli("build", counted).stderr


@pytest.mark.parametrize(
    ("target", "words"), [("missing/out.xlsx", "no folder"), ("out.csv", ".xlsx"), (".", "folder")]
)
def test_an_unusable_output_is_refused(cli, source, target, words):
    result = cli("build", source(WORKED), "-o", target)
    assert (result.exit_code, words in result.stderr) == (2, True)


@pytest.mark.parametrize(
    ("step", "error", "words"),
    [
        ("os.fsync", OSError(errno.ENOSPC, "No space left on device"), "No space"),
        ("pathlib.Path.replace", PermissionError(errno.EACCES, "Access is denied"), "open in Excel"),
        ("os.fsync", KeyboardInterrupt(), "Stopped"),
    ],
)
def test_a_failed_write_leaves_the_old_file_and_nothing_else(cli, source, tmp_path, monkeypatch, step, error, words):
    def fail(*_):
        raise error

    cli("build", source(WORKED))
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(step, fail)
    assert words in cli("build", "input.csv", "--small", "0").stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def run_with(setup, *words, folder):
    scratch = folder / "scratch"
    scratch.mkdir(exist_ok=True)
    program = f"import os, signal\n{setup}\nfrom sheetaudit.cli import main\nmain()"
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(scratch)}
    return subprocess.run(
        [sys.executable, "-c", program, *map(str, words)],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
        timeout=60,
    )


@posix_only
@pytest.mark.parametrize(
    ("setup", "status"),
    [
        ("os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)", -9),
        ("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000))", 2),
    ],
)
def test_a_build_that_is_killed_or_out_of_disk_leaves_the_old_file_whole(workbook, tmp_path, setup, status):
    old = workbook(WORKED)
    before = old.read_bytes()
    done = run_with(setup, "build", "input.csv", "-o", old, "--small", "0", folder=tmp_path)
    assert (done.returncode, "Traceback" in done.stderr, old.read_bytes() == before) == (status, False, True)


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_stop_in_the_middle_of_a_query_is_clean(source, tmp_path, name):
    endless = f"""signal.signal(signal.SIGINT, signal.default_int_handler)
import threading
from sheetaudit.inputs.files.database import Database
rows = Database.rows
def endless(self, _):
    for delay in (0.2, 0.201, 0.21):
        threading.Timer(delay, os.kill, (os.getpid(), {getattr(signal, name):d})).start()
    rows(self, "SELECT sum(hash(i)) FROM range(10000000000000) AS numbers(i)")
Database.rows = endless"""
    done = run_with(endless, "build", source("Sex,Hired\nMale,1\n\nConfidential\n"), folder=tmp_path)
    assert (done.returncode, done.stderr) == (130, "Stopped. Nothing was written.\n")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["input.csv", "scratch"]


def test_a_long_read_shows_a_progress_bar_only_when_asked(audit, capsys, monkeypatch):
    from sheetaudit.inputs.files import progress

    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    audit("Sex,Hired\nMale,1\nMale,0\n")
    assert capsys.readouterr().err == ""
    token = progress.wanted.set(True)
    audit("Sex,Hired\nMale,1\nMale,0\n")
    progress.wanted.reset(token)
    assert "Counting rows" in capsys.readouterr().err


def test_a_table_of_counts_loads_neither_pandas_nor_duckdb(source, tmp_path):
    setup = "import atexit, sys; atexit.register(lambda: print(sorted({'pandas', 'duckdb'} & set(sys.modules))))"
    assert run_with(setup, "build", source(WORKED), folder=tmp_path).stdout.endswith("[]\n")


def test_examples_are_copied_without_replacing_work(cli, tmp_path):
    cli("examples", "here")
    assert {path.name for path in (tmp_path / "here").iterdir()} == {path.name for path in TEMPLATES.iterdir()}
    (tmp_path / "here" / "blank_funnel.xlsx").write_text("typed")
    assert "kept" in cli("examples", "here").stdout
    assert (tmp_path / "here" / "blank_funnel.xlsx").read_text() == "typed"


def test_init_drafts_a_file_that_builds_once_confirmed(cli, tmp_path):
    export = TEMPLATES / "applicant_export.csv"
    assert cli("init", export).exit_code == 0
    draft = (tmp_path / "decisions.toml").read_text("utf-8")
    assert tomllib.loads(draft) == {
        "group": ["Gender", "Race/Ethnicity"],
        "furthest": "Last Stage",
        "stages": ["Applied", "Screened", "Interviewed", "Offered", "Hired"],
    }
    asked = cli("build", export, "--decisions", "decisions.toml")
    assert (asked.exit_code, "CONFIRM: Going by" in draft, "Candidate withdrew" in asked.stderr) == (2, True, True)
    assert '"Career site" ' in draft
    assert "A10001" not in draft
    (tmp_path / "decisions.toml").write_text(draft.replace('# withdrawn = ["Disp', 'withdrawn = ["Disp'), "utf-8")
    result = sheetaudit.audit(export, decisions=tmp_path / "decisions.toml")
    assert list(counts(result, attribute="Gender", stage="Screened")) == ["Female", "Male"]
    assert cli("init", export).exit_code == 2


@pytest.mark.parametrize("name", ["worked_example", "apex_funnel", "confusion_counts", "berkeley_1973"])
def test_a_draft_for_counts_builds_as_it_is(cli, name):
    cli("init", TEMPLATES / f"{name}.csv")
    drafted = cli("build", TEMPLATES / f"{name}.csv", "--decisions", "decisions.toml", "--json").json
    assert drafted["impact"] == cli("build", TEMPLATES / f"{name}.csv", "--json").json["impact"]


def test_init_recognizes_an_event_log(cli, source, tmp_path):
    cli("init", source("Application ID,Sex,Stage\n1,M,Applied\n1,M,Offer\n2,F,Applied\n2,F,Rejected\n"))
    assert counts(sheetaudit.audit(tmp_path / "input.csv", decisions=tmp_path / "decisions.toml")) == {
        "F": (1, 0),
        "M": (1, 1),
    }


def test_init_sets_no_option_that_would_vouch_for_a_reading_in_question(cli, source, tmp_path):
    cli(
        "init",
        source("Sex,Interview Date,Status\nMale,1/20/2026,Hired|9\nFemale,1/20/2026,Rejected|9\nMale,,Rejected|9\n"),
    )
    draft = (tmp_path / "decisions.toml").read_text("utf-8")
    assert (tomllib.loads(draft).keys() <= {"group"}, '# outcome = "Status"' in draft) == (True, True)


def test_an_option_of_one_value_is_not_given_two(cli, source):
    for option, values in {"--threshold": ("0.8", "0.9"), "-o": ("a.xlsx", "b.xlsx")}.items():
        result = cli("build", source(WORKED), option, values[0], option, values[1])
        assert (result.exit_code, "takes one value" in result.stderr) == (2, True)


@posix_only
def test_a_stop_does_not_wait_for_the_engine(source, tmp_path):
    """The engine holds the interpreter, so a handler in Python would run only when it is done."""
    endless = """from sheetaudit.workbook.engine import Engine
class Busy:
    def evaluate(self):
        os.kill(os.getpid(), signal.SIGTERM)
calculate = Engine.calculate
def busy(self):
    self._model = Busy()
    calculate(self)
Engine.calculate = busy"""
    done = run_with(endless, "build", source(WORKED), folder=tmp_path)
    assert done.returncode == -signal.SIGTERM
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["input.csv", "scratch"]


def test_a_read_only_target_leaves_no_partial_file(cli, source, tmp_path, monkeypatch):
    unlink = Path.unlink

    def as_on_windows(path, missing_ok=False):
        if path.exists() and not path.stat().st_mode & stat.S_IWUSR:
            raise PermissionError(errno.EACCES, "Access is denied")
        unlink(path, missing_ok)

    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    cli("build", source(WORKED))
    (tmp_path / "input_audit.xlsx").chmod(stat.S_IRUSR)
    monkeypatch.setattr(Path, "unlink", as_on_windows)
    monkeypatch.setattr(Path, "replace", refuse)
    assert cli("build", "input.csv").exit_code == 2
    assert sorted(path.name for path in tmp_path.iterdir()) == ["input.csv", "input_audit.xlsx"]


def test_help_groups_every_option_with_the_common_ones_first(cli):
    text = cli("build", "--help").stdout
    assert text.index("Common options:") < text.index("--report FILE.html") < text.index("Settings:")
    assert "Other options" not in text
    assert all(flag in text for each in commands.commands["build"].params[1:] for flag in each.opts)


@pytest.mark.parametrize(("words", "given"), [([], (0, True)), (["--port", "8123", "--no-browser"], (8123, False))])
def test_the_app_starts_with_garbage_collection_on(cli, monkeypatch, words, given):
    calls = []
    stand_in = SimpleNamespace(serve=lambda *arguments: calls.append((arguments, gc.isenabled())))
    monkeypatch.setitem(sys.modules, "sheetaudit.app", stand_in)
    gc.disable()
    try:
        cli("app", *words)
    finally:
        gc.enable()
    assert calls == [(given, True)]
