"""The verdict and the gaps, in words."""

from sheetaudit.model.process import Step
from sheetaudit.model.study import Study, Topic
from sheetaudit.model.tellings import ALL_OTHERS, STRONG_GAPS, WEAKER_GAPS
from sheetaudit.sheets.catalog.findings import Finding
from sheetaudit.sheets.catalog.phrases import share_of, yes_if
from sheetaudit.workbook.fields import Field
from sheetaudit.workbook.wording import Wording, counted, if_any, if_number, if_yes, when

ALARM = "There is strong evidence"
TALLIES = (
    Field("flags", "Flags", "SUM({counted.flags:all})", "count"),
    Field("compared", "Comparisons tested", "COUNT({all.p_value:all})", "count"),
    Field("strong_gaps", "Strong gaps", 'COUNTIF({gaps.evidence:all},"strong")', "count"),
    Field("weaker", "Comparisons with some evidence", 'COUNTIF({all.evidence:all},"some")', "count"),
    Field("by_chance", "Those expected by chance", "N({alpha})*{compared}", "amount"),
)


def who(study: Study, name: str) -> Wording:
    return when(name, {ALL_OTHERS: "all other groups together"}, f"{{{name}}} {study.counts.process.people}")


def _where(study: Study, prefix: str) -> Wording:
    """Such as: at Screened, in Operatives"""
    step = when(
        f"{prefix}step_code",
        {0: f", {{{prefix}step_name}}", -1: f", by score ({{{prefix}step_name}})", -2: ", at the cutoff"},
        f", in reaching {{{prefix}step_name}}",
    )
    job = if_any(f"{prefix}stratum", f" in {{job_name}} {{{prefix}stratum}}")
    process = study.counts.process
    return [job if study.counts.has_jobs else "", step if len(process.steps) > 1 or process.scored else ""]


def _if_loss(study: Study, code: str, loss: Wording, otherwise: Wording) -> Wording:
    return when(code, {1: loss}, otherwise) if study.counts.process.adverse else otherwise


def in_words(study: Study) -> Wording:
    loss = study.counts.process.adverse_action
    first, other, where = who(study, "first_group"), who(study, "first_other"), _where(study, "first_")
    times = if_number("first_loss_ratio", "{first_loss_ratio:tenths} times as often as ", "more often than ")
    strong = [
        f"{ALARM} of ",
        when("strong_gaps", {1: "a gap: "}, "{strong_gaps:whole} gaps. The clearest: "),
        _if_loss(
            study,
            "first_step_code",
            [first, f" {loss.verb if loss else ''} ", times, other, where],
            [first, " fared worse than ", other, where, ", at {first_ratio:ratio} times their rate"],
        ),
        ".",
    ]
    calm = [
        "No gap has strong evidence. Of ",
        counted("compared", "comparison", "comparisons"),
        when("weaker", {0: ", none shows even", 1: ", 1 shows"}, ", {weaker:whole} show"),
        " some evidence (by chance alone, about {by_chance:tenths} of them would)",
        if_number(
            "doubt_ratio_low",
            [_doubt(study), who(study, "doubt_group"), " against ", who(study, "doubt_other"), _where(study, "doubt_")],
        ),
        ". This covers who was selected; the error rates have their own sheet." if study.counts.process.judged else ".",
    ]
    nothing = "There is nothing to test: that takes two groups in the same job with different outcomes."
    if not study.counts.has_jobs:
        nothing = "There is nothing to compare yet: that takes two groups, and someone with the favorable outcome."
    together = " All jobs were taken together, which can hide or invent a gap."
    return when(
        "problems",
        {
            0: when(
                "compared",
                {0: nothing},
                [when("strong_gaps", {0: calm}, strong), together if _has_unused_jobs(study) else ""],
            )
        },
        "There is no verdict until the problem in the counts is fixed.",
    )


def _doubt(study: Study) -> str:
    kept = ", in the share who were kept," if study.counts.process.adverse else ""
    return f"; still, there are too few people to rule out a ratio as low as {{doubt_ratio_low:hundredths}}{kept} for "


def _has_unused_jobs(study: Study) -> bool:
    return any(topic is Topic.TOGETHER for topic, _ in study.source.notes)


def _has_many_groups(study: Study) -> bool:
    return any(len(attribute.groups) + study.decisions.spare > 2 for attribute in study.counts.attributes)


def flags_in_words(study: Study) -> Wording:
    where = (
        "the sheets for each attribute"
        if len(study.counts.process.steps) > 1 or len(study.counts.attributes) > 1
        else "the table of rates"
    )
    totals = ", with all jobs together" if study.counts.has_jobs else ""
    kept = " It compares those who were spared, and so can miss a gap in who was not."
    flags = [
        f"The four-fifths check, against the group with the top rate{totals}, gives ",
        when(
            "flags",
            {0: "no flag."},
            [
                counted("flags", "flag", "flags"),
                f", listed in {where}.",
                when("strong_gaps", {0: " Small groups often raise one by chance."}),
            ],
        ),
        " A finding may compare a group with the largest one instead." if _has_many_groups(study) else "",
        kept if study.counts.process.adverse else "",
    ]
    return when("problems", {0: when("compared", {0: ""}, flags)})


def opening(study: Study, attribute: str, job: Wording = "", before_the_step: Wording = "") -> Wording:
    """Such as: Operatives, Screened, by Race"""
    if len(study.counts.process.steps) > 1:
        return [job, before_the_step, f"{{step_name}}, by {{{attribute}}}: "]
    return [job, f"{'by' if job else 'By'} {{{attribute}}}: "]


def opening_at(study: Study, step: Step) -> Wording:
    process = study.counts.process
    return opening(study, "attribute_name", "", "Reaching " if process.funnel and step in process.stage_steps else "")


def passed(study: Study) -> str:
    process = study.counts.process
    return "were selected" if len(process.steps) == 1 and not (process.funnel or process.scored) else "passed"


def _size(study: Study) -> Wording:
    """Who, where and how large."""
    loss, has_jobs = study.counts.process.adverse_action, study.counts.has_jobs
    line = if_yes("is_under_the_line", "below", "not below")
    has_levels = any(len(block.others) == 2 for block in study.counts.blocks)
    within = "within each {strata_name} and then combined, " if has_jobs else ""
    alike = within if has_levels or not has_jobs else if_any("stratum", "", within)
    together = if_number("plain_ratio", "{plain_ratio:ratio} with all jobs together; ")
    plain = if_any("stratum", "", together) if has_jobs else ""
    favorable = [
        *(f" {passed(study)} less often than ", who(study, "other"), ". "),
        *(
            share_of("selected", "applicants", "rate"),
            " against ",
            share_of("other_selected", "other_applicants", "other_rate"),
        ),
        *(": ", plain, alike, "a ratio of {ratio:ratio}, ", line, " the {threshold:setting} line"),
        ", and about {shortfall:whole} fewer people than at equal rates.",
    ]
    verb = loss.verb if loss else ""
    unfavorable = [
        *(f" {verb} more often than ", who(study, "other"), ". "),
        *(
            share_of("lost", "applicants", "lost_rate"),
            f" {verb}, against ",
            share_of("other_lost", "other_applicants", "other_lost_rate"),
        ),
        *(": ", alike, if_number("loss_ratio", "{loss_ratio:tenths} times as often, and ")),
        *(
            "about {shortfall:whole} more people than at equal rates. The ratio of those spared is {ratio:ratio}, ",
            line,
        ),
        " the {threshold:setting} line.",
    ]
    job = if_any("stratum", "{job_name} {stratum}, ", "Jobs combined, ") if has_jobs else ""
    # Those who fell short of Interview were turned away at the stage before it.
    reaching = when("step_code", dict.fromkeys((0, -1, -2), ""), "reaching " if has_jobs else "Reaching ")
    start = opening(study, "attribute", job, reaching if study.counts.process.funnel else "")
    return [start, who(study, "group"), _if_loss(study, "step_code", unfavorable, favorable)]


def gaps_in_words(study: Study) -> list[Finding]:
    figures = [
        ("rate", "{selected}/{applicants}", "percent"),
        ("other_rate", "{other_selected}/{other_applicants}", "percent"),
        ("plain_ratio", 'IF({other_rate}>0,{rate}/{other_rate},"")', "ratio"),
        ("lost", "{applicants}-{selected}", "count"),
        ("other_lost", "{other_applicants}-{other_selected}", "count"),
        ("lost_rate", "1-{rate}", "percent"),
        ("other_lost_rate", "1-{other_rate}", "percent"),
        ("is_under_the_line", yes_if("{ratio}<{threshold}"), "word"),
    ]
    fields = [
        Field(name, name.replace("_", " ").capitalize(), formula, style, guard="ISNUMBER({weight})")
        for name, formula, style in figures
    ]
    pairs = when("all_pairs", {1: ""}, ", even allowing for all {all_pairs:whole} pairs of groups")
    strong = [_size(study), " Chance is a poor explanation (p {p_value:p})", pairs, "."]
    weaker = [
        _size(study),
        " Unconfirmed: unusual by itself (p {p_value:p}), but not among {all_pairs:whole} pairs of groups.",
    ]
    return [
        Finding(STRONG_GAPS, '{evidence}="strong"', "0", strong, fields),
        Finding(WEAKER_GAPS, '{evidence}="some"', "0", weaker, fields),
    ]
