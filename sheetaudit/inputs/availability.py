"""A table of groups, each with its people and its share of the labor market."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, product
from typing import NamedTuple

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.assemble import GridCounts, LabeledCounts, Tallies, study_of
from sheetaudit.inputs.availability_shares import read_shares
from sheetaudit.inputs.files.table import Line, Table
from sheetaudit.inputs.reading.described import note_what_was_passed_over
from sheetaudit.inputs.reading.exploring import Reading
from sheetaudit.inputs.reading.labels import Labels
from sheetaudit.inputs.reading.request import Remarks, Request, ignored
from sheetaudit.inputs.reading.selectors import assignment, row_filters, value_key
from sheetaudit.inputs.reading.sums import totals_in_disguise
from sheetaudit.inputs.vocabulary import headers, numbers, reports
from sheetaudit.inputs.vocabulary.groups import is_not_recorded, kinds_named
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.model import limits
from sheetaudit.model.availability import AVAILABILITY, counts_of, excess, fault_in, groups_in, rounded
from sheetaudit.model.counts import NOT_RECORDED, Block, Counts, Row, summed
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.process import Process
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.study import Note, Source, SourceFile, Study, Topic
from sheetaudit.model.text import tidy, words

OPTIONS = ("group", "merge", "not-recorded", "only", "exclude", "ignore", "alpha", "spare", "sheet", "encoding")
_SHARES = r"(?:.* )?(?:availability|avail|labou?r (?:market|force))(?: .*)?|(?:percent |pct |share )?available"
_COUNTED = {
    "Hires": r"(?:new )?(?:hires|hired)",
    "Employees": r"employees|employee count|employed|incumbents|head ?count|staff|workforce",
    "Selected": r"selected|selections",
    "Promotions": r"promoted|promotions",
    "People": r"people|count|actual|observed",
}
# Worked out from the counts, or said about them, so they cannot change the reading.
_BESIDE = (
    r"expected|shortfall|difference|gap|z(?: score)?|p(?: value)?|utili[sz]ation|notes?|comments?|(?:data )?source"
)
_THE_REST = r"white|caucasian|other(?! pacific)|\bno[nt]\b"
_MOST_ANSWERS, _NEARLY_EVERYBODY = 12, 0.9


class _Columns(NamedTuple):
    group: int
    people: int
    share: int


def holds_availability(table: Table, decisions: Decisions) -> bool:
    """An export may say how available each applicant is, but has outcomes beside it, and no counts."""
    if not (shares := _share_columns(table, decisions)):
        return False
    counted = _people_columns(table, decisions)
    outcomes = table.where(lambda title: headers.is_favorable(title) or headers.is_kind(title, Header.OUTCOME))
    if any(table.sampled(at) and not any(map(numbers.looks_numeric, table.sampled(at))) for at in outcomes):
        return False
    if any(set(table.sampled(at)) - {"0", "1", "0.0", "1.0"} for at in counted):
        return True
    names = [table.sampled(at) for at in table.where(headers.attribute_kind) if at not in shares]
    return bool(counted and names) and all(len(set(each)) == len(each) for each in names)


def _share_columns(table: Table, decisions: Decisions) -> list[int]:
    named = table.where(lambda title: re.fullmatch(_SHARES, words(title)))
    return _numeric(table, [at for at in named if not headers.is_kind(table.header[at], Header.DATE)], decisions)


def _people_columns(table: Table, decisions: Decisions) -> list[int]:
    return _numeric(table, table.where(_heading), decisions)


def _numeric(table: Table, columns: Sequence[int], decisions: Decisions) -> list[int]:
    skipped = set(map(table.find, decisions.ignore))
    looks = {at: list(map(numbers.looks_numeric, table.sampled(at))) for at in columns if at not in skipped}
    return [at for at, each in looks.items() if each and 2 * sum(each) >= len(each)]


def _heading(title: str) -> str | None:
    if headers.is_kind(title, Header.FIGURE):
        return None
    before, after = r"(?:(?:total|number|no|of|actual|current|20\d\d) )*", r"(?: (?:count|total|n|20\d\d))*"
    return next(
        (name for name, said in _COUNTED.items() if re.fullmatch(f"{before}(?:{said}){after}", words(title))), None
    )


def applicant_columns(table: Table, decisions: Decisions) -> list[int]:
    named = table.where(lambda title: headers.is_kind(title, Header.OF_APPLICANTS) and headers.stage_rank(title) == 0)
    return _numeric(table, named, decisions)


def read_availability(table: Table, request: Request) -> Reading:
    decisions, remarks = request.decisions, Remarks()
    columns = _columns(table, decisions)
    _refuse_other_options(decisions, f" To audit selection instead, add --ignore {quoted(table.title(columns.share))}.")
    lines, totals, left_out = _lines(table, columns, request, remarks)
    name, heading = table.title(columns.group), _heading(table.title(columns.people)) or ""
    columns = _with_each_groups_own(table, columns, lines)
    _ask_about_other_columns(table, columns, lines, decisions)
    rows = _rows(table, columns, lines, remarks)
    _refuse_percentages(table, columns, rows)
    _check_totals(table, columns, rows, totals)
    _refuse_a_part_of_the_people(table, columns, lines, rows)
    block = counts_of(name, heading, _as_groups(name, rows, request, remarks)).blocks[0]
    if not remarks.questions:
        _refuse_faults(block, table.title(columns.share), f"{table.name}: ")
    _describe(table, columns, decisions, remarks)
    labeled = [LabeledCounts({name: label}, counts) for (label,), counts in block.rows]
    tallies = Tallies(
        Process(), [name], labeled, decisions, len(lines) + left_out.total(), dict(left_out), remarks.notes
    )
    tallies.grids[block.kind] = GridCounts(name, labeled)
    return Reading({"group": [name]}, remarks.questions, None if remarks.questions else tallies)


def assemble_availability(tallies: Tallies, files: Sequence[SourceFile]) -> Study:
    ((kind, (name, labeled)),) = tallies.grids.items()
    block = Block((name,), tuple(Row((labels[name],), counts) for labels, counts in labeled), kind)
    source = Source(tuple(files), tallies.rows_read, tallies.left_out, tuple(dict.fromkeys(tallies.notes)))
    return study_of(Counts(tallies.process, (name,), (block,)), tallies.decisions, source)


def check_retyped(counts: Counts, decisions: Decisions) -> None:
    """A workbook that is built again is held to the same rules as a file."""
    for block in counts.blocks_of(AVAILABILITY):
        _refuse_other_options(decisions)
        _refuse_faults(block, "Availability")


def _refuse_other_options(decisions: Decisions, advice: str = "") -> None:
    for key in decisions.given():
        if key not in OPTIONS:
            raise InputError(f"--{key} does not apply to a comparison with availability.{advice}")


def _refuse_faults(block: Block, column: str, where: str = "") -> None:
    if fault := _overlap(block) or fault_in(block, column):
        raise InputError(where + fault)


def _overlap(block: Block) -> str:
    """Women and minorities in one list count some people twice and others never, whatever the shares add up to."""
    groups = groups_in(block)
    is_whole = not excess([row.counts[1] for row in groups])
    kinds = {_kinds(name): name for (name,), _ in reversed(groups) if _kinds(name)}
    pairs = [
        (kinds[second], kinds[first]) for first, second in combinations(kinds, 2) if not (first & second and is_whole)
    ]
    names = [name for (name,), _ in groups]
    umbrellas = [name for name in names if re.fullmatch(r"(?:all )?minorit(?:y|ies)|people of colou?r", words(name))]
    under = [name for name in names if re.match(r"black|african|asian|hispanic|latin", words(name))]
    if pairs := pairs + list(product(umbrellas, under)):
        return (
            f"{quoted(pairs[0][0])} and {quoted(pairs[0][1])} may count the same people. Give each attribute a table "
            "of its own, with everybody in exactly one of its groups."
        )
    return ""


def _kinds(label: str) -> frozenset[str]:
    return kinds_named(label) | ({"race"} if re.search(r"minorit|of colou?r", words(label)) else set())


def _columns(table: Table, decisions: Decisions) -> _Columns:
    shares = _share_columns(table, decisions)
    if applicants := tuple(map(table.title, applicant_columns(table, decisions))):
        answers = [
            Answer("Compare with the labor market", {"ignore": applicants}),
            Answer("Compare selection rates among the applicants", {"ignore": tuple(map(table.title, shares))}),
        ]
        text = f"The table has both {quoted(applicants[0])} and {quoted(table.title(shares[0]))}. A workbook uses one."
        raise asking(Question(Ask.DECISION, applicants[0], text, answers))
    share = _one_of(table, shares, "the availability")
    people = _one_of(table, _people_columns(table, decisions), "the people to compare")
    if any(map(headers.mentions_loss, table.captions)):
        raise InputError(
            f"The title of {table.name} speaks of people turned away or let go, but availability is compared with "
            "those hired or employed. If that is who they are, delete the title."
        )
    columns = _Columns(_group_column(table, decisions, (people, share)), people, share)
    for at in columns:
        if any(line.cell(twin) != line.cell(at) for twin in table.twins(at) for line in table.sample):
            raise table.twins_differ(at)
    return columns


def _one_of(table: Table, columns: Sequence[int], what: str) -> int:
    titles = list(map(table.title, columns))
    if len(titles) > 1:
        answers = [Answer(f"It is {quoted(t)}", {"ignore": tuple(o for o in titles if o != t)}) for t in titles]
        raise asking(Question(Ask.DECISION, titles[0], f"Which of {listed(titles)} holds {what}?", answers))
    return columns[0]


def _group_column(table: Table, decisions: Decisions, taken: Sequence[int]) -> int:
    skipped = {*taken, *ignored(table, decisions)}
    free = [at for at in range(len(table.header)) if at not in skipped and table.sampled(at)]
    usual = [at for at in free if headers.attribute_kind(table.header[at])]
    texts = [at for at in free if not all(map(numbers.looks_numeric, table.sampled(at)))]
    found = [table.column(name, "--group") for name in decisions.group] or usual or texts
    if len(found) != 1 or found[0] in taken:
        raise InputError(
            f"A table of availability needs one column of groups, which --group can name. {table.columns_text()} "
            'To cross two attributes, write both in one column, as in "Asian women".'
        )
    return found[0]


def _lines(
    table: Table, columns: _Columns, request: Request, remarks: Remarks
) -> tuple[list[Line], list[Line], Counter[str]]:
    """The groups, the totals, and how many rows are not counted for each reason."""
    everything = [line for line in table.lines() if line.filled]
    lines = [line for line in everything if not _is_note(line, columns)]
    left_out = Counter({"a note": len(everything) - len(lines)})
    for selector in row_filters(table, request.decisions):
        at = selector.column
        if blank := next((e for e in lines if not e.cell(at).strip() and not _is_total(e, columns)), None):
            raise table.error(blank, at, "", "is empty. Fill it in on every row, so that none is left out unseen")
        applied = selector.applied(Counter(line.cell(at) for line in lines), request, remarks, are_people=False)
        kept = [line for line in lines if (line.cell(at) in applied.matched) == (selector.option == "only")]
        left_out[applied.condition] += len(lines) - len(kept)
        lines = kept
    totals = [line for line in lines if _is_total(line, columns)]
    left_out["a total"] = len(totals)
    if len(totals) == len(lines):
        raise InputError(f"{table.name} has no rows of groups to compare.")
    return [line for line in lines if not _is_total(line, columns)], totals, +left_out


def _is_note(line: Line, columns: _Columns) -> bool:
    has_figures = any(numbers.looks_numeric(line.cell(at)) for at in (columns.people, columns.share))
    return not has_figures and reports.is_report_note(line.filled[0])


def _is_total(line: Line, columns: _Columns) -> bool:
    return reports.names_a_sum(line.cell(columns.group).strip() or line.filled[0])


def _with_each_groups_own(table: Table, columns: _Columns, lines: Sequence[Line]) -> _Columns:
    """A plan's worksheet repeats everybody's total on each row, beside a column that adds up to it."""
    title, notation = table.title(columns.people), numbers.Notation(commas=True, points=table.european)
    whole, *others = {notation.parse(line.cell(columns.people)) for line in lines}
    if others or len(lines) < 2 or not whole:
        return columns
    for at in sorted(set(table.where(bool)) - {*columns, *table.of_kind(Header.FIGURE)}):
        is_a_share = re.fullmatch(f"{_SHARES}|{_BESIDE}", words(table.title(at)))
        if not is_a_share and sum(notation.parse(line.cell(at)) or 0 for line in lines) == whole:
            return columns._replace(people=at)
    if "total" in words(title).split():
        raise InputError(
            f"{quoted(title)} is {whole:,} in every row, so it seems to count everybody. Put each group's own number "
            "there, with a row for all the others. If the groups are of one size, take Total out of the header."
        )
    return columns


def _refuse_percentages(table: Table, columns: _Columns, rows: Sequence[Row]) -> None:
    is_said = any(re.search(r"(?i)\bpercent(?:age)?s?\b|(?<![\d ]) ?\(?%", text) for text in table.captions)
    if is_said and abs(sum(row.counts[0] for row in rows) - 100) <= 1:
        raise InputError(
            f"{quoted(table.title(columns.people))} adds up to 100, and the title speaks of percentages. Give the "
            "number of people in each group. If these are people, delete the title."
        )


def _ask_about_other_columns(table: Table, columns: _Columns, lines: Sequence[Line], decisions: Decisions) -> None:
    """A column that is the same in every row cannot tell one table from another."""
    for at in sorted(set(range(len(table.header))) - set(columns) - ignored(table, decisions)):
        title, seen = table.title(at), Counter(tidy(line.cell(at)) for line in lines)
        if len(seen) == 1 or headers.is_kind(title, Header.FIGURE) or re.fullmatch(_BESIDE, words(title)):
            continue
        # One sex's rows are not a table, since their shares are of both.
        parts = [] if headers.attribute_kind(title) in ("sex", "race") else [v for v in seen if v and seen[v] > 1]
        answers = [Answer(f"Compare {quoted(v)} now", {"only": (assignment(title, v),)}) for v in parts[:_MOST_ANSWERS]]
        if len({value_key(line.cell(columns.group)) for line in lines}) == len(lines):
            answers.append(Answer("It does not matter: the rows are one table", {"ignore": (title,)}))
        if answers:
            text = f"{quoted(title)} differs between rows. A workbook compares one job group, period and attribute."
            raise asking(Question(Ask.TABLES, title, text, answers, seen))


def _rows(table: Table, columns: _Columns, lines: Sequence[Line], remarks: Remarks) -> list[Row]:
    rows: dict[str, Row] = {}
    for line, share in zip(lines, read_shares(table, columns.group, columns.share, lines, remarks), strict=True):
        name = tidy(line.cell(columns.group))
        if not name or len(name) > limits.LABEL_LENGTH:
            raise table.error(line, columns.group, name, f'is not a name. Give the group\'s, or "{NOT_RECORDED}"')
        if value_key(name) in rows:
            advice = "has more than one row. Give each group one row, and each job group or period a table of its own"
            raise table.error(line, columns.group, name, advice)
        rows[value_key(name)] = Row((name,), (_count(table, line, columns.people), share))
    return list(rows.values())


def _count(table: Table, line: Line, column: int) -> int:
    try:
        return numbers.for_counts(table.sampled(column), table.european).count(line.cell(column))
    except ValueError as advice:
        raise table.error(line, column, line.cell(column), str(advice)) from None


def _check_totals(table: Table, columns: _Columns, rows: Sequence[Row], totals: Sequence[Line]) -> None:
    """A larger total means that people are missing, which would make every expected number too low."""
    everyone = sum(row.counts[0] for row in rows)
    recorded = sum(row.counts[0] for row in rows if not is_not_recorded(row.labels[0]))
    for line in totals:
        if line.cell(columns.people).strip() and _count(table, line, columns.people) not in (everyone, recorded):
            advice = (
                f"stands as a total, but the groups add up to {everyone:,}. Add a row for anyone who is missing, or "
                "delete a subtotal"
            )
            raise table.error(line, columns.people, line.cell(columns.people), advice)


def _refuse_a_part_of_the_people(table: Table, columns: _Columns, lines: Sequence[Line], rows: Sequence[Row]) -> None:
    """Expected numbers are shares of everybody, so a list of minorities alone would show each as far ahead."""
    names = [name for (name,), _ in rows if not is_not_recorded(name)]
    is_short = sum(row.counts[1] for row in rows) < _NEARLY_EVERYBODY
    lacks_the_rest = all("race" in kinds_named(name) and not re.search(_THE_REST, words(name)) for name in names)
    own_shares = [at for at in table.of_kind(Header.FIGURE) if _heading(_without_percent(table.title(at)))]
    stated = ([numbers.Notation().parse(line.cell(at).rstrip("% ")) or 0 for line in lines] for at in own_shares)
    is_said = any(0 < sum(each) < _NEARLY_EVERYBODY * (100 if sum(each) > 1.5 else 1) for each in stated)
    if is_short and (lacks_the_rest or is_said):
        raise InputError(
            f"{table.name} seems to list only some groups, but each is compared with its share of everybody under "
            f"{quoted(table.title(columns.people))}. Add a row for all the others, with their number and availability."
        )


def _without_percent(title: str) -> str:
    return re.sub(r"\b(?:percent|percentage|pct|share|all)\b", "", words(title))


def _as_groups(name: str, rows: Sequence[Row], request: Request, remarks: Remarks) -> list[Row]:
    sizes = {label: int(counts[0]) for (label,), counts in rows}
    meanings = Labels({name: sizes}, request, remarks, are_people=False).groups(name)
    if excess([row.counts[1] for row in rows]) < 0:  # otherwise the shares would show a subtotal
        sums = {label: (size,) for label, size in sizes.items()}
        remarks.questions += totals_in_disguise(name, sums, request.decisions, is_group=True)
    return rounded(summed(Row((meanings[label],), counts) for (label,), counts in rows))


def _describe(table: Table, columns: _Columns, decisions: Decisions, remarks: Remarks) -> None:
    group, people, share = (quoted(table.title(at)) for at in columns)
    remarks.notes.insert(0, Note(Topic.READ_AS, f"A row for each {group}, with {people} compared with {share}."))
    filtered = [selector.column for selector in row_filters(table, decisions)]
    note_what_was_passed_over(table, [*columns, *filtered], decisions, remarks)
