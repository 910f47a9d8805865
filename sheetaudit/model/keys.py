"""Where a figure is in the evaluator's results. The sheets name the same places."""

Key = tuple[str, str, str]  # the table, the attribute and the step, with "" where a part does not apply
WHOLE_STUDY: Key = ("study", "", "")
FINDINGS: Key = ("findings", "", "")
