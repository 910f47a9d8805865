"""One attribute at one step: rates, ratios, flags and tests."""

import math
from fractions import Fraction

from sheetaudit.evaluator.distributions import fisher_two_sided, normal_margin, normal_two_sided
from sheetaudit.evaluator.tallies import Record, Tally, quotient
from sheetaudit.model.decisions import Decisions

PAIRWISE = (
    *("extra_needed", "pooled_rate", "expected_shortfall", "z", "chi_square", "test", "p_value", "p_adjusted"),
    *("ratio_low", "ratio_high", "ratio_one_more", "ratio_one_fewer", "one_person_flips"),
)


def ratios(table: list[Tally], decisions: Decisions, reference: str | None) -> tuple[list[Record], Tally | None]:
    """Each group's rate, ratio and flag, and the group that they are measured against."""
    aside = _set_aside(table, decisions)
    if reference is None:
        candidates = [row for row in table if row.applicants and row.group not in aside]
    else:
        candidates = [row for row in table if row.applicants and row.group == reference]
    top = max(candidates, key=lambda row: (row.rate, row.applicants), default=None)
    records = []
    for row in table:
        rate = quotient(row.selected, row.applicants)
        ratio = quotient(rate, top.rate if top else None)
        flag = None if ratio is None else "Flag" if ratio < decisions.threshold else "OK"
        records.append(
            row._asdict() | {"rate": rate, "impact_ratio": ratio, "four_fifths": flag, "set_aside": row.group in aside}
        )
    return records, top


def impact(table: list[Tally], decisions: Decisions, reference: str | None) -> list[Record]:
    records, top = ratios(table, decisions, reference)
    groups = sum(row.applicants > 0 for row in table)
    comparisons = math.comb(groups, 2) if reference is None else groups - 1
    for row, record in zip(table, records, strict=True):
        record["top_group"] = top.group if top else None
        record["too_small"] = row.applicants < decisions.small
        record |= dict.fromkeys(PAIRWISE)
        if top and row is not top and record["impact_ratio"] is not None:
            record |= _size_of_gap(row, top, decisions.threshold) | _test(row, top, decisions.alpha)
            record["p_adjusted"] = min(1.0, record["p_value"] * comparisons)
    return records


def summary(table: list[Record], unknown: Tally) -> Record:
    recorded = sum(record["applicants"] for record in table)
    rates = [record["rate"] for record in table if record["applicants"] and not record["set_aside"]]
    return {
        "recorded": recorded,
        "not_recorded": unknown.applicants,
        "rate": quotient(sum(record["selected"] for record in table), recorded),
        "top_rate": next((record["rate"] for record in table if record["group"] == record["top_group"]), None),
        "disparate_impact_ratio": quotient(min(rates), max(rates)) if len(rates) > 1 else None,
        "parity_difference": max(rates) - min(rates) if len(rates) > 1 else None,
        "groups_flagged": sum(record["four_fifths"] == "Flag" for record in table),
    }


def _set_aside(table: list[Tally], decisions: Decisions) -> set[str]:
    recorded = sum(row.applicants for row in table)
    aside = {
        group
        for group, size, _ in table
        if (size < decisions.small and (size < 5 or size * 50 < recorded)) or size < decisions.min_share * recorded
    }
    return aside if sum(row.applicants > 0 and row.group not in aside for row in table) >= 2 else set()


def _size_of_gap(row: Tally, top: Tally, threshold: Fraction) -> Record:
    _, n, s = row
    _, m, t = top

    def flagged(own: int, other: int) -> bool:
        return own * m < threshold * other * n

    neighbors = [(s + 1, t), (s - 1, t), (s, t + 1), (s, t - 1)]
    possible = [(own, other) for own, other in neighbors if 0 <= own <= n and 0 <= other <= m]
    return {
        "extra_needed": max(0, math.ceil(threshold * t * n / m) - s),
        "pooled_rate": Fraction(s + t, n + m),
        "expected_shortfall": Fraction(t * n - s * m, n + m),
        "ratio_one_more": Fraction(min(s + 1, n) * m, n * t),
        "ratio_one_fewer": Fraction(max(s - 1, 0) * m, n * t),
        "one_person_flips": any(flagged(*pair) != flagged(s, t) for pair in possible),
    }


def _test(row: Tally, top: Tally, alpha: Fraction) -> Record:
    _, n, s = row
    _, m, t = top
    everyone, chosen, passed_over = n + m, s + t, n + m - s - t
    chi_square = quotient(everyone * (t * n - s * m) ** 2, n * m * chosen * passed_over)
    z = None if chi_square is None else math.copysign(math.sqrt(chi_square), t * n - s * m)
    record: Record = {"z": z, "chi_square": chi_square}
    if z is None or min(n, m) * min(chosen, passed_over) < 10 * everyone:
        return record | {"test": "exact", "p_value": float(fisher_two_sided(s, n, t, m))}
    if s:
        spread = math.exp(normal_margin(alpha) * math.sqrt(Fraction(n - s, s * n) + Fraction(m - t, t * m)))
        record |= {"ratio_low": row.rate / top.rate / spread, "ratio_high": row.rate / top.rate * spread}
    return record | {"test": "z", "p_value": normal_two_sided(z)}
