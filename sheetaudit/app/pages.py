"""The pages, and what their forms do."""

import io
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

from flask import Blueprint, abort, current_app, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue as Page

from sheetaudit.app import samples, settings, words
from sheetaudit.app.cases import Case, Cases
from sheetaudit.app.choices import Changed
from sheetaudit.app.guards import REPORT_POLICY
from sheetaudit.app.tasks import Result, Role
from sheetaudit.model.questions import Question

blueprint = Blueprint("pages", __name__)
View = Callable[..., Page]
_PATIENCE = 0.4  # seconds that a poll waits for the work to end


def _cases() -> Cases:
    cases: Cases = current_app.extensions["cases"]
    return cases


def _of_a_case(path: str, method: str = "GET", while_busy: bool = False) -> Callable[[View], View]:
    """The view gets the case that the address names, to itself."""

    def decorate(view: View) -> View:
        @wraps(view)
        def with_case(key: str, **rest: Any) -> Page:
            case = _cases().get(key) or abort(404)
            revision = request.values.get("revision")
            with case.lock:
                if not while_busy and (revision or method == "POST") and revision != str(case.revision):
                    abort(409)
                return _go(case) if case.is_busy and not while_busy else view(case, **rest)

        blueprint.add_url_rule(f"/audit/<key>/{path}", view_func=with_case, methods=[method])
        return with_case

    return decorate


def _go(case: Case, page: str = "current", **rest: Any) -> Page:
    """Every form ends in this, since a browser cannot go back to a page that a form sent."""
    return redirect(url_for(f".{page}", key=case.key, **rest), 303)


def _is_now(case: Case, mark: str) -> bool:
    return request.args.get(mark, type=int) == case.revision


def _run(case: Case, only_sort: bool = False) -> Page:
    case.start(only_sort)
    return _go(case)


@blueprint.get("/")
def start(error: str = "") -> Page:
    return render_template("start.html", samples=samples.SAMPLES, error=error)


@blueprint.post("/")
def begin() -> Page:
    if not any(file.filename for file in request.files.getlist("files")):
        return start("Choose at least one file.")
    return _take_files(_cases().new())


@blueprint.post("/sample")
def sample() -> Page:
    if request.form["name"] not in samples.SAMPLES:
        abort(404)
    case = _cases().new()
    samples.load(request.form["name"], case)
    return _run(case)


def _take_files(case: Case) -> Page:
    case.files_changed()
    for file in request.files.getlist("files"):
        if file.filename:
            case.add(file.filename, file.stream)
    return _run(case, only_sort=True)


@_of_a_case("", while_busy=True)
def current(case: Case) -> Page:
    """Progress while there is work, and then the page that needs attention."""
    if case.job and not case.job.is_done():
        return render_template("working.html", case=case, progress=case.job.progress())
    if case.outcome.result or case.outcome.check:
        return _go(case, "result")
    if case.questions:
        return _go(case, "questions")
    return _go(case, _page_at_fault(case))


def _page_at_fault(case: Case) -> str:
    if not case.outcome.error or not case.choices.steps or case.conflict():
        return "files"
    if isinstance(case.choices.steps[-1], Changed):
        return "form" if case.columns is not None or words.mentioned(case.outcome.error) else "files"
    return "questions"


@blueprint.get("/audit/<key>/progress")
def progress(key: str) -> Page:
    job = (_cases().get(key) or abort(404)).job
    if job is None or job.is_done(within=_PATIENCE):
        return {"done": True}
    doing, percent = job.progress()
    return {"done": False, "doing": doing, "percent": percent}


@_of_a_case("stop", "POST", while_busy=True)
def stop(case: Case) -> Page:
    case.stop()
    return _go(case, "files")


@_of_a_case("discard", "POST")
def discard(case: Case) -> Page:
    _cases().discard(case)
    return redirect(url_for(".start"), 303)


@_of_a_case("files")
def files(case: Case) -> Page:
    error = case.outcome.error
    named = [upload for upload in case.uploads if upload.name in error]
    at_fault = min(named, key=lambda upload: (error.index(upload.name), -len(upload.name)), default=None)
    return render_template("files.html", case=case, at_fault=at_fault)


@_of_a_case("add", "POST")
def add_files(case: Case) -> Page:
    return _take_files(case)


@_of_a_case("remove", "POST")
def remove_file(case: Case) -> Page:
    if (at := _pick("file", len(case.uploads))) is None:
        abort(400)
    case.files_changed()
    case.remove(case.uploads[at])
    return _run(case, only_sort=True) if case.uploads else _go(case, "files")


@_of_a_case("files", "POST")
def use_files(case: Case) -> Page:
    for at, upload in enumerate(case.uploads):
        role = request.form.get(f"role{at}")
        if role in upload.roles and role != upload.role:
            upload.role, upload.is_chosen = Role(role), True
            case.files_changed()
    return _run(case)


def _pick(name: str, among: int) -> int | None:
    choice = request.form.get(name, type=int)
    return choice if choice is None or 0 <= choice < among else abort(400)


@_of_a_case("questions")
def questions(case: Case) -> Page:
    return render_template("questions.html", case=case, is_unanswered=_is_now(case, "unanswered"))


@_of_a_case("questions", "POST")
def answer(case: Case) -> Page:
    picks: list[tuple[Question, int]] = []
    for at, question in enumerate(case.questions):
        if (choice := _pick(f"open{at}", len(question.answers))) is not None:
            picks.append((question, choice))
    revised = []
    for at, step in enumerate(case.choices.answered):
        choice = _pick(f"given{at}", len(step.question.answers))
        if choice is not None and (choice != step.choice or not case.choices.holds(step)):
            revised.append((step, choice))
    if revised:
        case.choices.remember(picks)
        case.choices.revise(revised)
    elif picks:
        case.choices.answer(picks)
    elif case.questions:
        return _go(case, "questions", unanswered=case.revision)
    elif case.outcome.result or case.outcome.check:
        return _go(case)
    return _run(case)


@_of_a_case("settings")
def form(case: Case) -> Page:
    if case.refused and _is_now(case, "refused"):
        doubts = settings.doubts(settings.shown(case), case.refused)
        return _form(case, case.refused, doubts | settings.faults(case.refused), doubts)
    errors = {_setting_at_fault(case): case.outcome.error} if case.outcome.error else {}
    return _form(case, settings.shown(case), errors)


def _setting_at_fault(case: Case) -> str:
    named = words.mentioned(case.outcome.error)
    last = case.choices.steps[-1] if case.choices.steps else None
    changed = list(last.after) if isinstance(last, Changed) else []
    return next(iter([key for key in named if key in changed] or named or changed), "")


def _form(case: Case, entries: settings.Entries, errors: dict[str, str], doubts: Iterable[str] = ()) -> str:
    sections = settings.sections(case, entries, errors)
    return render_template("settings.html", case=case, sections=sections, errors=errors, entries=entries, doubts=doubts)


@_of_a_case("settings", "POST")
def change(case: Case) -> Page:
    entries = settings.submitted(case, request.form)
    unseen = settings.doubts(settings.shown(case), entries).keys() - request.form.getlist("doubted")
    if unseen or settings.faults(entries):
        case.refused = entries
        return _go(case, "form", refused=case.revision)
    if changes := settings.changes(settings.shown(case), entries):
        case.choices.change(changes)
        if changes.keys() & {"sheet", "encoding"}:
            case.columns = None
    elif case.outcome.result or case.outcome.check:
        return _go(case)
    return _run(case)


@_of_a_case("reset", "POST")
def reset(case: Case) -> Page:
    case.choices.steps.clear()
    case.columns = None
    return _run(case)


@_of_a_case("result")
def result(case: Case) -> Page:
    if case.outcome.check:
        return render_template("check.html", case=case, check=case.outcome.check)
    return render_template("result.html", case=case, result=case.outcome.result) if case.outcome.result else _go(case)


def _result(case: Case) -> Result:
    return case.outcome.result or abort(409)


@_of_a_case("details", "POST")
def details(case: Case) -> Page:
    for at, (label, before) in enumerate(_result(case).texts.items()):
        text = request.form.get(f"text{at}", before)
        if text != before:
            case.texts[label] = text
    return _run(case)


@_of_a_case("step", "POST")
def choose_step(case: Case) -> Page:
    steps = list(_result(case).reports)
    case.step = steps[_pick("step", len(steps)) or 0]
    case.revision += 1
    return _go(case, "result", _anchor="report")


@_of_a_case("report")
def report(case: Case) -> Page:
    return (case.report or abort(409)).html, {"Content-Security-Policy": REPORT_POLICY}


@_of_a_case("download/<name>")
def download(case: Case, name: str) -> Page:
    downloads = _result(case).downloads | {"report.html": (case.report or abort(409)).html.encode()}
    content = downloads.get(name) or abort(404)
    response = send_file(io.BytesIO(content), as_attachment=True, download_name=f"{case.stem}_{name}")
    response.headers["Cache-Control"] = "no-store"
    return response
