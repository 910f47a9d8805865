"""Fisher's exact test in plain arithmetic, because HYPGEOM.DIST is wrong in LibreOffice for large groups."""

from sheetaudit.workbook.fields import Field, workings

# With a smallest expected count under 10, the chance of more than 40 is under 1e-12.
LAST = 40
_USED = '{test}="exact"'
_ALL = f"{{weight0..weight{LAST}}}"
_MARGIN = Field("", "", style="count", guard=_USED, otherwise="0")

ABOUT = (
    "One row per comparison, filled in where the smallest expected count is under 10. Each weight is how likely it is "
    "that k people in the smaller group have the rarer outcome. The p value is the share of all the weight that lies "
    "on tables no likelier than the one observed."
)

COLUMNS = workings(
    Field("comparison", "Comparison", '{attribute_name}&", "&{step_name}&": "&{group}', guard='{group}<>""', width=46),
    Field(
        "exact_p",
        "Exact p value",
        f"SUMPRODUCT(--({_ALL}<={{observed_weight}}*1.0000001),{_ALL})/SUM({_ALL})",
        "p",
        "The weights no larger than the observed one, as a share of all the weights.",
        guard=_USED,
        otherwise='IF({test}="z","z test used","")',
    ),
    _MARGIN.but(name="smaller", label="Smaller group", formula="MIN({applicants},{top_applicants})"),
    _MARGIN.but(name="rarer", label="Rarer outcome", formula="{rarer_outcome}"),
    _MARGIN.but(name="rest", label="Everyone, less both", formula="{applicants}+{top_applicants}-{smaller}-{rarer}"),
    _MARGIN.but(
        name="smaller_selected",
        label="Selected in the smaller group",
        formula="IF({smaller}={applicants},{selected},{top_selected})",
    ),
    _MARGIN.but(
        name="observed",
        label="Observed k",
        formula="IF({rarer}={selected}+{top_selected},{smaller_selected},{smaller}-{smaller_selected})",
        meaning="How many in the smaller group had the rarer outcome.",
    ),
    Field(
        "observed_weight", "Its weight", f"INDEX({_ALL},1,{{observed}}+1)", "weight", guard=f"{{observed}}<={LAST}"
    ).but(otherwise="0"),
    Field("weight0", "k = 0", "1", "weight", guard=_USED, otherwise="0", width=8),
)
WEIGHTS = workings(
    (
        Field(
            f"weight{k}",
            f"k = {k}",
            f"{{weight{k - 1}}}*({{smaller}}-{k - 1})*({{rarer}}-{k - 1})/({k}*({{rest}}+{k}))",
            "weight",
            "Each weight follows from the one before it." if k == 2 else "",
            width=8,
        )
        for k in range(1, LAST + 1)
    ),
)
