"""Where a figure is in the evaluator's results. The sheets name the same places."""

from sheetaudit.model.process import TO_OFFER, Step

Key = tuple[str, str, str]  # the table, the attribute and the step, with "" where a part does not apply
WHOLE_STUDY: Key = ("study", "", "")
FINDINGS: Key = ("findings", "", "")
GAPS: Key = ("gaps", "", "")
# The lists of comparisons that each table has.
BENCHMARK, REST, TOP, JOBS = "against_benchmark", "against_the_rest", "against_top", "in_jobs"


def table_key(attribute: str, step: Step) -> Key:
    """The rates up to the offer serve the comparisons alone, and are not one of the impact tables."""
    return "to_offer" if step.key == TO_OFFER else "impact", attribute, step.key
