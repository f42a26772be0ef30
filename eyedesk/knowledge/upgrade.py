"""Brings an unversioned knowledge folder to today's format, in memory. Its rules and wording are not changed.

Such a folder keeps the flags on the nurse's findings in a file of their own, and has no questions for them.
"""

from pathlib import Path
from typing import Any

from eyedesk.errors import InputError
from eyedesk.knowledge.files import BUNDLED, parse_file, read_file

EXAMINATION = "examination.yaml"
_RISKS = ("pregnant", "only_seeing_eye")
_MEASURED = ("pressure_right", "pressure_left", "ph_right", "ph_left")
_GATE = "has_examination_notes"  # not the bundled id, which a clinic may well have used for something else
# The fields that today's format added, which an entry takes from the bundled one of the same id, provided
# that the two agree on the second field.
_INHERITED = {
    "questions": ("questions.yaml", ("grades", "worse", "may_lower"), "group"),
    "flags": ("flags.yaml", ("immediate", "where_if_unsure"), "level"),
    "conditions": ("conditions.yaml", ("also_called", "icd10_is_wider"), "icd10"),
    "steps": ("advice.yaml", ("first_aid",), "id"),
}

Files = dict[str, dict[str, Any]]


def upgrade(folder: Path, files: Files) -> None:
    """Change the parsed files in place. What is malformed is left for the loader to report."""
    if "format" in files["flags.yaml"]:
        if EXAMINATION in files:
            raise InputError(f"{folder / EXAMINATION}: move its flags into flags.yaml, and delete this file")
        return
    bundled = {
        name: parse_file(BUNDLED / name, read_file(BUNDLED / name)) for name in files.keys() - {EXAMINATION}
    }
    questions, flags = files["questions.yaml"], files["flags.yaml"]
    asked = _by_id(questions, "questions")
    _add_examination_questions(questions, _by_id(bundled["questions.yaml"], "questions"))
    _add_examination_flags(flags, files.pop(EXAMINATION, {}), _by_id(files["advice.yaml"], "levels"))
    for section, (name, fields, must_agree) in _INHERITED.items():
        ours = _by_id(bundled[name], section)
        for id, entry in _by_id(files[name], section).items():
            if id in ours and entry.get(must_agree) == ours[id][must_agree]:
                entry |= {field: ours[id][field] for field in fields if field in ours[id]} | entry
    for flag in _by_id(flags, "flags").values():
        if "immediate" in flag:  # the bundled rule may name a question that this folder lacks
            flag["immediate"] = "always"
    for question in asked.values():
        if isinstance(question.get("grades"), list):  # the clinic may have added grades of its own between
            options = [value for value in question.get("options", ()) if isinstance(value, str)]
            places = [options.index(grade) for grade in question["grades"] if grade in options]
            question["grades"] = options[min(places) : max(places) + 1] if places else []
    usual = bundled["flags.yaml"]["questioned_if_answered"]
    flags.setdefault("questioned_if_answered", [id for id in usual if id in asked])
    files["advice.yaml"].setdefault("reasons", bundled["advice.yaml"]["reasons"])


def _by_id(file: dict[str, Any], section: str) -> dict[str, dict[str, Any]]:
    entries = file[section] if isinstance(file.get(section), list) else []
    return {str(entry.get("id")): entry for entry in entries if isinstance(entry, dict)}


def _add_examination_questions(file: dict[str, Any], bundled: dict[str, dict[str, Any]]) -> None:
    asked = _by_id(file, "questions")
    if not asked or not _by_id(file, "screens"):
        return
    # The bundled branches name definitions that this folder may not have.
    added = {id: {field: value for field, value in bundled[id].items() if field != "ask_if"} for id in _RISKS}
    added[_GATE] = bundled["examined"] | {"id": _GATE}
    added |= {id: bundled[id] | {"ask_if": f"{_GATE} = yes and known"} for id in _MEASURED}
    for title, ids in (("More about you", (*_RISKS, _GATE)), ("What the examination found", _MEASURED)):
        if missing := [id for id in ids if id not in asked]:
            file["screens"].append({"id": f"added_{ids[0]}", "title": title, "parts": missing})
            file["questions"] += [added[id] for id in missing]


def _add_examination_flags(
    file: dict[str, Any], examination: dict[str, Any], levels: dict[str, dict[str, Any]]
) -> None:
    taken = _by_id(file, "flags")
    definitions = [each.get("definitions", {}) for each in (file, examination)]
    if not taken or not all(isinstance(each, dict) for each in definitions):
        return
    file["definitions"] = definitions[0] | definitions[1]
    for id, flag in _by_id(examination, "flags").items():
        route = levels.get(str(flag.get("level")), {}).get("route")
        unique = f"{id}_on_examination" if id in taken else id
        file["flags"].append({"route": route, "do": [], "avoid": []} | flag | {"id": unique})
