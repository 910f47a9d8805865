"""Each feature at three sizes, through the command line, the Python interface and the app: features.py FOLDER.

Prints the second table in docs/performance.md.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import inputs

import sheetaudit
from sheetaudit.app.cases import Cases
from sheetaudit.app.server import create

FOLDER = Path(sys.argv[1]).resolve()
WORKBOOK, SIZES, ROUNDS = FOLDER / "audit.xlsx", (1000, 100_000, 1_000_000), 3
# The inputs, and the options.
FEATURES = {
    "Plain": (["whole"], {}),
    "Two files stacked": (["first", "second"], {}),
    "Two files joined": (["outcomes"], {"join": "groups"}),
    "Trace": (["whole"], {"trace": FOLDER / "trace.csv"}),
    "Questions": (["doubtful"], {}),
    "Pass marks": (["whole"], {"score": "Score", "cutoff": 60}),
    "Trend by month": (["whole"], {"period": "month"}),
    "Report": (["whole"], {"report": FOLDER / "report.html"}),
}


def command_line(sources, options):
    words = [str(word) for key, value in options.items() for word in (f"--{key}", value)]
    command = [sys.executable, "-m", "sheetaudit", "build", *sources, "-o", WORKBOOK, "--force", *words]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 or "to settle first" in done.stderr, done.stderr


def in_python(sources, options):
    try:
        audit = sheetaudit.audit(sources, force=True, **{key: options[key] for key in options.keys() - {"report"}})
        audit.to_excel(WORKBOOK, force=True)
        if "report" in options:
            audit.to_html(options["report"], force=True)
    except sheetaudit.InputError as error:
        assert error.questions, error


def in_the_app(sources, options):
    """From the upload to the finished page, with no network between."""
    (FOLDER / "private").mkdir(exist_ok=True)
    with Cases(FOLDER / "private") as cases:
        client = create(cases, "secret", 80).test_client()
        files = [(path.open("rb"), path.name) for path in sources]
        address = client.post("/secret/", data={"files": files}).location
        case = cases.get(address.split("/")[-2])
        assert case.job.is_done(within=600)
        client.post(f"{address}files", data={"revision": case.revision})
        assert case.job.is_done(within=600)
        assert "The verdict" in client.get(address, follow_redirects=True).text


def seconds(way, names, options, rows):
    files = inputs.tracking_system(FOLDER, rows)
    sources, options = [files[name] for name in names], {key: files.get(each, each) for key, each in options.items()}
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        way(sources, options)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def at_each_size(way, names, options):
    return " / ".join(f"{seconds(way, names, options, rows):.1f}" for rows in SIZES)


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, given in FEATURES.items():
        print(f"| {name} | {at_each_size(command_line, *given)} | {at_each_size(in_python, *given)} |", flush=True)
    print(f"| Upload through the app | {at_each_size(in_the_app, *FEATURES['Plain'])} | |")
