"""What the Local Law 144 sheets and their evaluator both need to know."""

from sheetaudit.model.process import END_TO_END, Process, Step

# The tables in the evaluator's results: by attribute and step, by attribute and page, and by page.
CATEGORIES, CATEGORY_NOTES, PAGE = "ll144_categories", "ll144_notes", "ll144_page"

# The usual spellings of the EEO-1 categories, in lower case: of sex, and then of race/ethnicity.
EEO1_SPELLINGS = (
    ("female", "females", "woman", "women", "f", "male", "males", "man", "men", "m"),
    (
        *("hispanic or latino", "hispanic/latino", "hispanic", "latino", "latina", "latinx"),
        *("white", "caucasian", "white/caucasian", "white or caucasian"),
        *("black or african american", "black or african-american", "black/african american"),
        *("african american", "african-american", "black"),
        *("native hawaiian or other pacific islander", "native hawaiian or pacific islander"),
        *("native hawaiian/other pacific islander", "native hawaiian/pacific islander", "pacific islander"),
        "asian",
        *("american indian or alaska native", "american indian or alaskan native", "american indian/alaska native"),
        *("american indian/alaskan native", "native american or alaska native", "native american or alaskan native"),
        *("american indian", "native american"),
        *("two or more races", "two or more", "2 or more races", "multiracial"),
    ),
)
EEO1_SUFFIX = " (not hispanic or latino)"


def pages(process: Process) -> list[list[Step]]:
    """A tool acts at one step, so a funnel gets a page for each, and the employer publishes the right one."""
    steps = [step for step in process.steps if step.key != END_TO_END]
    return [[step] for step in steps] if process.funnel else [steps]
