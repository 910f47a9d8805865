"""Flags that could be chance, the mix of jobs, and the people who are in no rate."""

from sheetaudit.model import tellings
from sheetaudit.model.process import Step
from sheetaudit.model.study import Study
from sheetaudit.sheets.catalog import verdict
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.sheets.catalog.phrases import share_of, yes_if
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.wording import Wording, if_number, if_yes, when

_COUNTED = '{status}="counted"'
_ONE, _REST = share_of("part", "base", "share"), share_of("rest_part", "rest_base", "rest_share")
_BY_CHANCE = "ROUND(N({p_value}),12)>={alpha}"


def chance_flag(study: Study, step: Step) -> Finding:
    people, process = study.counts.process.people, study.counts.process
    verb = "were spared" if process.adverse and step in process.stage_steps else verdict.passed(study)
    is_told = f'AND({{four_fifths}}="Flag",{_BY_CHANCE},{{compared.evidence}}<>"some",{{compared.evidence}}<>"strong"'
    top = "" if study.references else ", the top group"
    words = [
        verdict.opening_at(study, step),
        *(share_of("selected", "applicants", "rate"), f" {{group}} {people} {verb}, against "),
        *(share_of("top_selected", "top_applicants", "top_rate"), f" {{top_group}} {people}{top}. "),
        "The ratio of {impact_ratio:ratio} is a four-fifths flag, but with these numbers it could be chance (p "
        "{p_value:p}).",
    ]
    is_told += ',{is_compared}="yes")' if study.blank else ")"
    return Finding(tellings.CHANCE_FLAGS, is_told, "{expected_shortfall}", words)


def _beside(is_open: str, part: str, base: str, rest_part: str, rest_base: str) -> list[Field]:
    """Two shares, and chi-square with Yates's correction between them."""
    counts = {"part": part, "base": base, "rest_part": rest_part, "rest_base": rest_base}
    both = "MIN(N({base}),N({rest_base}))>0"
    everyone, parts = "({base}+{rest_base})", "({part}+{rest_part})"
    return [
        *(
            Field(name, name.replace("_", " ").capitalize(), each, "count", guard=is_open)
            for name, each in counts.items()
        ),
        Field("share", "Share", "{part}/{base}", "percent", guard=both),
        Field("rest_share", "Rest's share", "{rest_part}/{rest_base}", "percent", guard=both),
        Field(
            "corrected_z",
            "z, corrected",
            f"MAX(0,ABS({{part}}*{{rest_base}}-{{rest_part}}*{{base}})-{everyone}/2)"
            f"*SQRT({everyone}/({{base}}*{{rest_base}}*{parts}*({{base}}+{{rest_base}}-{parts})))",
            "decimal",
            guard="{share}<>{rest_share}",
            otherwise="0",
        ),
        Field("corrected_p", "Its p value", "2*NORMSDIST(-{corrected_z})", "p"),
    ]


def _is_clear(tests: str = "1") -> str:
    return f"ROUND({{corrected_p}}*{tests},12)<{{alpha}}"


_AMONG_THE_GROUPS = _is_clear("IF({groups}>2,{groups},1)")


def mix(study: Study, step: Step) -> Finding:
    process = study.counts.process
    is_open = (
        f'AND({_COUNTED},ISNUMBER({{bench.row:first}}),{{number}}<>{{bench.row:first}},{{compared.evidence}}<>"strong")'
    )
    ready = "ISNUMBER({own_lead})"

    def side(own: str, benchmark: str, is_low: bool) -> str:
        first, second = f"{{{own}}}", f"{{bench.{benchmark}:first}}"
        return f"IF({{own_lead}}>=0,{first if is_low else second},{second if is_low else first})"

    counts = (
        side(*names, is_low) for is_low in (True, False) for names in (("selected", "chosen"), ("applicants", "size"))
    )
    figures = [
        Field(
            "own_lead",
            "Benchmark's rate less this",
            "{bench.chosen:first}/{bench.size:first}-{rate}",
            "percent",
            guard=is_open,
        ),
        Field("who", "Lower", side("group", "name", True), "piece", guard=ready),
        Field("rest", "Higher", side("group", "name", False), "piece", guard=ready),
        *_beside(ready, *counts),
        Field("plain_ratio", "Ratio of the totals", "{share}/{rest_share}", guard="N({rest_share})>0", style="ratio"),
        Field(
            "within",
            "Ratio within jobs",
            'IF({compared.group}={who},{compared.ratio},IF({compared.ratio}>0,1/{compared.ratio},""))',
            "ratio",
            guard="ISNUMBER({compared.ratio})",
        ),
        Field(
            "explained",
            "Explained by the mix",
            f'IF(N({{within}})<{{threshold}},"no",IF({{within}}<{tellings.NEARLY_EQUAL},"partly","yes"))',
            "word",
        ),
    ]
    verb = "were spared" if process.adverse and step in process.stage_steps else verdict.passed(study)
    ending = when(
        "explained",
        {
            "yes": "so that gap comes from the mix of jobs.",
            "partly": "so the mix of jobs explains only part of that gap.",
        },
        "but too few of both are in the same jobs to confirm it.",
    )
    words = [
        verdict.opening_at(study, step),
        *("with all jobs together, ", _ONE, f" {{who}} {process.people} {verb}, against ", _REST),
        f" {{rest}} {process.people}: a ratio of {{plain_ratio:ratio}}. ",
        if_number(
            "within",
            ["Compared within each {strata_name} and then combined, it is {within:ratio}, ", ending],
            "Too few of both are in the same {strata_name} to tell that from the mix of jobs.",
        ),
    ]
    weight = "{base}*{rest_base}*({rest_share}-{share})/({base}+{rest_base})"
    is_told = f'AND({{plain_ratio}}<{{threshold}},{_is_clear()},OR({{explained}}<>"no",{{compared.evidence}}<>"some"))'
    return Finding(tellings.MIX, is_told, weight, words, figures)


def withdrawals(study: Study) -> Finding:
    process = study.counts.process
    left, total = ("+".join(f"{{totals.{prefix}{each}}}" for each in process.withdrawn) for prefix in ("", "total_"))
    is_open = 'AND({problems}=0,{group}<>"")'
    figures = [
        Field("arrived", "People at the start", "SUM({totals.reached0:all})", "count"),
        *_beside(is_open, left, "{totals.reached0}", f"{total}-{{part}}", "{arrived}-{base}"),
        Field("arrived_groups", "Groups at the start", 'COUNTIF({totals.reached0:all},">0")', "count"),
    ]
    words = [
        *(
            "By {attribute_name}: ",
            _ONE,
            f" {{group}} {process.people} withdrew or were still waiting, against ",
            _REST,
        ),
        " of the others. They are not counted as turned away, so the rates can miss what made them leave.",
    ]
    is_told = (
        f"AND(N({{rest_share}})<{{threshold}}*N({{share}}),{_is_clear('IF({arrived_groups}>2,{arrived_groups},1)')})"
    )
    return Finding(tellings.WITHDRAWALS, is_told, "{base}*({share}-{rest_share})", words, figures)


def after_the_offer(study: Study) -> Finding:
    is_open = f'AND({_COUNTED},{{is_compared}}="no")' if study.blank else _COUNTED
    figures = _beside(is_open, "{selected}", "{applicants}", "{total_selected}-{selected}", "{recorded}-{applicants}")
    words = [
        *(
            "After the offer, by {attribute_name}: ",
            _ONE,
            " {group} applicants went on to {step_name}, against ",
            _REST,
        ),
        " of the others. That may be their own choice, so it is not counted as a gap in selection. Ask why.",
    ]
    return Finding(
        tellings.AFTER_THE_OFFER,
        f"AND({{share}}<{{rest_share}},{_AMONG_THE_GROUPS})",
        "{base}*({rest_share}-{share})",
        words,
        figures,
    )


def unrecorded(study: Study) -> Finding:
    figures = [
        *_beside("{problems}=0", "SUM({unrecorded_selected})", "SUM({not_recorded})", "{total_selected}", "{recorded}"),
        Field("in_all", "Everyone", "{everyone}", "count"),
        Field("unrecorded_share", "Share not recorded", "{base}/{in_all}", "percent", guard="ISNUMBER({share})"),
        Field(
            "differs",
            "They fared differently",
            yes_if(f"AND(MIN({{share}},{{rest_share}})<{{threshold}}*MAX({{share}},{{rest_share}}),{_is_clear()})"),
            "word",
            guard="ISNUMBER({share})",
        ),
    ]
    fared: Wording = [
        " They fared differently: ",
        _ONE,
        " had the favorable outcome, against ",
        _REST,
        " of those recorded.",
    ]
    words = [
        *(share_of("base", "in_all", "unrecorded_share"), " have no {attribute_name} recorded, and are in no group."),
        if_yes("differs", fared),
        " Any gap could be larger or smaller than it looks.",
    ]
    is_told = f'AND(ISNUMBER({{share}}),OR({{differs}}="yes",N({{base}})*{tellings.MANY_UNRECORDED}>={{in_all}}))'
    return Finding(tellings.UNRECORDED, is_told, "{base}", words, figures)
