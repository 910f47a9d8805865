"""Numbers inside sentences. FIXED does not depend on the locale; ROUND first makes all engines round alike."""

UNDEFINED = '"undefined"'
CHECK_COUNTS = '"check counts"'


def whole(number: str) -> str:
    return f"FIXED({number},0)"


def decimal(number: str, places: int) -> str:
    return f"FIXED(ROUND({number},{places}),{places})"


def percent(share: str) -> str:
    return f'{decimal(f"100*{share}", 1)}&"%"'


def setting(share: str) -> str:
    return f'ROUND(100*N({share}),4)&"%"'


def out_of(part: str, base: str) -> str:
    return f'{whole(part)}&" of "&{whole(base)}'


def counted(number: str, one: str, many: str) -> str:
    return f'{whole(number)}&IF({number}=1," {one}"," {many}")'


def p_value(p: str) -> str:
    return f'IF({p}<0.0001,"p < 0.0001","p = "&{decimal(p, 4)})'


def yes_if(condition: str) -> str:
    return f'IF({condition},"yes","no")'
