"""Whole processes, side by side, on Linux or macOS: run.py FOLDER [WORD ...] runs the cases whose name has a WORD.

The two sides of a case take turns, so that a busy machine slows both. Prints the table in docs/performance.md.
"""

import compileall
import io
import os
import resource
import statistics
import subprocess
import sys
import tarfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import inputs

import sheetaudit

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))
from libreoffice import SOFFICE, convert  # noqa: E402

FOLDER = Path(sys.argv[1]).resolve()
WORKBOOK = FOLDER / "audit.xlsx"
ROUNDS, MILLION, CAP = 3, 10**6, 2 * 1024**3
NO_JOBS, RELEASE = ["--ignore", "job"], "dbf422d"
FUNNEL = ["--by", "Requisition", "--furthest", "Furthest Stage", "--stages", ",".join(inputs.STAGES)]
COHORT = ["--event", "stage", "--id", "id", "--date", "day", "--from", "2026-03-01", "--to", "2026-09-30"]


def made(make, *args, **options):
    """In another process, because a child's peak memory starts from its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(make, FOLDER, *args, **options).result()


def build(source, *options):
    return [sys.executable, "-m", "sheetaudit", "build", source, "-o", WORKBOOK, "--force", *options]


def rival(name, source):
    return [sys.executable, HERE / "rivals.py", name, source]


def against(name, source, *options):
    """The same work as the peer, which knows nothing of jobs."""
    return build(source, *NO_JOBS, *options), rival(name, source)


def against_the_release(source, *options):
    """It runs from its own folder, with the libraries that are installed now."""
    folder = FOLDER / RELEASE
    if not folder.exists():
        archive = subprocess.run(["git", "archive", RELEASE], cwd=HERE.parent.parent, capture_output=True, check=True)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        compileall.compile_dir(folder / "sheetaudit", quiet=1)
    start = f"import sys; sys.path.insert(0, {str(folder)!r}); from sheetaudit.cli import main; main()"
    return build(source, *options), [sys.executable, "-c", start, *build(source, *options)[3:]]


def with_and_without(rows, *options):
    return build(log(rows), *NO_JOBS, *options), build(log(rows), *NO_JOBS)


def in_two_files(split, rows, between=()):
    first, second = made(split, rows)
    return build(first, *between, second, *NO_JOBS), build(log(rows), *NO_JOBS)


def verifying(source, *options):
    measure(command := build(source, *options))
    return [sys.executable, "-m", "sheetaudit", "verify", WORKBOOK], command


def measure(command, cap=None):
    """Seconds, and peak megabytes."""
    start = time.perf_counter()
    limit = cap and (lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap)))
    with subprocess.Popen(command, stdout=subprocess.PIPE, preexec_fn=limit) as process:
        said = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    seconds = float(said.split()[1]) if said.startswith(b"seconds") else time.perf_counter() - start
    return seconds, usage.ru_maxrss / (1024**2 if sys.platform == "darwin" else 1024)


def log(rows, **options):
    return made(inputs.log, rows, **options)


def requisitions(number):
    return log(200 * number, jobs=number), "--by", "job"


WORKED = HERE.parent.parent / "templates" / "worked_example.csv"
CASES = {
    "Worked example | `import pandas`": lambda: (build(WORKED), [sys.executable, "-c", "import pandas"]),
    "Log, 1,000 rows | aedt-audit": lambda: against("aedt", log(1000)),
    "Log, 1 million rows | aedt-audit": lambda: against("aedt", log(MILLION)),
    "Log, 10 million rows | aedt-audit": lambda: against("aedt", log(10 * MILLION)),
    "Log by its 200 jobs, 1,000 rows | aedt-audit": lambda: (build(log(1000)), rival("aedt", log(1000))),
    "Log by its 200 jobs, 1 million rows | aedt-audit": lambda: (build(log(MILLION)), rival("aedt", log(MILLION))),
    "Log by its 200 jobs, 10 million rows | aedt-audit": lambda: (
        build(log(10 * MILLION)),
        rival("aedt", log(10 * MILLION)),
    ),
    "Review, 150 requisitions | the first release": lambda: against_the_release(
        made(inputs.review, 20_000, 150), *FUNNEL
    ),
    "One decision, 1,000 requisitions | the first release": lambda: against_the_release(*requisitions(1000)),
    "Numbered log, 1 million rows | aedt-audit": lambda: against("aedt", made(inputs.numbered_log, MILLION)),
    "Numbered log, 10 million rows | aedt-audit": lambda: against("aedt", made(inputs.numbered_log, 10 * MILLION)),
    "Untidy log, 1 million rows | aedt-audit": lambda: against("aedt_untidy", made(inputs.untidy_log, MILLION)),
    "90 columns, 1 million rows | aedt-audit": lambda: against("aedt", made(inputs.wide_log, MILLION)),
    "Event log, 10 million rows | pandas script": lambda: against("events", made(inputs.events, 10 * MILLION), *COHORT),
    "xlsx, 200,000 rows | `pandas.read_excel`": lambda: against("read_excel", made(inputs.spreadsheet, 200_000)),
    "Parquet, 10 million rows | the CSV": lambda: (
        build(log(10 * MILLION, suffix="parquet"), *NO_JOBS),
        build(log(10 * MILLION), *NO_JOBS),
    ),
    "DataFrame, 1,000 rows | the file, in Python": lambda: [rival(way, log(1000)) for way in ("api_frame", "api_file")],
    "DataFrame, 10 million rows | the file, in Python": lambda: [
        rival(way, log(10 * MILLION)) for way in ("api_frame", "api_file")
    ],
    "Scores, 10 million rows | yes/no outcome": lambda: with_and_without(10 * MILLION, "--score", "score"),
    "Trend by month, 1 million rows | no trend": lambda: with_and_without(MILLION, "--period", "month"),
    "Report, 1,000 rows | no report": lambda: with_and_without(1000, "--report", FOLDER / "report.html"),
    "Trace, 1 million rows | no trace": lambda: with_and_without(MILLION, "--trace", FOLDER / "trace.csv"),
    "Two files stacked, 1 million rows | one file": lambda: in_two_files(inputs.halves, MILLION),
    "Two files joined, 1 million rows | one file": lambda: in_two_files(inputs.apart, MILLION, ["--join"]),
    "Funnel, 2 × 70 groups × 5 stages | 2 × 7 groups": lambda: [build(made(inputs.funnel_counts, n)) for n in (70, 7)],
    "1,000 requisitions | 100 requisitions": lambda: (build(*requisitions(1000)), build(*requisitions(100))),
    "Verify the worked example | building it": lambda: verifying(WORKED),
    "Verify the 2 × 7 funnel | building it": lambda: verifying(made(inputs.funnel_counts, 7)),
    "Verify 1,000 requisitions | building them": lambda: verifying(*requisitions(1000)),
}


def compare(name, commands):
    rounds = [[measure(command) for command in commands] for _ in range(ROUNDS)]
    ours, theirs = ([statistics.median(each[side][part] for each in rounds) for part in (0, 1)] for side in (0, 1))
    ratio = statistics.median(other[0] / own[0] for own, other in rounds)
    verdict = f"{ratio:.1f}× as fast" if ratio >= 1 else f"{1 / ratio:.1f}× the time"
    if "release" in name:
        sizes = [measure(command) and WORKBOOK.stat().st_size / 1e6 for command in commands]
        verdict += f"; a file of {sizes[0]:.1f} MB against {sizes[1]:.1f}"
    print(f"| {name} | {ours[0]:.2f} s, {ours[1]:,.0f} MB | {theirs[0]:.2f} s, {theirs[1]:,.0f} MB | {verdict} |")


def report_capped():
    seconds, megabytes = measure(build(log(50 * MILLION), *NO_JOBS), CAP)
    print(f"50 million rows in 2 GB of address space: {seconds:.1f} s, {megabytes:,.0f} MB.")


def report_recalculation():
    measure(build(*requisitions(1000)))
    start = time.perf_counter()
    convert([WORKBOOK], FOLDER / "recalculated", FOLDER / "profile", "csv")
    size, seconds = WORKBOOK.stat().st_size / 1e6, time.perf_counter() - start
    print(f"1,000 requisitions: {size:.1f} MB, which LibreOffice starts, loads and recalculates in {seconds:.0f} s.")


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    # pip compiles what it installs, and a checkout should not be slower for lack of that.
    compileall.compile_dir(Path(sheetaudit.__file__).parent, quiet=1)
    wanted = sys.argv[2:] or [""]
    for name, case in CASES.items():
        if any(word in name for word in wanted):
            compare(name, case())
    for name, report in {"capped": report_capped, "recalculation": SOFFICE and report_recalculation}.items():
        if report and any(word in name for word in wanted):
            report()
