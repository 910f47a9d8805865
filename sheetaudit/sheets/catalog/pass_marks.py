"""The formulas and words of the pass marks."""

import re
from collections.abc import Iterable

from sheetaudit.model.counts import NOT_RECORDED
from sheetaudit.model.limits import FEW_PEOPLE
from sheetaudit.model.pass_marks import NO_SPREAD
from sheetaudit.model.study import Study
from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, IS_THE_BENCHMARK, UNDEFINED, share_of, yes_if
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import OFF_CHART
from sheetaudit.workbook.wording import Wording, counted, if_any, when

SOUND = "{problems}=0"
_NO_FIGURE = f"IF({SOUND},{UNDEFINED},{CHECK_COUNTS})"
_NEARLY_NORMAL = 100_000  # degrees of freedom
GROUP = Field("group", "Group", "{totals.group}", width=36)
MARK = Field("mark", "Pass mark", style="word", width=12)
STEP = Field("step", "Its place", style="index")


def _figure(name: str, label: str, formula: str, style: str, meaning: str, guard: str = SOUND) -> Field:
    return Field(name, label, formula, style, meaning, guard, _NO_FIGURE, width=12)


def every_mark(present: bool) -> list[Field]:
    change = _figure(
        "change",
        "More or fewer pass",
        "{all_passed}-INDEX({all_passed:all},{present_step})",
        "count",
        "How many more people pass than at the present mark. A minus sign means fewer.",
    )
    return [
        _figure(
            "all_passed",
            "People who pass",
            "SUMPRODUCT(--({block.label1:all}={mark}),{block.passed:all})",
            "count",
            "Everyone who passes at this mark, with a group recorded or not.",
        ),
        _figure(
            "overall_rate",
            "Overall pass rate",
            "{all_passed}/{all_scored}",
            "percent",
            "Those who pass, out of everyone scored.",
            f"AND({SOUND},{{all_scored}}>0)",
        ),
        *([change] if present else []),
        _figure(
            "lowest",
            "Lowest impact ratio",
            "MIN({lowests.first..last})",
            "ratio",
            "The lowest pass rate over the highest, or over the reference group's, among groups that are not small.",
            "COUNT({lowests.first..last})>0",
        ),
        _figure(
            "clears",
            "Clears the line",
            yes_if("ROUND({lowest},12)>={threshold}"),
            "word",
            "Whether that ratio reaches the threshold.",
            "ISNUMBER({lowest})",
        ),
    ]


SCORED = Field("scored", "Scored", "SUMPRODUCT(--({totals.group:all}={group}),{totals.scored:all})", "count")
PASSING = (
    _figure("passed", "Passed", "{block.passed}", "count", ""),
    _figure(
        "rate",
        "Pass rate",
        "{passed}/{scored}",
        "percent",
        "Those of the group who pass at this mark, out of those scored.",
        f"AND({SOUND},{{scored}}>0)",
    ),
    _figure(
        "ratio",
        "Ratio to the benchmark",
        "{rate}/{benchmark_rate}",
        "ratio",
        "The group's pass rate over the benchmark's, at the same mark.",
        "AND(ISNUMBER({rate}),N({benchmark_rate})>0)",
    ),
)
LINE = Field("line", "Threshold", "{threshold}", "ratio")
BENCHMARK_RATE = Field(
    "benchmark_rate", "Benchmark's rate", "INDEX({rate:all},({benchmark_row}-1)*{tried}+{step})", "percent"
)
CHARTED = (
    Field("point", "Point in the chart", "{ratio}", "ratio", guard="ISNUMBER({ratio})", otherwise=str(OFF_CHART)),
    Field("path", "Line in the chart", "IF(OR({point}>=0,{step}=1),{point},{path:previous})", "ratio"),
)


def for_rows(size: int, fields: Iterable[Field]) -> list[Field]:
    """Gnumeric's INDEX refuses a range of one cell."""
    return [item.but(formula=_first(item.formula), guard=_first(item.guard)) if size == 1 else item for item in fields]


def _first(formula: str) -> str:
    return re.sub(r"INDEX\((\{[\w.]+):all\},(?:[^()]|\([^()]*\))*\)", r"\1:first}", formula)


def at_the_pick(item: Field) -> Field:
    formula = f"INDEX({{long.{item.name}:all}},({{totals.number}}-1)*{{tried}}+{{picked_step}})"
    return item.but(formula=formula, guard="{picked_step}>0", otherwise='""', meaning="")


def two_sided(t: str, freedom: str) -> str:
    """TDIST loses digits with many degrees of freedom or a tiny t, which is where the normal limit has them all."""
    normal = f"2*NORMSDIST(-SQRT(({freedom}-0.5)*{t}^2/({freedom}+{t}^2/2)))"
    return f"IF({freedom}>{_NEARLY_NORMAL}*MIN(1,{t}^0.7),{normal},TDIST({t},{freedom},2))"


def _of_the_benchmark(name: str) -> str:
    return f"INDEX({{{name}:all}},{{benchmark_row}})"


_NO_MEAN = f'IF({SOUND},IF({{people}}<{FEW_PEOPLE},"too few","left out"),{CHECK_COUNTS})'
_NO_GAP = f'IF({{totals.number}}={{benchmark_row}},"{IS_THE_BENCHMARK}",{_NO_FIGURE})'
_HAS_MEAN, _HAS_GAP = "ISNUMBER({distance})", "N({pooled})>0"
MEAN_SCORES = (
    Field(
        "mean",
        "Mean score",
        "{origin}+{distance}",
        "ratio",
        f"The group's average score. None is given for fewer than {FEW_PEOPLE}, or where its sums are withheld.",
        _HAS_MEAN,
        _NO_MEAN,
    ),
    Field(
        "sd",
        "Standard deviation",
        "SQRT({spread}/({people}-1))",
        "ratio",
        "How widely the group's scores are spread.",
        _HAS_MEAN,
        _NO_MEAN,
    ),
    Field(
        "d",
        "Gap in mean scores (d)",
        f"({_of_the_benchmark('distance')}-{{distance}})/{{pooled}}",
        "decimal",
        "The benchmark's mean less the group's, over their pooled standard deviation.",
        _HAS_GAP,
        _NO_GAP,
    ),
    Field(
        "p_value",
        "p value, by the t test",
        two_sided("{t}", "{freedom}"),
        "p",
        "Student's t test, two-sided, for this pair alone.",
        _HAS_GAP,
        _NO_GAP,
    ),
)
_SPREAD = "{sums.squares}-{sums.total}*{distance}"
MEAN_WORKINGS = workings(
    Field(
        "distance",
        "Mean distance",
        "{sums.total}/{people}",
        "ratio",
        guard=f"AND({SOUND},{{people}}>={FEW_PEOPLE},{{sums.summed}}={{people}})",
    ),
    Field(
        "spread",
        "Squares about the mean",
        f"IF(({_SPREAD})*10^{NO_SPREAD}>{{sums.squares}},{_SPREAD},0)",
        "ratio",
        guard=_HAS_MEAN,
    ),
    Field(
        "freedom",
        "Degrees of freedom",
        f"{{people}}+{_of_the_benchmark('people')}-2",
        "count",
        guard=f"AND({_HAS_MEAN},ISNUMBER({_of_the_benchmark('distance')}),{{totals.number}}<>{{benchmark_row}})",
    ),
    Field(
        "pooled",
        "Pooled deviation",
        f"SQRT(({{spread}}+{_of_the_benchmark('spread')})/{{freedom}})",
        "ratio",
        guard="ISNUMBER({freedom})",
    ),
    Field("t", "t", f"ABS({{d}})/SQRT(1/{{people}}+1/{_of_the_benchmark('people')})", "decimal", guard=_HAS_GAP),
)


def _elsewhere(measure: str) -> str:
    named = f"SUMPRODUCT(--({{totals.group:all}}={{block.label0}}),{{totals.{measure}:all}})"
    return f'IF({{block.label0}}="{NOT_RECORDED}",{{totals.unknown_{measure}}},{named})'


def _problem(*faults: tuple[str, str]) -> tuple[Field, ...]:
    formula = '""'
    for condition, message in reversed(faults):
        formula = f'IF({condition},"{message}",{formula})'
    return workings(
        Field("row_check", "Problem in this row", formula, "piece"),
        Field("failing_row", "Its row", "ROW({block.label0})", "index", guard='{row_check}<>""'),
    )


def checks_of_marks(present: bool) -> tuple[Field, ...]:
    most = f"IF({{block.label0}}={{block.label0:previous}},SUM({{block.passed:previous}}),{_elsewhere('scored')})"
    in_all = (
        "SUMPRODUCT(--({block.label1:all}={block.label1}),{block.passed:all})"
        "<>SUMPRODUCT(--({first.label1:all}={block.label1}),{first.passed:all})"
    )
    at_cutoff = f"AND({{block.label1}}={{present_label}},SUM({{block.passed}})<>{_elsewhere('cutoff')})"
    return _problem(
        (f"SUM({{block.passed}})>{most}", "More pass than were scored, or than pass an easier mark."),
        *([(at_cutoff, "This differs from those who pass the cutoff. Change the blocks together.")] if present else []),
        (
            f"IF({{block.label0}}={{block.label0:first}},{in_all},1=0)",
            "In all, another number pass at this mark than by the first attribute. Change the blocks together.",
        ),
    )


CHECKS_OF_SUMS = _problem(
    (
        f"OR(SUM({{block.people}})<>{_elsewhere('scored')},SUM({{block.people:all}})<>{{all_scored}})",
        "Scored differs from the other counts. Change the blocks together.",
    ),
    (
        f"OR(SUM({{block.summed}})*SUM({{block.squares}})*(1+1/10^{NO_SPREAD})<SUM({{block.total}})^2,"
        "SUM({block.squares})<0)",
        "No scores have these sums: the sum of squares is too small.",
    ),
)
_LINE = "the {threshold:setting} line"
_EVERY_GROUP = "every group of {small:whole} or more"


def _outcome(which: str) -> Wording:
    words: dict[str | int, Wording] = {
        "yes": f"That clears {_LINE} for {_EVERY_GROUP}.",
        "no": f"That leaves a group under {_LINE}.",
    }
    passing = share_of(f"{which}_all_passed", "all_scored", f"{which}_overall_rate")
    unjudged = "Too few are scored or pass to compare groups of {small:whole} or more."
    return [f"t a pass mark of {{{which}_mark}}, ", passing, " pass. ", when(f"{which}_clears", words, unjudged)]


def if_scored(words: Wording) -> Wording:
    return when("problems", {0: when("all_scored", {0: "Nobody is scored."}, words)})


PICKED = if_scored(
    if_any("picked_mark", ["A", _outcome("picked")], "That is not one of the marks. Pick from the list.")
)


def which_mark(study: Study) -> Wording:
    counts = study.counts
    aside = ["all jobs together"] * counts.has_jobs + ["intersections aside"] * (counts.attributes != counts.singles)
    opening = f"{' and '.join(aside).capitalize()}: a" if aside else "A"
    words = _near_the_present() if counts.process.cutoff else _of_them_all()
    return if_scored([opening, words, " Any mark must fit the job, and be the same for all."])


def _near_the_present() -> Wording:
    easier = "{easier_mark} ({easier_change:whole} more would pass, {easier_overall_rate:percent} in all)"
    harder = "{harder_mark} ({harder_change:whole} fewer would pass, {harder_overall_rate:percent} in all)"
    one = f" The nearest mark tried that clears it for {_EVERY_GROUP} is "
    both = f" The nearest marks tried that clear it for {_EVERY_GROUP} are {easier} and {harder}."
    none = f" No mark tried clears it for {_EVERY_GROUP}."
    nearest = if_any(
        "easier_mark", if_any("harder_mark", both, f"{one}{easier}."), if_any("harder_mark", f"{one}{harder}.", none)
    )
    return [_outcome("present"), when("present_clears", {"no": nearest})]


def _of_them_all() -> Wording:
    hardest = [
        ", the hardest being {easier_mark}, at which ",
        share_of("easier_all_passed", "all_scored", "easier_overall_rate"),
    ]
    clearing = [
        when("clearing", {0: "none clears"}, counted("clearing", "clears", "clear")),
        f" {_LINE} for {_EVERY_GROUP}",
        if_any("easier_mark", [hardest, " pass"]),
    ]
    unjudged = "none can be judged, for want of two groups of {small:whole} or more"
    return ["mong the pass marks tried ({tried:whole}), ", when("judged", {0: unjudged}, clearing), "."]
