"""Tables in which a row is a person or an event. DuckDB counts raw values, and Python interprets each distinct one."""

from dataclasses import replace
from functools import cached_property

from sheetaudit.errors import InputError
from sheetaudit.inputs.files.database import Database
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.people import decision
from sheetaudit.inputs.people.applications import Applications
from sheetaudit.inputs.people.coding import Coding
from sheetaudit.inputs.people.guards import ids, reading, scores, sizes, weights
from sheetaudit.inputs.people.guards.remarks import refuse_figures_among_scores
from sheetaudit.inputs.people.joined import JoinedTable
from sheetaudit.inputs.people.plan import Plan, survey, with_named_columns
from sheetaudit.inputs.people.roles import roles_of
from sheetaudit.inputs.people.scan import Scan
from sheetaudit.inputs.people.stages import is_a_stage
from sheetaudit.inputs.people.tally import tally
from sheetaudit.inputs.reading import attributes
from sheetaudit.inputs.reading.exploring import Reading
from sheetaudit.inputs.reading.options import check_combination
from sheetaudit.inputs.reading.request import Remarks, Request
from sheetaudit.model.decisions import Decisions


class People:
    """Reads one table under any number of requests, going through the file again only if it must."""

    def __init__(self, database: Database, table: Table, joined: Table | None, decisions: Decisions):
        if not table.sample:
            raise InputError(f"{table.name} has a header but no rows.")
        self._table = table if joined is None else JoinedTable(table, joined, decisions)
        self._database = database
        self._scan: Scan | None = None

    def read(self, request: Request) -> Reading:
        try:
            return self._read(request)
        except Database.SHORTAGES as error:
            cause = str(error).splitlines()[0]
            raise InputError(
                f"{self._table.name} could not be counted. Is there enough memory and temporary disk space? ({cause})"
            ) from None

    @cached_property
    def _survey(self) -> Plan:
        return survey(self._table)

    def _scanned(self, request: Request) -> Scan:
        plan = with_named_columns(self._survey, self._table, request.decisions, numbered=request.trace is not None)
        if self._scan is None or not self._scan.plan.covers(plan):
            self._scan = None  # its table is about to be replaced
            self._scan = Scan(self._database, self._table, plan)
            if plan.fills:
                self._scan.copy_values(*plan.fills, list(filter(is_a_stage, self._scan.seen(plan.fills[0]))))
        return self._scan

    def _read(self, given: Request) -> Reading:
        table, remarks = self._table, Remarks()
        check_combination(table, given.decisions)
        named = roles_of(table, given.decisions)
        sizes.refuse_from_first_rows(table, named, given.decisions)
        scan = self._scanned(given)
        groups = attributes.choose(scan, given.decisions, named.taken, is_counts=False)
        weights.ask_about_counts(scan, given.decisions, {*named.used, *groups.used})
        inferred = decision.recognize(scan, given.decisions, {*named.taken, *groups.used})
        request = replace(given, decisions=given.decisions.updated(inferred))
        roles, scan = roles_of(table, request.decisions), self._scanned(request)
        remarks.recognized = {"group": list(map(table.title, groups.columns)), **inferred}
        coding = Coding(scan, roles, groups, request, remarks)
        refuse_figures_among_scores(coding)
        ids.ask_about_repeats(coding, given.decisions)
        applications = Applications(coding)
        remarks.questions += reading.questions(applications, is_inferred=bool(inferred))
        if roles.score is not None:
            remarks.questions += scores.questions(coding, roles.score)
        if remarks.questions:
            return Reading(remarks.recognized, remarks.questions)
        return Reading(remarks.recognized, tallies=tally(applications, given))
