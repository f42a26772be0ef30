"""The headings that clinics give their own columns, such as `Post-op SE` and `IOL power (D)`."""

_PRE, _POST = "(pre(op(erative)?)?|before)", "(post(op(erative)?)?|after|achieved|actual|final)"
_EQUIVALENT = "(manifest|subjective)?(se|seq|mrse|sphericalequivalent|ref|rx|refraction)(se)?"
_LENS = "(iol|lens|implant)"


def _timed(when: str, what: str) -> str:
    return f"{when}{what}|{what}{when}"


# Each must match a whole heading, less its case, punctuation and unit. None could mean two things: a bare
# `ID` may be an eye's, a bare `Refraction` may be before or after, and a bare acuity may be decimal.
_PATTERNS = {
    "lens": f"{_LENS}(model|type|name)?",
    "al": f"{_PRE}?(al|axl|axiallength)",
    "k": f"{_PRE}?(k|km|(mean|average|avg)(k|keratometry)|k(mean|average|avg)|keratometry)",
    "k1": f"{_PRE}?(k1(flat)?|kflat|flatk)",
    "k2": f"{_PRE}?(k2(steep)?|ksteep|steepk)",
    "acd": f"{_PRE}?(acd|anteriorchamberdepth)",
    "aqd": "aqd|ad",
    "lt": "lt|lensthickness",
    "cct": "cct|pachymetry",
    "age": "age(at(surgery|operation|op))?",
    "target": f"(target|aim|intended)({_EQUIVALENT})?|(refraction|refractive|rx)(target|aim)",
    "implanted": f"(implanted)?{_LENS}(power|diopt(re|er)s?)(implanted|used)?|"
    + _timed("implanted", f"({_LENS}|power)"),
    "history": "(prior|previous)?refractivesurgery",
    "days_after": f"days{_POST}(surgery)?|followupdays",
    "surgery_notes": "(intraop(erative)?|surgical)?complications?|(op|operative|surgical)notes?",
    "findings": "(ocular)?(comorbidit|copatholog)(y|ies)",
    "diagnoses": "diagnosis|(past)?ocularhistory|(prior|previous)(eye|ocular)?surgery",
}
for _time, _when in (("preop", _PRE), ("postop", _POST)):
    _PATTERNS |= {
        f"{_time}_refraction": _timed(_when, _EQUIVALENT),
        f"{_time}_sphere": _timed(_when, "sph(ere)?"),
        f"{_time}_cylinder": _timed(_when, "cyl(inder)?"),
        f"{_time}_udva_logmar": f"({_timed(_when, '(udva|ucva)')})(logmar|snellen)",
        f"{_time}_cdva_logmar": f"({_timed(_when, '(cdva|bcva)')})(logmar|snellen)",
    }


def heading_pattern(name: str) -> str:
    """Give the pattern for a field's headings, which may end in a unit, or '' if it has none."""
    return f"({_PATTERNS[name]})(mm|um|d|dpt|years|yrs)?" if name in _PATTERNS else ""
