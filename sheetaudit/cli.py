"""The command line: a thin layer over the Python interface."""

import gc
import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

import click

from sheetaudit import api
from sheetaudit.errors import InputError, VerificationError, listed
from sheetaudit.model.decisions import OPTIONS, repeats
from sheetaudit.model.text import printable
from sheetaudit.stopping import handle_signals

_PROBLEM, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
_PATH = click.Path(path_type=Path, readable=False)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print the results as JSON, and nothing else.")
_HELP_GROUPS = {
    "Common options": "output report ll144 group outcome selected adverse stages by decisions force json help",
    "Groups": "intersect merge not-recorded hispanic reference bands as-of",
    "Who is counted": "furthest event id count withdrawn only exclude ignore",
    "Dates": "date from to date-format period",
    "Scores": "score cutoff better truth qualified",
    "Settings": "threshold alpha small min-share spare",
    "Files": "join sheet encoding trace report-step",
}
Decorator = Callable[[Callable[..., None]], Callable[..., None]]


def _once(context: click.Context, parameter: click.Parameter, values: tuple[Any, ...]) -> Any:
    """Left to itself, Click keeps the last of several values."""
    if len(set(values)) > 1:
        raise InputError(f"{parameter.opts[-1]} takes one value, but was given {listed(values)}. Choose one.")
    return values[0] if values else None


def _single(*names: str, **form: Any) -> Decorator:
    return click.option(*names, multiple=True, callback=_once, **form)


def _decision_options(*keys: str) -> Decorator:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for key in reversed(keys):
            option, names = OPTIONS[key], (f"--{key}", OPTIONS[key].name)
            about, metavar = option.metadata["about"], option.metadata["metavar"]
            if option.default is False:
                command = click.option(*names, help=about, is_flag=True)(command)
            elif repeats(option):
                command = click.option(*names, help=f"{about} Repeatable.", metavar=metavar, multiple=True)(command)
            else:
                command = _single(*names, help=about, metavar=metavar)(command)
        return command

    return decorate


def _given(options: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, (), False)}


class _GroupedHelp(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = (each for each in self.get_params(ctx) if isinstance(each, click.Option))
        records = {max(each.opts, key=len)[2:]: each.get_help_record(ctx) for each in options}
        groups = {title: [records.pop(name) for name in names.split()] for title, names in _HELP_GROUPS.items()}
        for title, group in (groups | {"Other options": list(records.values())}).items():
            if rows := [record for record in group if record]:
                with formatter.section(title):
                    formatter.write_dl(rows)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (InputError, VerificationError) as error:
            _stop(f"Error: {error}", _BAD_INPUT if isinstance(error, InputError) else _PROBLEM)
        except BrokenPipeError:
            raise
        except OSError as error:
            _stop(
                f"Error: {error.strerror or error}: {error.filename or 'a temporary file'}. Nothing was changed.",
                _BAD_INPUT,
            )
        except MemoryError:
            _stop(
                "Error: there is not enough memory for this file. Save it as CSV or Parquet, which are streamed.",
                _BAD_INPUT,
            )
        except KeyboardInterrupt:
            _stop("Stopped. Nothing was written.", _INTERRUPTED)


def _stop(message: str, status: int) -> NoReturn:
    click.echo(printable(message), err=True)
    sys.exit(status)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="sheetaudit")
def commands() -> None:
    """Adverse-impact audits as Excel workbooks of live formulas."""


@commands.command(cls=_GroupedHelp)
@click.argument("sources", metavar="INPUT...", type=_PATH, nargs=-1, required=True)
@_single("-o", "--output", type=_PATH, metavar="OUT.xlsx", help="The workbook. Default: <input name>_audit.xlsx.")
@_single("--report", type=_PATH, metavar="FILE.html", help="Also write a one-page report; with --ll144, to publish.")
@_single("--report-step", metavar="STEP", help="With --ll144, the one step of a funnel that the report shows.")
@_json_option
@click.option("--force", is_flag=True, help="Replace an existing file even if it may hold somebody's work.")
@_single("--decisions", type=_PATH, metavar="FILE", help="A decisions file, or an earlier workbook.")
@_single("--trace", type=_PATH, metavar="FILE.csv", help="Also write how each source row was counted.")
@_decision_options(*OPTIONS)
def build(sources: tuple[Path, ...], output: Path | None, as_json: bool, force: bool, **options: Any) -> None:
    """Build a checked workbook from counts, applicant exports, or an edited workbook."""
    from sheetaudit.inputs.files import progress
    from sheetaudit.workbook.save import check_target, workbook_path

    report, step = options.pop("report"), options.pop("report_step")
    target = workbook_path(output or f"{sources[0].stem}_audit.xlsx")
    inputs = [*sources, *(Path(options[name]) for name in ("decisions", "join") if options[name])]
    check_target(target, inputs, force)
    if options["trace"] and options["trace"].suffix.lower() == ".xlsx":
        raise InputError("A trace is about people, so it is never a workbook. Give --trace a name that ends in .csv.")
    if report:
        _check_report(report, inputs, [target, options["trace"]], force)
    elif step is not None:
        raise InputError("--report-step picks a page for the report. Add --report FILE.html.")
    progress.wanted.set(sys.stderr.isatty())
    audit = api.audit(sources, force=force, **_given(options))
    warnings = _report_warnings(audit, step) if report else []  # first, since it refuses an unknown step
    written = {"workbook": str(audit.to_excel(target, force))}
    if report:
        written["report"] = str(audit.to_html(report, force, step))
    click.echo(json.dumps(written | audit.to_dict()) if as_json else _describe(audit, written))
    for warning in warnings:
        click.echo(printable(f"Warning: {warning}"), err=True)


def _check_report(report: Path, inputs: list[Path], outputs: list[Path | None], force: bool) -> None:
    from sheetaudit.report.file import check_report_target

    check_report_target(report, inputs, force)
    if any(output and output.resolve() == report.resolve() for output in outputs):
        raise InputError(f"{report} is also the name of the workbook or the trace. Choose another with --report.")


def _report_warnings(audit: api.Audit, step: str | None) -> list[str]:
    if warnings := audit.report_warnings(step):
        warnings.append("Type what is missing in the workbook's yellow cells, save it, and build from that workbook.")
    if step is None and len(audit.report_steps) > 1:
        warnings.append(
            f"The report has a page for each step: {listed(audit.report_steps)}. To publish only the one where the "
            "tool is used, name it with --report-step."
        )
    return warnings


def _describe(audit: api.Audit, written: dict[str, str]) -> str:
    report = f"\nReport: {written['report']}" if "report" in written else ""
    return printable(f"{audit!r}\nWorkbook, checked against exact arithmetic: {written['workbook']}{report}")


@commands.command()
@_single("--port", type=click.IntRange(0, 65535), metavar="N", help="Default: any free port.")
@click.option("--no-browser", is_flag=True, help="Print the address, and do not open it.")
def app(port: int | None, no_browser: bool) -> None:
    """Open a page on this computer that asks for the files and builds the workbook."""
    from sheetaudit.app import serve

    gc.enable()  # unlike the other commands, this one runs for hours
    serve(port or 0, not no_browser)


@commands.command()
@click.argument("file", type=_PATH)
@_json_option
@_decision_options("group", "outcome", "selected", "adverse", "stages", "withdrawn", "exclude", "merge", "ignore")
@_decision_options("sheet", "encoding")
def verify(file: Path, as_json: bool, **options: Any) -> None:
    """Check a sheetaudit workbook, or anyone's table of counts, rates and ratios."""
    from sheetaudit.terminal import describe_verification

    report = api.verify(file, **_given(options))
    click.echo(json.dumps({"ok": report.ok, **asdict(report)}) if as_json else describe_verification(report))
    sys.exit(0 if report.ok else _PROBLEM)


@commands.command()
@click.argument("sources", metavar="INPUT...", type=_PATH, nargs=-1, required=True)
@_single("-o", "--output", type=_PATH, metavar="FILE", help="Default: decisions.toml.")
@click.option("--force", is_flag=True, help="Replace an existing file.")
@_decision_options("join", "sheet", "encoding")
def init(sources: tuple[Path, ...], output: Path | None, force: bool, **options: Any) -> None:
    """Draft a commented decisions file from an export."""
    from sheetaudit.draft import draft
    from sheetaudit.studies import Inputs
    from sheetaudit.workbook.save import check_target, save

    output, inputs = output or Path("decisions.toml"), Inputs.of(sources, None, options.pop("join"), options)
    check_target(output, inputs.files, force)
    save(draft(inputs, output.parent).encode(), output, inputs.files, force)
    names = " ".join(f'"{source}"' for source in sources)
    click.echo(
        printable(
            f"Drafted {output}. Read it and settle each CONFIRM, then run:\n  sheetaudit build {names} --decisions "
            f'"{output}"'
        )
    )


@commands.command()
@click.argument("folder", type=_PATH, default="sheetaudit_examples")
def examples(folder: Path) -> None:
    """Copy the sample inputs and blank workbooks into FOLDER."""
    from sheetaudit.examples import copy_examples

    for line in copy_examples(folder):
        click.echo(printable(line))


def main() -> None:
    handle_signals()
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    # A command is short and makes little garbage, so looking for it only costs time.
    gc.disable()
    # A query or a checksum beside Python work would otherwise wait 5 ms each time that it needs the interpreter.
    sys.setswitchinterval(0.0002)
    try:
        commands(prog_name="sheetaudit", windows_expand_args=False)
    finally:
        gc.freeze()
