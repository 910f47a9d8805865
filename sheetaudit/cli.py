"""The command line: a thin layer over the Python interface."""

import gc
import json
import signal
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any, NoReturn

import click

from sheetaudit import api
from sheetaudit.errors import InputError, VerificationError
from sheetaudit.model.decisions import OPTIONS, repeats
from sheetaudit.model.text import printable

_PROBLEM, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
_PATH = click.Path(path_type=Path, readable=False)
_json_option = click.option("--json", "as_json", is_flag=True, help="Print the results as JSON, and nothing else.")


def _decision_options(*keys: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for key in reversed(keys):
            option = OPTIONS[key]
            about = option.metadata["about"] + " Repeatable." * repeats(option)
            form: dict[str, Any] = {"metavar": option.metadata["metavar"], "multiple": repeats(option)}
            if option.default is False:
                form = {"is_flag": True}
            command = click.option(f"--{key}", option.name, help=about, **form)(command)
        return command

    return decorate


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
@click.argument("source", metavar="INPUT", type=_PATH)
@click.option("-o", "--output", type=_PATH, metavar="OUT.xlsx", help="The workbook. Default: <input name>_audit.xlsx.")
@_json_option
@click.option("--force", is_flag=True, help="Replace an existing file even if it may hold somebody's work.")
@click.option("--decisions", type=_PATH, metavar="FILE", help="A decisions file, or an earlier workbook.")
@_decision_options(*OPTIONS)
def build(
    source: Path, output: Path | None, as_json: bool, force: bool, decisions: Path | None, **options: Any
) -> None:
    """Build a checked workbook from counts, an applicant export, or an edited workbook."""
    from sheetaudit.inputs import progress
    from sheetaudit.workbook.save import check_target, workbook_path

    target = workbook_path(output or f"{source.stem}_audit.xlsx")
    check_target(target, filter(None, [source, decisions]), force)
    progress.wanted.set(sys.stderr.isatty())
    given = {name: value for name, value in options.items() if value not in (None, (), False)}
    audit = api.audit(source, decisions=decisions, **given)
    audit.to_excel(target, force)
    if as_json:
        click.echo(json.dumps({"workbook": str(target), **audit.to_dict()}))
    else:
        click.echo(f"{audit!r}\nWorkbook, checked against exact arithmetic: {printable(str(target))}")


@commands.command()
@click.argument("file", type=_PATH)
@_json_option
def verify(file: Path, as_json: bool) -> None:
    """Check a sheetaudit workbook, or anyone's table of counts, rates and ratios."""
    from sheetaudit.terminal import describe_verification

    report = api.verify(file)
    click.echo(json.dumps({"ok": report.ok, **asdict(report)}) if as_json else describe_verification(report))
    sys.exit(0 if report.ok else _PROBLEM)


@commands.command()
@click.argument("source", metavar="INPUT", type=_PATH)
@click.option("-o", "--output", type=_PATH, default="decisions.toml", metavar="FILE", help="Default: decisions.toml.")
@click.option("--force", is_flag=True, help="Replace an existing file.")
@_decision_options("sheet", "encoding")
def init(source: Path, output: Path, force: bool, **options: Any) -> None:
    """Draft a commented decisions file from an export."""
    from sheetaudit.draft import draft
    from sheetaudit.workbook.save import check_target, save

    check_target(output, [source], force)
    save(draft(source, options).encode(), output, [source], force)
    click.echo(
        printable(
            f'Drafted {output}. Read it and settle each CONFIRM, then run:\n  sheetaudit build "{source}" '
            f'--decisions "{output}"'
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
    # As an interrupt, being told to end also removes the temporary folder, which may hold personal data.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    # A command is short and makes little garbage, so looking for it only costs time.
    gc.disable()
    try:
        commands(prog_name="sheetaudit", windows_expand_args=False)
    finally:
        gc.freeze()
