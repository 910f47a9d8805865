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


@commands.command()
@click.argument("sources", metavar="INPUT...", type=_PATH, nargs=-1, required=True)
@_single("-o", "--output", type=_PATH, metavar="OUT.xlsx", help="The workbook. Default: <input name>_audit.xlsx.")
@_json_option
@click.option("--force", is_flag=True, help="Replace an existing file even if it may hold somebody's work.")
@_single("--decisions", type=_PATH, metavar="FILE", help="A decisions file, or an earlier workbook.")
@_single("--trace", type=_PATH, metavar="FILE.csv", help="Also write how each source row was counted.")
@_decision_options(*OPTIONS)
def build(sources: tuple[Path, ...], output: Path | None, as_json: bool, force: bool, **options: Any) -> None:
    """Build a checked workbook from counts, applicant exports, or an edited workbook."""
    from sheetaudit.inputs.files import progress
    from sheetaudit.workbook.save import check_target, workbook_path

    target = workbook_path(output or f"{sources[0].stem}_audit.xlsx")
    others = (Path(options[name]) for name in ("decisions", "join") if options[name])
    check_target(target, [*sources, *others], force)
    if options["trace"] and options["trace"].suffix.lower() == ".xlsx":
        raise InputError("A trace is about people, so it is never a workbook. Give --trace a name that ends in .csv.")
    progress.wanted.set(sys.stderr.isatty())
    audit = api.audit(sources, force=force, **_given(options))
    audit.to_excel(target, force)
    if as_json:
        click.echo(json.dumps({"workbook": str(target), **audit.to_dict()}))
    else:
        click.echo(f"{audit!r}\nWorkbook, checked against exact arithmetic: {printable(str(target))}")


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
    try:
        commands(prog_name="sheetaudit", windows_expand_args=False)
    finally:
        gc.freeze()
