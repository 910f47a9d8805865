"""Installed from a wheel or a git URL, the main job runs outside the checkout. Building needs a package index."""

import os
import shutil
import subprocess
import sys
import time
from urllib.request import ProxyHandler, build_opener

import pytest
from running_app import running
from samples import ROOT


def run(*words, **options):
    done = subprocess.run(list(map(str, words)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_builds_the_worked_example(origin, tmp_path):
    project, site, work = (tmp_path / name for name in ("project", "site", "work"))
    for name in ("sheetaudit", "templates"):
        shutil.copytree(ROOT / name, project / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, project)
    pip = (sys.executable, "-m", "pip")
    if origin == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, project)
        (package,) = tmp_path.glob("*.whl")
    elif not shutil.which("git"):
        pytest.skip("git is not on the PATH.")
    else:
        author = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
        for words in (["init"], ["add", "."], [*author, "commit", "-m", "Test"]):
            run("git", *words, cwd=project)
        package = f"git+{project.as_uri()}"
    run(*pip, "install", "--no-deps", "--target", site, package)
    work.mkdir()
    away = {"cwd": work, "env": os.environ | {"PYTHONPATH": str(site)}}
    assert str(site) in run(sys.executable, "-c", "import sheetaudit.examples as e; print(e.TEMPLATES)", **away)
    for words in (["examples", "."], ["build", "worked_example.csv"], ["verify", "worked_example_audit.xlsx"]):
        said = run(sys.executable, "-m", "sheetaudit", *words, **away)
    assert "no problems" in said
    if origin == "wheel":
        check_the_app(work, site)


def check_the_app(work, site):
    fetch = build_opener(ProxyHandler({})).open
    with running(work, cwd=work, PYTHONPATH=str(site)) as app:
        assert fetch(f"{app.address}static/app.css").read()
        page, deadline = fetch(f"{app.address}sample", b"name=worked_example"), time.monotonic() + 120
        while page.url.endswith("/") and time.monotonic() < deadline:
            fetch(f"{page.url}progress")
            page = fetch(page.url)
        assert b"Download the workbook" in page.read()
