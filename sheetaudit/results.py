"""The result tables and their fields: the public contract of --json and the DataFrames."""

_GROUP = ("attribute", "stage", "group")

TABLES = {
    "impact": (
        *(*_GROUP, "applicants", "selected", "rate", "impact_ratio", "four_fifths", "top_group", "extra_needed"),
        *("pooled_rate", "expected_shortfall", "z", "chi_square", "test", "p_value", "p_adjusted"),
        *("ratio_low", "ratio_high", "ratio_one_more", "ratio_one_fewer", "one_person_flips"),
        *("too_small", "set_aside", "reading"),
    ),
    "summary": (
        *("attribute", "stage", "recorded", "not_recorded", "rate", "top_rate"),
        *("disparate_impact_ratio", "parity_difference", "groups_flagged"),
    ),
    "funnel": ("stage", "reached", "base", "conversion", "yield", "turned_away", "withdrawn"),
    "errors": ("attribute", "group", "tp", "fp", "fn", "tn", "tpr", "fpr", "precision", "tpr_ratio"),
    "error_summary": ("attribute", "equal_opportunity_difference", "equalized_odds_difference"),
    "calibration": ("attribute", "group", "band", "people", "mean_score", "observed_rate"),
    "strata": ("stratum", *_GROUP, "applicants", "selected", "rate", "impact_ratio", "four_fifths"),
    "pooled": (
        *(*_GROUP, "top_group", "strata_used", "ratio", "odds_ratio", "chi_square", "p_value"),
        *("expected_shortfall", "homogeneity_p"),
    ),
}
