"""The Trend sheet's columns. A point is one group in one period, and a trend is one group over all of them."""

from sheetaudit.model.process import Step
from sheetaudit.model.study import Study
from sheetaudit.model.trend import FEWEST_FOR_A_LOG, INCOMPLETE, OVER_TIME, WIDENING_FIRST, is_incomplete
from sheetaudit.sheets.catalog import verdict
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.sheets.catalog.phrases import CHECK_COUNTS, IS_THE_BENCHMARK, UNDEFINED, yes_if
from sheetaudit.workbook.fields import Field, workings
from sheetaudit.workbook.layout import OFF_CHART
from sheetaudit.workbook.wording import Wording, counted, if_number, when

_HAS_BENCHMARK = "ISNUMBER({bench.row:first})"
_NO_FIGURE = f"IF({{problems}}>0,{CHECK_COUNTS},{UNDEFINED})"
_USED, _WEIGHED, _FITTED = "ISNUMBER({time_used})", "ISNUMBER({steady})", "N({periods_weighed})>1"
_SELECTED, _BOTH = "{selected}+{other_selected}", "({applicants}+{other_applicants})"


def _by_size(name: str, label: str, plain: str, sparse: str) -> Field:
    return Field(name, label, f'IF({{is_sparse}}="no",{plain},{sparse})', "ratio", guard=_WEIGHED)


def _variance(side: str, people: str, label: str) -> Field:
    formula = f"MAX(1-{{{side}_rate}},1/{_BOTH})/({{{side}_rate}}*{{{people}}})"
    return Field(f"{side}_variance", label, formula, "ratio", guard=_WEIGHED)


def _of_the_benchmark(name: str, label: str) -> Field:
    formula = f"INDEX({{{name}:all}},({{bench.row:first}}-1)*MAX({{time:all}})+{{time}})"
    return Field(f"other_{name}", label, formula, "count", guard=_HAS_BENCHMARK, width=12)


POINTS = (
    Field(
        "rate",
        "Rate",
        "{selected}/{applicants}",
        "percent",
        guard="AND({problems}=0,N({applicants})>0)",
        otherwise=_NO_FIGURE,
    ),
    _of_the_benchmark("applicants", "Benchmark's people"),
    _of_the_benchmark("selected", "Benchmark's favorable"),
    Field(
        "ratio",
        "Ratio in the period",
        "{rate}/({other_selected}/{other_applicants})",
        "ratio strong",
        "The group's rate divided by the benchmark's, in one period, with all jobs together.",
        guard="AND(ISNUMBER({rate}),N({other_selected})>0)",
        otherwise=_NO_FIGURE,
    ),
    Field("is_few", "Few people", yes_if("{fewest}<{small}"), "word"),
)
POINT_WORKINGS = (
    *workings(
        Field("time", "Time", style="index"),
        Field("fewest", "People on the smaller side", "MIN(N({applicants}),N({other_applicants}))", "count"),
        Field(
            "time_used",
            "Time, if used",
            f'IF(AND({_SELECTED}>0,{_SELECTED}<{{applicants}}+{{other_applicants}}),{{time}},"")',
            "index",
            "A period counts toward the trend if both groups have people in it, and not all had the same outcome.",
            guard="{fewest}>0",
        ),
        Field(
            "smallest",
            "Smallest of the four cells",
            "MIN({selected},{applicants}-{selected},{other_selected},{other_applicants}-{other_selected})",
            "count",
            guard=_USED,
        ),
        Field("above", "Pooled, own part", f"{{selected}}*{{other_applicants}}/{_BOTH}", "decimal", guard=_USED),
        Field("below", "Pooled, benchmark's", f"{{other_selected}}*{{applicants}}/{_BOTH}", "decimal", guard=_USED),
        Field(
            "steady",
            "Ratio with no change",
            "SUM({own.above:table})/SUM({own.below:table})",
            "ratio",
            "Mantel-Haenszel's ratio over the periods.",
            guard=f"AND({_USED},SUM({{own.above:table}})*SUM({{own.below:table}})>0)",
        ),
        Field(
            "is_sparse",
            "Small counts",
            yes_if(f"MIN({{own.smallest:table}})<{FEWEST_FOR_A_LOG}"),
            "word",
            "The log of a small count is biased, and zero has none. The trend then uses the rates expected with no "
            "change, and the log's tangent there.",
            guard=_WEIGHED,
        ),
        _by_size("own_rate", "Rate used", "{rate}", "{steady}*{other_rate}"),
        _by_size(
            "other_rate",
            "Benchmark's rate used",
            "{other_selected}/{other_applicants}",
            f"({_SELECTED})/({{steady}}*{{applicants}}+{{other_applicants}})",
        ),
        _by_size(
            "log_ratio",
            "Log ratio",
            "LN({ratio})",
            "LN({steady})+({rate}-{steady}*{other_selected}/{other_applicants})/{own_rate}",
        ).but(otherwise="0"),
        _variance("own", "applicants", "Variance, own part"),
        _variance("other", "other_applicants", "Variance, benchmark's"),
        Field(
            "inverse_variance",
            "Weight of the period",
            "1/({own_variance}+{other_variance})",
            "amount",
            "One over the variance of the log ratio, so that a period with more people counts for more.",
            guard=_WEIGHED,
            otherwise="0",
        ),
    ),
    Field(
        "plotted",
        "Chart: marker",
        "{ratio}",
        "ratio gray",
        "An undefined ratio is put below the chart's axis, so that it is not drawn as zero.",
        guard="ISNUMBER({ratio})",
        otherwise=str(OFF_CHART),
    ),
    Field(
        "path",
        "Chart: line",
        "{plotted}",
        "ratio gray",
        guard="MIN({own.plotted:table})>=0",
        otherwise=str(OFF_CHART),
    ),
    Field("line", "Threshold", "{threshold}", "ratio gray"),
)

_WEIGHTS, _TIMES, _LOGS = (f"{{points.{name}:table}}" for name in ("inverse_variance", "time", "log_ratio"))
_IS_OTHER = f"AND({_HAS_BENCHMARK},{{number}}<>{{bench.row:first}})"


def _fitted(name: str, label: str, formula: str, style: str = "ratio", meaning: str = "") -> Field:
    return Field(name, label, formula, style, meaning, guard=_FITTED)


def _on_the_line(end: str) -> Field:
    return _fitted(f"{end}_log", f"Fitted log, {end}", f"{{mean_log}}+{{slope}}*({{{end}_time}}-{{mean_time}})")


TRENDS = (
    Field(
        "other",
        "Compared with",
        "{bench.name:first}",
        guard=_IS_OTHER,
        otherwise=f'IF({_HAS_BENCHMARK},"{IS_THE_BENCHMARK}",{_NO_FIGURE})',
    ),
    Field("periods_used", "Periods used", "COUNT({points.time_used:table})", "count", guard=_IS_OTHER),
    _fitted("start_ratio", "Ratio, first period used", "INDEX({points.ratio:table},{start_time})"),
    _fitted("end_ratio", "Ratio, last period used", "INDEX({points.ratio:table},{end_time})"),
    _fitted("p_value", "p value of the trend", "2*NORMSDIST(-ABS({z}))", "p", "The chance of such a slope by luck."),
    _fitted(
        "p_overall",
        "Overall p of the trend",
        "MIN(1,{p_value}*{trends_tested})",
        "p",
        "The p value times the number of trends tested.",
    ),
    Field(
        "change",
        "The gap",
        'IF({evidence}="none","no clear change",IF({growth}<0,"narrowing","widening"))',
        "word strong",
        "Where p is below alpha: narrowing if the trend line ends nearer to a ratio of 1 than it starts.",
        guard=_FITTED,
        otherwise='IF(ISNUMBER({periods_used}),"too few","")',
        width=15,
    ),
    _fitted(
        "evidence",
        "Evidence",
        'IF(ROUND({p_overall},12)<{alpha},"strong",IF(ROUND({p_value},12)<{alpha},"some","none"))',
        "word",
    ),
)
TREND_WORKINGS = workings(
    Field("periods_weighed", "Periods weighed", "COUNT({points.steady:table})", "count", guard=_IS_OTHER),
    _fitted("mean_time", "Mean time", f"SUMPRODUCT({_WEIGHTS},{_TIMES})/SUM({_WEIGHTS})"),
    _fitted("mean_log", "Mean log ratio", f"SUMPRODUCT({_WEIGHTS},{_LOGS})/SUM({_WEIGHTS})"),
    _fitted("spread", "Spread of times", f"SUMPRODUCT({_WEIGHTS},({_TIMES}-{{mean_time}})^2)", "amount"),
    _fitted(
        "slope",
        "Slope",
        f"SUMPRODUCT({_WEIGHTS},{_TIMES}-{{mean_time}},{_LOGS})/{{spread}}",
        meaning="The change in the log ratio from one period to the next, by weighted least squares.",
    ),
    _fitted("z", "z", "{slope}*SQRT({spread})", "decimal"),
    _fitted("start_time", "First time used", "MIN({points.time_used:table})", "index"),
    _fitted("end_time", "Last time used", "MAX({points.time_used:table})", "index"),
    _fitted("start_period", "First period used", "INDEX({points.period:table},{start_time})", "word"),
    _fitted("end_period", "Last period used", "INDEX({points.period:table},{end_time})", "word"),
    map(_on_the_line, ("start", "end")),
    _fitted("growth", "Growth of the gap", "ROUND(ABS({end_log})-ABS({start_log}),9)"),
)

OF_A_TABLE = workings(
    Field("tested", "Trends tested", "COUNT({trends.p_value:all})", "count"),
    Field("strong", "With strong evidence", 'COUNTIF({trends.evidence:all},"strong")', "count"),
    Field("some", "With some evidence", 'COUNTIF({trends.evidence:all},"some")', "count"),
)
OF_THE_STUDY = workings(
    (item.but(name=f"trends_{item.name}", formula=f"SUM({{over_time.{item.name}:all}})") for item in OF_A_TABLE),
    Field("first_period", "First period", style="word"),
    Field("last_period", "Last period", style="word"),
)


def _cautions(study: Study) -> Wording:
    jobs = " All jobs are together here." if study.counts.has_jobs else ""
    return [jobs, f" {INCOMPLETE}." if is_incomplete(study) else ""]


def _ratio_in(end: str) -> Wording:
    return [if_number(f"{end}_ratio", f"{{{end}_ratio:ratio}}", "undefined"), f" in {{{end}_period}}"]


def clear_change(study: Study, step: Step) -> Finding:
    words = [
        verdict.opening_at(study, step),
        "the gap between {group} and {other} is {change} (p {p_value:p}). ",
        ["The ratio of their rates was ", _ratio_in("start"), " and ", _ratio_in("end"), "."],
        when("trends_strong", {1: ""}, " Trend shows {trends_strong:whole} clear changes."),
        _cautions(study),
    ]
    weight = f'1+MIN(ABS({{z}}),{WIDENING_FIRST})+IF({{change}}="widening",{WIDENING_FIRST},0)'
    return Finding(OVER_TIME, '{evidence}="strong"', weight, words)


def no_clear_change(study: Study) -> Finding:
    """It weighs nothing, so it is told only where no other is."""
    doubtful = [": {trends_some:whole} of ", counted("trends_tested", "trend", "trends"), " moved, which could be"]
    calm = when("trends_some", {0: ". That does not show that they stayed the same."}, [doubtful, " chance."])
    words = [
        "From {first_period} to {last_period}, ",
        when(
            "trends_tested",
            {0: "there are too few people to tell whether any gap changed."},
            ["the gaps neither clearly narrowed nor clearly widened", calm],
        ),
        _cautions(study),
    ]
    return Finding(OVER_TIME, "{problems}=0", "0", words)
