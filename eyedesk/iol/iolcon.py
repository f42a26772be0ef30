"""Reads the XML file of lenses and constants that IOLCon offers for download (file version 2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from eyedesk.errors import InputError
from eyedesk.iol.columns import CONSTANTS
from eyedesk.iol.lenses import MAX_NAME, Lens, read_runs

MAX_BYTES = 10_000_000
MAX_ELEMENTS = 400_000

# Not `Ultrasound`: that A-constant is for contact biometry, and would leave the eye hyperopic.
_PATHS = {"a_constant": "SRKt", "pacd": "HofferQ", "sf": "Holladay1"}
_PATHS |= {name: f"Haigis/{name}" for name in ("a0", "a1", "a2")}
_SOURCES = {"nominal": "maker's", "optimized": "IOLCon-optimised"}


@dataclass(frozen=True)
class Download:
    """Holds the lenses of an IOLCon file.

    A lens appears once for each set of constants that it has. `left_out` says what could not be used.
    """

    lenses: list[Lens]
    left_out: list[str]


class _Builder(TreeBuilder):
    elements = 0

    def doctype(self, *_: object) -> None:
        raise InputError("an IOLCon file has no DOCTYPE")  # so no entity can be declared

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self.elements += 1
        if self.elements > MAX_ELEMENTS:
            raise InputError(f"more than the limit of {MAX_ELEMENTS:,} XML elements")
        return super().start(tag, attributes)


def read_iolcon(content: bytes) -> Download:
    """Read the lenses in an IOLCon XML file. Raises `InputError` if it is not one, or none can be used."""
    if len(content) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES:,} bytes")
    parser = XMLParser(target=_Builder())
    try:
        parser.feed(content)
        root = parser.close()
    except InputError:
        raise
    except (ParseError, LookupError, ValueError) as error:  # the last two for an unknown encoding
        raise InputError(f"not an IOLCon XML file: {error}") from None
    if root.tag != "IOLCon" or root.get("fileVersion", "").partition(".")[0] != "2":
        raise InputError("not an IOLCon file of version 2")

    download = Download([], [])
    for element in root.iterfind("Lens"):
        name = f"{_text(element, 'Manufacturer')} {_text(element, 'Name')}".strip()
        try:
            lenses = list(_lenses(element, root.get("downloaded", "an unknown date")[:20]))
        except InputError as error:
            download.left_out.append(f"{name}: {error}")
            continue
        download.lenses.extend(lens for lens in lenses if not lens.contradiction)
        download.left_out.extend(f"{name}: {lens.contradiction}" for lens in lenses if lens.contradiction)
        if not lenses:
            download.left_out.append(f"{name}: has no constants for optical biometry")
    if not download.lenses:
        raise InputError("; ".join(["no lens in the file can be used", *download.left_out[:3]]))
    return download


def _lenses(element: Element, downloaded: str) -> Iterator[Lens]:
    if not (model := _text(element, "Name")):
        raise InputError("has no name")
    runs = [
        tuple(_text(run, part) for part in ("From", "To", "Increment"))
        for run in element.iterfind("Availability/Sphere")
    ]
    powers = read_runs([run for run in runs if any(run)])
    for group in element.iterfind("Constants"):
        if constants := _constants(group):
            kind, eyes = group.get("type", "")[:20], group.get("results", "")[:10]
            source = _SOURCES.get(kind, kind) + (f" from {eyes} eyes" if eyes.strip("0") else "")
            yield Lens(
                model,
                constants,
                powers,
                maker=_text(element, "Manufacturer"),
                source=f"{source}, downloaded {downloaded}",
                iolcon_id=element.get("id", "")[:20] or model,
                **_limits(element),
            )


def _constants(group: Element) -> dict[str, float]:
    constants: dict[str, Any] = {}
    for each in CONSTANTS:
        try:
            if each.name in _PATHS and (value := each.read(_text(group, _PATHS[each.name]))) is not None:
                constants[each.name] = value
        except InputError as error:
            raise InputError(f"{each.label}: {error}") from None
    haigis = {"a0", "a1", "a2"}
    if not haigis <= constants.keys():
        return {name: value for name, value in constants.items() if name not in haigis}
    return constants


def _limits(element: Element) -> dict[str, Any]:
    cautions, refusal = [], ""
    if (location := _text(element, "Specifications/IntendedLocation")) not in ("", "capsular bag"):
        cautions.append(f"This lens is not for the capsular bag. Its intended place is: {location}.")
    if _text(element, "Specifications/Toric") == "yes":
        cautions.append(
            "This lens is toric. Powers are spherical equivalents, and no cylinder is calculated."
        )
        if element.find("Availability[@refractivePower='sphere']") is not None:
            refusal = "this toric lens is labelled by its sphere, which depends on the cylinder chosen"
    return {"cautions": tuple(cautions), "refusal": refusal}


def _text(element: Element, path: str) -> str:
    return " ".join((element.findtext(path) or "").split())[:MAX_NAME]
