"""Ages and acuities as people write them."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from eyedesk.errors import InputError
from eyedesk.tabular.cells import parse_number

Scale = Literal["decimal", "logmar"]

BEST_ACUITY = 2.0
HOW_TO_WRITE = "write it like 6/12, 20/40, 6/60 PH 6/12, logMAR 0.3, 55 letters, CF, HM, PL, NPL or unable"

_NUMBER = r"\d++(?:[.,]\d++)?+"
_YEARS_IN = {
    **dict.fromkeys(("y", "yr", "yrs", "year", "years", "año", "años", "ano", "anos"), 1.0),
    **dict.fromkeys(("mo", "mos", "month", "months", "mes", "meses"), 1 / 12),
    **dict.fromkeys(("w", "wk", "wks", "week", "weeks", "semana", "semanas"), 7 / 365.25),
    **dict.fromkeys(("d", "day", "days", "día", "días", "dia", "dias"), 1 / 365.25),
}
_NEWBORN = {
    "newborn",
    "new born",
    "new-born",
    "recién nacido",
    "recién nacida",
    "recien nacido",
    "recien nacida",
}
_COUNTS = {"a": 1, "un": 1, "una": 1} | {
    word: count
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "uno dos tres cuatro cinco seis siete ocho nueve diez once doce",
    )
    for count, word in enumerate(words.split(), 1)
}
_AGE_PART = re.compile(rf"({_NUMBER}|\b(?:{'|'.join(_COUNTS)})\b)[\s-]*+({'|'.join(_YEARS_IN)})(?![^\W\d])")
_AGE = re.compile(rf"{_AGE_PART.pattern}(?:,?\s*+(?:and |y )?{_AGE_PART.pattern})*(?:[ -]old)?")
_LONGEST_AGE = 60
_SHORTHAND_AGE = re.compile(r"(\d{1,2})/(7|52|12)")
_SHORTHAND_UNITS = {"7": "days", "52": "weeks", "12": "months"}

_LONGEST_ACUITY = 200
_BELOW_THE_CHART = {"fingers": 0.01, "hand": 0.005, "light": 0.002, "no_light": 0.0}
_DISTANCE = (
    rf"(?: ?(?:@|at|a|-)? ?\(?(?:(?:\d/\d|{_NUMBER}|\.\d) ?"
    r"""(?:met(?:re|er|ro)s?|mts?|cms?|m|feet|foot|ft|pies?|inch(?:es)?|in|['"])"""
    r"|face|near|close)| ?(?:@|at) ?\d)?"
)
_PROJECTION = r"(?: (?:with|without|no|con|sin)(?: good| poor| accurate)? (?:projection|proyeccion))?"
# The parts of a written acuity, in lower case and without accents. The first that fits is taken.
_WORDS = {
    "fingers": rf"(?:cf|fc|count(?:s|ing)? fingers?|fingers? count(?:ing)?|cd|(?:cuenta|conteo de) ?dedos)"
    rf"{_DISTANCE}",
    "hand": rf"(?:hm|hand ?(?:movement|motion)s?|mm|movimientos? de (?:la )?manos?){_DISTANCE}",
    "no_light": r"npl|nlp|nopl|spl|(?:no|nil|sin) (?:pl|lp|light perception|perception of light"
    r"|percepcion (?:de (?:la )?luz|luminosa)|percibe luz)",
    "light": r"(?:pl|lp|light perception|perception of light|percepcion (?:de (?:la )?luz|luminosa)"
    rf"|percibe luz){_PROJECTION}(?: ?\+)?(?! ?-)",  # "PL-" may mean that there is none
    "unmeasured": r"(?:unable|not able|cannot|can't|could not)"
    r"(?: to)? (?:test|assess|measure|check|obtain|perform|co-?operate|open(?: (?:the )?eye)?)|unable|uta"
    r"|not (?:tested|done|measured|assessed|recorded|checked|possible|known|taken)|untest(?:ed|able)|nt|n/?a"
    r"|unknown|unobtainable|refused|declined|unco-?operative|fix(?:es|ing)? (?:and|&) follow(?:s|ing)?|f&f"
    r"|no (?:colabora|coopera|valorable|evaluable|se pudo|(?:medid|realizad|evaluad|valorad|tomad)[ao])",
    "why_unmeasured": r"due to|because of|too|in pain|pain(?:ful)?|swollen(?: shut)?|swelling|photophobi[ac]"
    r"|young|child|baby|dementia|confused|drowsy|distressed|unwell|irrigating|language(?: barrier)?|dolor",
    "pinhole_no_better": r"niph|phni|ni?wph|nmae",
    "no_better": r"ni|nm|(?:no|nil) (?:improvement|change|better|mejora|mejoria)|not improved",
    "pinhole": r"ph(?:va)?|p\.h|pin[ -]?hole|(?:agujero )?estenopeic[oa]|est|ae|cae",
    "unaided": r"s/?c|s\.c|ua|u/a|ucva|udva|avsc|unaided|uncorrected|sin (?:correccion|gafas|lentes)"
    r"|(?:without|no|w/o) (?:glasses|gls?|specs|spectacles|correction|lenses)",
    "aided": r"c/?c|c\.c|bcva|cdva|avcc|csc|aided|(?:best[ -])?corrected|correction|glasses|gls?|specs"
    r"|spectacles|cls?|contacts|(?:contact )?lens(?:es)?|correccion|gafas|lentes|lentillas",
    "right": r"right|od|o\.d|re|rva|rt|r|derecho",
    "left": r"left|os|o\.s|le|lva|lt|l|oi|o\.i|izquierdo",
    "both": r"both|ou|o\.u|beo?|binocular|ao|ambos",
    "logmar": r"log ?mar",
    "decimal": r"decimal",
    "letters": r"letters?|ltrs?|letras?",
    "etdrs": r"etdrs",
    "filler": r"va|av|snellen|eyes?|ojos?|with|w/|c|con|su|own|wearing|on|through|only|score|patient"
    r"|improv(?:es|ing|ed)(?: to)?|mejora(?: a)?|to",
}
_PARTS = {name: rf"(?:{pattern})(?![a-z])" for name, pattern in _WORDS.items()} | {
    # Letters missed or gained on the line, as in 6/9-2 or 6/12 part, are dropped.
    "fraction": rf"(?P<distance>{_NUMBER}) ?/ ?(?P<line>{_NUMBER})"
    r"(?: ?\(?(?:-(?!>)|\+)(?: ?\d(?![\d/]|[.,]\d))?){0,3}"
    r"(?: ?\(?(?:partial|parcial|part|pt|p)(?![a-z]|\.h))?",
    "number": rf"[+-]?(?:{_NUMBER}|[.,]\d++)",
    # A dash before a bare number may be its sign, so it is not passed over.
    "gap": r"->|[ ,;:.()\[\]=\N{RIGHTWARDS ARROW}]|-(?! ?[\d.,])|-(?= \d++/)",
}
_PART = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PARTS.items()))
_VALUES = {*_BELOW_THE_CHART, "fraction", "number", "unmeasured"}
# The order of the parts: v is a value, p the word for a pinhole, and n "no better".
_SIGNS = dict.fromkeys(_VALUES, "v") | {"pinhole": "p", "no_better": "n", "pinhole_no_better": "pn"}
_PINHOLE_LAST = ("pv", "vp", "vpv", "vvp", "vvpv", "vvvp")
_NO_PINHOLE_VALUE = re.compile(r"v{1,2}|v{0,2}(?:pn|np|n)")
_CHART_DISTANCES = (0.5, 1, 2, 3, 4, 5, 6, 10, 20)  # in metres or feet
_DATE = re.compile(r"\d++[-/.]\d++[-/.]\d++(?:[ t]\d++:[\d:]++)?|\d++-[a-z]{3}|[a-z]{3}-\d++")
_PLAIN = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{RIGHT SINGLE QUOTATION MARK}": "'", "½": "1/2"}
)


@dataclass(frozen=True)
class Acuity:
    """What one written acuity says. The numbers are decimal acuities, and None where none was measured."""

    value: float | None = None
    pinhole: float | None = None
    side: str | None = None  # right, left or both


def parse_age(text: str) -> float:
    """Read an age in years from `42`, `0,5`, `8/12`, `10-day-old`, `1 year 3 months` or `newborn`."""
    plain = text.strip().casefold()
    if plain in _NEWBORN:
        return 0.0
    if shorthand := _SHORTHAND_AGE.fullmatch(plain):
        return int(shorthand[1]) * _YEARS_IN[_SHORTHAND_UNITS[shorthand[2]]]
    if len(plain) <= _LONGEST_AGE and _AGE.fullmatch(plain):
        parts = _AGE_PART.findall(plain)
        sizes = [_YEARS_IN[unit] for _, unit in parts]
        if all(larger > smaller for larger, smaller in pairwise(sizes)):
            counts = (_COUNTS.get(count) or parse_number(count) for count, _ in parts)
            return sum(count * size for count, size in zip(counts, sizes, strict=True))
    return parse_number(text)


def parse_acuity(text: str, scale: Scale | None = None) -> float:
    """Read one decimal acuity, for a caller that has no use for a side, a pinhole or "unable".

    A plain number is returned as it is, for the caller to check, unless the `scale` is logMAR.
    """
    if scale != "logmar" and (number := plain_acuity(text)) is not None:
        return number
    if (value := read_acuity(text, scale).value) is None:
        raise InputError(f"'{text.strip()[:40]}' gives no acuity measured without a pinhole")
    return value


def plain_acuity(text: str) -> float | None:
    """The number, if the text is nothing but a number."""
    if len(text) > _LONGEST_ACUITY:
        return None
    try:
        return parse_number(text.replace(",", "."))  # no acuity is in the thousands, so 1,063 is not in doubt
    except InputError:
        return None


def read_acuity(text: str, scale: Scale | None = None) -> Acuity:
    """Read an acuity as clinics write it, such as `RE 6/60 sc PH 6/12`, `CF 1m` or `unable`.

    A number that names no scale is read on `scale`. Whatever could be read in two ways is refused.
    """
    parts = _parts(text)
    kinds = [str(part.lastgroup) for part in parts]
    sides = {"right", "left", "both"}.intersection(kinds)
    if len(sides) > 1:
        raise InputError("this names more than one eye; give one eye's acuity")
    if "why_unmeasured" in kinds and "unmeasured" not in kinds:
        raise _unreadable(text)
    unit = _unit(kinds)
    values = [_value(part, unit, scale) for part in parts if part.lastgroup in _VALUES]

    order = "".join(_SIGNS.get(kind, "") for kind in kinds)
    if order not in _PINHOLE_LAST and not _NO_PINHOLE_VALUE.fullmatch(order):
        raise _unreadable(text)
    pinhole = values.pop() if order in _PINHOLE_LAST else None
    value = _with_glasses(values, kinds)
    if "n" in order:
        pinhole = value
    if value is not None and pinhole is not None and pinhole < value:
        # In "6/12 PH, 6/60" the pinhole may as well be the first.
        raise InputError("the pinhole value is the worse one; write it last, or NIPH if it did not help")
    return Acuity(value, pinhole, next(iter(sides), None))


def _unreadable(text: str) -> InputError:
    return InputError(f"'{text.strip()[:40]}' is not an acuity; {HOW_TO_WRITE}")


def _parts(text: str) -> list[re.Match[str]]:
    if len(text) > _LONGEST_ACUITY:
        raise _unreadable(text)
    letters = unicodedata.normalize("NFD", text.casefold().translate(_PLAIN))
    plain = " ".join("".join(c for c in letters if not unicodedata.combining(c)).split())
    parts, position = [], 0
    while part := _PART.match(plain, position):
        parts.append(part)
        position = part.end()
    is_read = position == len(plain)
    if _DATE.fullmatch(plain) and not (is_read and parts[0].lastgroup == "fraction"):  # as 6/9-2 is
        raise InputError(f"'{plain}' is a date; a spreadsheet may have made it from an acuity such as 6/12")
    if not is_read:
        raise _unreadable(text)
    return parts


def _unit(kinds: list[str]) -> str | None:
    """The scale that the text itself names. An ETDRS chart is scored in letters unless it says otherwise."""
    units = {"logmar", "decimal", "letters"}.intersection(kinds)
    if len(units) > 1:
        raise InputError("this names more than one scale; give the acuity on one")
    return next(iter(units), "letters" if "etdrs" in kinds else None)


def _value(part: re.Match[str], unit: str | None, scale: Scale | None) -> float | None:
    if part.lastgroup == "unmeasured":
        return None
    if part.lastgroup in _BELOW_THE_CHART:
        return _BELOW_THE_CHART[part.lastgroup]
    if part.lastgroup == "fraction":
        distance, line = (float(part[name].replace(",", ".")) for name in ("distance", "line"))
        if not line:
            raise _unreadable(part.string)
        if distance > line and distance not in _CHART_DISTANCES:
            raise InputError(f"'{part[0]}' is a date, or is upside down; write an acuity like 6/12")
        return distance / line
    number, signed = float(part[0].replace(",", ".")), part[0][0] in "+-"
    unit = unit or ("logmar" if signed else scale)  # only logMAR is written with a sign
    if unit is None and number <= BEST_ACUITY:
        raise InputError(f"is {part[0]} decimal or logMAR? Choose the scale")
    if unit == "letters" and part[0].isdigit() and number <= 100:
        # 85 letters are logMAR 0, and each is worth 0.02: Beck et al., Am J Ophthalmol 2003;135:194.
        return 10 ** ((number - 85) / 50)
    if unit == "logmar" and -0.3 <= number <= 3:
        return 10**-number
    if unit == "decimal" and 0 <= number <= BEST_ACUITY:
        return number
    raise _unreadable(part.string)


def _with_glasses(values: list[float | None], kinds: list[str]) -> float | None:
    """The only value or, of an unaided and an aided one, the aided: triage asks what glasses cannot mend."""
    if len(values) < 2:
        return values[0] if values else None
    labels = [kind for kind in kinds if kind in ("aided", "unaided")]
    if sorted(labels) != ["aided", "unaided"]:
        raise InputError("this gives two acuities; mark the second PH, or mark them unaided and aided")
    aided = values[labels.index("aided")]
    return values[labels.index("unaided")] if aided is None else aided
