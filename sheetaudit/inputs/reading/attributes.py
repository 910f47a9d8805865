"""Which columns hold the groups."""

from collections.abc import Collection, Sequence

from sheetaudit.errors import InputError, listed, quoted
from sheetaudit.inputs.files.table import Table
from sheetaudit.inputs.reading.label_guards import attributes_named
from sheetaudit.inputs.reading.options import named_column
from sheetaudit.inputs.reading.profile import Profile
from sheetaudit.inputs.reading.request import ignored
from sheetaudit.inputs.reading.selectors import splits
from sheetaudit.inputs.vocabulary import groups, headers
from sheetaudit.inputs.vocabulary.headers import Header
from sheetaudit.inputs.vocabulary.numbers import looks_numeric
from sheetaudit.inputs.vocabulary.statuses import Verdict, verdict
from sheetaudit.model.decisions import Decisions
from sheetaudit.model.frozen import frozen
from sheetaudit.model.questions import Answer, Ask, Question, asking
from sheetaudit.model.text import fold, words

AGE = "Age"
_MOST_OFFERED, _FEW_GROUPS = 4, 12


@frozen
class Attributes:
    columns: list[int]
    names: list[str]
    hispanic: int | None = None
    race: int = 0  # the position of the race among `columns`, where there is a Hispanic question
    births: int | None = None  # the column of dates that gives the age

    @property
    def used(self) -> list[int]:
        return self.columns + ([] if self.hispanic is None else [self.hispanic])


def kind_of(title: str, labels: Collection[str]) -> str | None:
    """Either sex or race, by the header or else by the labels."""
    kind = headers.attribute_kind(title)
    return kind if kind in ("sex", "race") else groups.kind_of_labels(labels)


def is_sex_or_race(title: str) -> bool:
    return headers.attribute_kind(title) in ("sex", "race")


def pair_of(text: str, names: Sequence[str]) -> tuple[str, str]:
    known = set(map(fold, names))
    cuts = list(splits(text, ","))
    pair = next((cut for cut in cuts if set(map(fold, cut)) <= known), cuts[0] if len(cuts) == 1 else None)
    if pair is None or fold(pair[0]) == fold(pair[1]):
        raise InputError(f"--intersect is {quoted(text)}, but must name two columns, as in Sex,Race.")
    return pair


def banded_columns(table: Table, decisions: Decisions) -> list[int]:
    return [table.column(item.rpartition("=")[0] or item, "--bands") for item in decisions.bands]


def named_columns(table: Table, decisions: Decisions) -> list[int]:
    """Those that --group, --bands and --intersect name. Ages may be called by either name."""
    births = _births(table, decisions)

    def column(name: str, option: str) -> int:
        return births if births is not None and fold(name) == fold(AGE) else table.column(name, option)

    columns = [column(name, "--group") for name in decisions.group] or banded_columns(table, decisions)
    pairs = (pair_of(pair, [*table.header, AGE]) for pair in decisions.intersect)
    return list(dict.fromkeys([*columns, *(column(name, "--intersect") for pair in pairs for name in pair)]))


def choose(profile: Profile, decisions: Decisions, taken: Collection[int], is_counts: bool) -> Attributes:
    table = profile.table
    hispanic, births = named_column(table, decisions, "hispanic"), _births(table, decisions)
    settled = {*taken, *ignored(table, decisions), *([] if hispanic is None else [hispanic])}
    columns = named_columns(table, decisions)
    if not decisions.group:
        recognized = _recognized(profile, settled, is_counts)
        if births is not None:
            recognized = [at for at in recognized if words(table.header[at]) != words(AGE)]
        columns = list(dict.fromkeys([*recognized, *columns]))
        if not is_counts:
            _ask_about_ticks(profile, columns, settled)
        _ask_about_other_columns(profile, columns, settled)
    if clash := [column for column in columns if column in taken]:
        raise InputError(f"{quoted(table.title(clash[0]))} cannot hold the groups and serve another option too.")
    races = _races(profile, columns, hispanic)
    if races and not decisions.hispanic:
        _ask_about_hispanic(profile, {*settled, *(columns if decisions.group else [])}, races)
    names = [AGE if at == births else table.header[at] or "Group" for at in columns]
    return Attributes(columns, names, hispanic, columns.index(races[0]) if races else 0, births)


def _races(profile: Profile, columns: Sequence[int], hispanic: int | None) -> list[int]:
    title = profile.table.title
    races = [at for at in columns if at != hispanic and kind_of(title(at), profile.values(at)) == "race"]
    if hispanic is not None and not races:
        raise InputError("--hispanic needs a race column among the groups. Name it with --group.")
    return races


def _births(table: Table, decisions: Decisions) -> int | None:
    banded = banded_columns(table, decisions)
    births = [at for at in banded if headers.is_kind(table.header[at], Header.BIRTH)]
    if decisions.as_of:
        return (births or banded)[0]
    if dated := [at for at in births if not all(map(looks_numeric, table.sampled(at)))]:
        raise InputError(f"To take ages from {quoted(table.title(dated[0]))}, add the day, as in --as-of 2026-03-31.")
    return None


def _recognized(profile: Profile, settled: Collection[int], is_counts: bool) -> list[int]:
    table = profile.table
    kinds = {at: headers.attribute_kind(table.header[at]) for at in table.where(headers.attribute_kind)}
    kinds = {at: kind for at, kind in kinds.items() if at not in settled}
    # An attribute that nobody gave does not stop the others.
    kinds = {at: kinds[at] for at in kinds if not all(map(groups.is_not_recorded, profile.values(at)))} or kinds
    if not is_counts:
        # A raw age needs --bands, and beside Sex or Race a "Category" is more likely the job's.
        kinds = {at: kind for at, kind in kinds.items() if not is_raw_age(table, at)}
        if {"sex", "race"} & set(kinds.values()):
            kinds = {at: kind for at, kind in kinds.items() if kind != "group"}
    elif not kinds:
        return _names_of_counts(profile, settled)
    _ask_which_sex(profile, kinds)
    firsts = [next((at for at, other in kinds.items() if other == kind), None) for kind in ("sex", "race")]
    return sorted(kinds, key=lambda at: (len(kinds) > 2 and at not in firsts, at))


def _names_of_counts(profile: Profile, settled: Collection[int]) -> list[int]:
    """With no usual header, a table's one column of names. Of several, the one with sexes or races."""
    table = profile.table
    free = [at for at in range(len(table.header)) if at not in settled and table.sampled(at)]
    free = [at for at in free if not headers.is_kind(table.header[at], Header.SOMEONE_ELSE)]
    named = [at for at in free if not all(map(looks_numeric, table.sampled(at)))] or free
    known = [at for at in named if any(map(groups.kinds_named, table.sampled(at)))]
    others = [at for at in named if not headers.is_kind(table.header[at], Header.STRATUM, Header.PERIOD)]
    return (known or others or named)[:1]


def is_raw_age(table: Table, column: int) -> bool:
    sampled = table.sampled(column)
    return words(table.header[column]) == "age" and sum(map(looks_numeric, sampled)) > len(sampled) / 2


def _ask_which_sex(profile: Profile, kinds: dict[int, str | None]) -> None:
    sexes, title = [at for at, kind in kinds.items() if kind == "sex"], profile.table.title
    if len(sexes) > 1:
        answers = [
            Answer(f"Compare {title(at)}", {"group": tuple(title(o) for o in kinds if o == at or o not in sexes)})
            for at in sexes
        ]
        text = f"Each of {listed(map(title, sexes))} could hold the sex."
        raise asking(Question(Ask.GROUPS, title(sexes[0]), text, answers, profile.values(sexes[0])))


def _ask_about_other_columns(profile: Profile, chosen: Sequence[int], settled: Collection[int]) -> None:
    """Sexes or races under an unfamiliar header could be the applicant's or somebody else's."""
    table = profile.table
    has = {kind_of(table.title(at), profile.values(at)) for at in chosen}
    free = [at for at in table.where(bool) if at not in chosen and at not in settled]
    found = [at for at in free if groups.kind_of_labels(profile.values(at)) not in (None, *has)]
    own = [at for at in found if not headers.is_kind(table.header[at], Header.SOMEONE_ELSE)]
    if not chosen and not own:
        raise asking(_no_groups(profile, free, found))
    if own:
        titles = tuple(map(table.title, own))
        answers = [Answer("Compare these groups", {"group": (*map(table.title, chosen), *titles)})]
        if len(own) > 1:
            answers += [Answer(f"Compare only {t}", {"group": (*map(table.title, chosen), t)}) for t in titles]
        if chosen:
            answers.append(Answer("They are not the applicant's, or do not matter", {"ignore": titles}))
        text = f"{listed(titles)} seems to hold a sex or race, but the header does not say whose."
        raise asking(Question(Ask.GROUPS, titles[0], text, answers, profile.values(own[0])))


def _ask_about_ticks(profile: Profile, chosen: Sequence[int], settled: Collection[int]) -> None:
    """A column headed Female or Minority holds an attribute that would go unaudited."""
    table = profile.table
    has = {headers.attribute_kind(table.header[at]) for at in chosen}
    named = [at for at in table.where(_names_one_group) if at not in settled and at not in chosen]
    found = [at for at in named if has.isdisjoint(attributes_named(table.header[at])) and _holds_ticks(profile, at)]
    if not chosen or all(headers.is_kind(table.header[at], Header.HISPANIC) for at in found):
        return
    titles = tuple(map(table.title, found))
    text = f"{listed(titles)} marks people of one group, which would not be compared."
    answers = [Answer("They do not matter here", {"ignore": titles})]
    if all(Verdict.NO in map(verdict, profile.values(at)) for at in found):
        answers.insert(0, Answer("Compare yes with no", {"group": (*map(table.title, chosen), *titles)}))
    else:
        text += " To compare them, make one column that names each person's group."
    raise asking(Question(Ask.GROUPS, titles[0], text, answers, profile.values(found[0])))


def _names_one_group(title: str) -> bool:
    is_other = headers.is_kind(title, Header.SOMEONE_ELSE) or headers.attribute_kind(title)
    said = [word for word in words(title).split() if not (groups.is_usual_word(word) or attributes_named(word))]
    return len(attributes_named(title)) == 1 and set(said) <= {"age", "flag"} and not is_other


def _holds_ticks(profile: Profile, column: int) -> bool:
    verdicts = set(map(verdict, profile.values(column)))
    return Verdict.YES in verdicts and len(verdicts) > 1 and verdicts <= {Verdict.YES, Verdict.NO, Verdict.BLANK}


def _no_groups(profile: Profile, free: Sequence[int], of_others: Sequence[int]) -> Question:
    table = profile.table
    answers = [
        Answer(f"Compare those under 40 by {table.title(at)} with the rest", {"bands": (f"{table.title(at)}=40",)})
        for at in free
        if is_raw_age(table, at)
    ]
    plain = [at for at in free if not headers.familiarity(table.header[at]) and not is_raw_age(table, at)]
    few = [at for at in plain if 1 < len(profile.filled(at)) <= _FEW_GROUPS]
    answers += [Answer(f"Compare by {table.title(at)}", {"group": (table.title(at),)}) for at in few[:_MOST_OFFERED]]
    text = "No column of groups, such as Sex or Race, was recognized. Name it with --group."
    if of_others:
        text += f" {quoted(table.title(of_others[0]))} seems to be about someone other than the applicant."
    for at in table.of_kind(Header.BIRTH)[:1]:
        text += f" For ages, add --bands {quoted(table.title(at) + '=40')} and --as-of with the day."
    return Question(Ask.GROUPS, "", f"{text} For groups in another file, add --join. {table.columns_text()}", answers)


def _asks_about_hispanic(profile: Profile, column: int) -> bool:
    title = profile.table.header[column]
    if headers.attribute_kind(title) != "race":
        return headers.is_kind(title, Header.HISPANIC) and not headers.is_kind(title, Header.SOMEONE_ELSE)
    answers = {groups.says_hispanic(value) for value in profile.values(column) if not groups.is_not_recorded(value)}
    return True in answers and None not in answers


def _ask_about_hispanic(profile: Profile, settled: Collection[int], races: Sequence[int]) -> None:
    for column in profile.table.where(bool):
        if column not in settled and [column] != races and _asks_about_hispanic(profile, column):
            title = profile.table.title(column)
            answers = [
                Answer(f"Count a yes as {groups.HISPANIC}, as the EEO-1 form does", {"hispanic": title}),
                Answer("Leave the race as it is", {"hispanic": "none"}),
            ]
            text = f"{quoted(title)} asks about Hispanic ethnicity apart from race, which changes the groups."
            raise asking(Question(Ask.HISPANIC, title, text, answers, profile.values(column)))
