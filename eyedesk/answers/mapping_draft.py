"""Drafts a mapping file from a clinic's table. What is not certain is left for a person to fill in."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import yaml

from eyedesk.answers.cohort import OTHER
from eyedesk.answers.complaint import ComplaintReader
from eyedesk.answers.condition_names import ConditionNames
from eyedesk.answers.headings import has_its_own_unit, likely_question
from eyedesk.answers.mapping import (
    ANY_OTHER,
    COMPLAINT,
    IGNORE,
    NOT_ANSWERS,
    OUTCOMES,
    URGENCIES,
    ClinicMapping,
    word_key,
)
from eyedesk.errors import InputError
from eyedesk.knowledge.answers import cells
from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.levels import LEVELS
from eyedesk.tabular.cells import is_missing, meanings, simplify
from eyedesk.tabular.headings import Heading
from eyedesk.tabular.identifiers import PATIENT
from eyedesk.tabular.table import NO_ROWS, Table, open_table

MOST_WORDS = 1000  # different ones, in a column whose words are listed
_LONGEST_WORD = 100  # characters; YAML limits the length of a key
_MOST_STEPS = 20  # of a scale of urgency
_PROSE = 5  # words in an average cell

_USUAL_HEADINGS = {
    COMPLAINT: (
        *("presenting complaint", "chief complaint", "complaints", "pc", "hpc", "symptoms"),
        *(
            "history of presenting complaint",
            "reason for visit",
            "reason for attendance",
            "motivo de consulta",
        ),
    ),
    "urgency": ("triage", "triage category", "triage level", "triage code", "priority", "urgencia"),
    "condition": ("diagnosis", "final diagnosis", "dx", "icd10", "icd-10", "diagnóstico"),
    "sex": ("gender", "sexo"),
    "age": ("edad",),
}
# Parts of a heading that suggest its meaning, and do not settle it.
_HINTS = {
    COMPLAINT: "complain|symptom|histor|note|reason|problem",
    "urgency": r"urgen|triage|priorit|(^|_)cat(egory)?($|_)|level|acuity$",
    "condition": "diagnos|(^|_)dx|icd|impression",
    "patient": r"(hosp|patient|pt|unit|record|chart|nhs).*(no|num|id|#)",
    "acuity": r"(^|_)(bc)?va($|_)|acuity",
    "age": r"(^|_)age($|_)",
}
_INTRODUCTION = """\
# Says what the columns and words of a clinic's table mean. Fill in each line that is marked FILL IN.
# Run the same command again to add the words of a column that you have named since; your entries are kept.

# What it means when a row says nothing of a symptom.
#   unknown  the safe choice; hardly anyone is then green, since red flags stay open
#   no       only if the table records every symptom that the patient had
"""


@dataclass(frozen=True)
class Entry:
    """One line of a draft. With no `meaning`, it is for a person to fill in, helped by the `remark`."""

    word: str
    meaning: str
    remark: str = ""

    def __str__(self) -> str:
        remark = self.remark if self.meaning else f"FILL IN: {self.remark}"
        line = f"{_quoted(self.word)}: {self.meaning and _quoted(self.meaning)}".rstrip()
        return f"{line}  # {remark}" if remark else line


@dataclass
class Draft:
    """A mapping file, to be written as `str` gives it."""

    unmentioned: Entry
    columns: list[Entry] = field(default_factory=list)
    values: dict[str, list[Entry]] = field(default_factory=dict)

    @property
    def left_open(self) -> dict[str, int]:
        """Count the entries that are still to be filled in, in each section that has any."""
        sections = {"unmentioned": [self.unmentioned], "columns": self.columns} | self.values
        return dict(Counter(name for name, own in sections.items() for entry in own if not entry.meaning))

    def __str__(self) -> str:
        lines = [f"{_INTRODUCTION}{self.unmentioned}", ""]
        lines += [f"# An answer id, {IGNORE}, or one of: {', '.join(NOT_ANSWERS)}.", "columns:"]
        lines += [*(f"  {entry}" for entry in self.columns), ""]
        lines += ["# Write unknown for a word that should count as an empty cell.", "values:"]
        for name, entries in self.values.items():
            lines += [f"  {name}:", *(f"    {entry}" for entry in entries)]
            if name == "condition" and all(entry.word != ANY_OTHER for entry in entries):
                lines.append(
                    f'    # "{ANY_OTHER}": other  # would leave out every diagnosis that is still open'
                )
        return "\n".join(lines) + "\n"


def draft_mapping(source: Path, knowledge: Knowledge, earlier: ClinicMapping | None = None) -> Draft:
    """Draft the mapping for a table, keeping all that an `earlier` mapping has filled in."""
    earlier = earlier or ClinicMapping(unmentioned="")
    known = {name: Heading(name, _USUAL_HEADINGS.get(name, ())) for name in NOT_ANSWERS}
    known |= {
        id: Heading(id, (q.label, *_USUAL_HEADINGS.get(id, ()))) for id, q in knowledge.questions.items()
    }
    known["patient"] = PATIENT.heading
    with open_table(source, [*earlier.columns, *(n for each in known.values() for n in each.names)]) as table:
        words = _count_words(table)
    drafter = _Drafter(knowledge, earlier, known)
    draft = Draft(Entry("unmentioned", earlier.unmentioned, "" if earlier.unmentioned else "no or unknown"))
    draft.columns = drafter.columns(words)
    for column in draft.columns:
        if entries := list(drafter.values(column, words[column.word], source)):
            draft.values[column.meaning] = sorted(entries, key=lambda entry: bool(entry.meaning))

    # Another year's table may lack a column or a word that this one has.
    headings = set(map(simplify, words))
    draft.columns += [
        Entry(*each) for each in earlier.columns.items() if each[1] and simplify(each[0]) not in headings
    ]
    for name, own in earlier.values.items():
        listed = {word_key(entry.word) for entry in draft.values.get(name, ())}
        if absent := [Entry(*each) for each in own.items() if each[1] and word_key(each[0]) not in listed]:
            draft.values.setdefault(name, []).extend(absent)
    return draft


def _count_words(table: Table) -> dict[str, Counter[str]]:
    """Count each column's different cells, stopping soon after there are too many to list."""
    counts = {place: Counter[str]() for place, heading in enumerate(table.columns) if heading}
    block = None
    for block in table.blocks():
        for at, problem in block.problems.items():
            raise InputError(f"{table.path}, row {block.numbers[at]}, {problem}")
        for place, own in counts.items():
            if len(own) <= MOST_WORDS:
                own.update(cell.strip() for cell in block.column(place) if not is_missing(cell))
    if block is None:
        raise InputError(f"{table.path}: {NO_ROWS}")
    return {table.columns[place]: own for place, own in counts.items()}


class _Drafter:
    def __init__(self, knowledge: Knowledge, earlier: ClinicMapping, known: dict[str, Heading]) -> None:
        self._knowledge, self._earlier, self._known = knowledge, earlier, known
        self._conditions, self._complaints = ConditionNames(knowledge), ComplaintReader(knowledge)

    def columns(self, words: dict[str, Counter[str]]) -> list[Entry]:
        """Give an entry for each heading. Of two that could be the same column, neither is chosen."""
        kept = {heading: self._earlier.column(heading) for heading in words}
        meant = {heading: kept[heading] or self._certainly(heading, words[heading]) for heading in words}
        claims = Counter(meant.values())
        entries = []
        for heading, name in meant.items():
            if len(_quoted(heading)) > 10 * _LONGEST_WORD:
                continue
            if name and (kept[heading] or name == COMPLAINT or claims[name] == 1):
                entries.append(Entry(heading, name))
            elif likely := [name] if name else self._possibly(heading, words[heading]):
                entries.append(Entry(heading, "", f"{', '.join(likely)} or {IGNORE}"))
            else:
                entries.append(Entry(heading, IGNORE))
        return entries

    def _certainly(self, heading: str, words: Counter[str]) -> str:
        names = [name for name, known in self._known.items() if known.places([heading])]
        if len(names) != 1:
            return ""
        if names == ["treatment"] and not all(simplify(word) in self._knowledge.treatments for word in words):
            return ""
        if names[0] in URGENCIES and len(words) > _MOST_STEPS:
            return ""
        question = self._knowledge.questions.get(names[0])
        # In many clinics, acuity is the word for urgency.
        is_bare_scale = names == ["acuity"] and all(map(str.isdigit, words))
        return "" if is_bare_scale or (question and not has_its_own_unit(heading, question)) else names[0]

    def _possibly(self, heading: str, words: Counter[str]) -> list[str]:
        likely = [name for name, hint in _HINTS.items() if re.search(hint, simplify(heading[:100]))]
        likely += filter(None, [likely_question(heading, self._knowledge, ())])
        likely += self._complaints.read(heading[:100]).answers
        if sum(len(cell.split()) for cell in words) >= _PROSE * len(words) > 0:
            likely.append(COMPLAINT)
        if not likely and words and all(len(meanings(word)) > 1 for word in words):
            likely.append("an answer id")  # a column of yes and no may be a symptom under any name
        warned = f"{COMPLAINT} (if written before the examination)"
        return [warned if name == COMPLAINT else name for name in dict.fromkeys(likely)]

    def values(self, column: Entry, words: Counter[str], source: Path) -> Iterator[Entry]:
        """Yield an entry for each of a column's words that is not plainly one of eyedesk's."""
        name, question = column.meaning, self._knowledge.questions.get(column.meaning)
        if name not in OUTCOMES and (question is None or question.range):
            return
        if len(words) > MOST_WORDS:
            raise InputError(
                f"{source}: the column '{column.word}' has over {MOST_WORDS:,} different entries, too many "
                "to map; code them in a column of their own, and rename this one"
            )
        spelling, rows = dict[str, str](), Counter[str]()
        for word, count in words.most_common():
            if len(word) <= _LONGEST_WORD:
                rows[spelling.setdefault(word_key(word), word)] += count
        for word in sorted(rows) if name in URGENCIES else [word for word, _ in rows.most_common()]:
            meaning, choices = self._meaning(name, word, rows)
            counted = f"{rows[word]:,} row{'s' * (rows[word] > 1)}"
            if meaning := self._earlier.entry(name, word) or meaning:
                yield Entry(word, meaning, counted)
            elif choices:
                yield Entry(word, "", f"{', '.join(choices[:-1])} or {choices[-1]}; {counted}")

    def _meaning(self, column: str, word: str, others: Iterable[str]) -> tuple[str, list[str]]:
        """Give a word's meaning if it is certain, or else the choices. A plain word gets neither."""
        if column in URGENCIES:
            # Where a scale has amber or blue too, its yellow and green need not be eyedesk's.
            is_ours = all(simplify(each) in LEVELS for each in others)
            return simplify(word) if is_ours else "", [*reversed(LEVELS)]
        if column == "treatment":
            return "", [] if simplify(word) in self._knowledge.treatments else [*self._knowledge.treatments]
        if column == "condition":
            if (id := self._conditions.find(word)) is None:
                return "", [*(self._conditions.candidates(word)[:4] or ["a condition's name"]), OTHER]
            # An abbreviation or a code is listed, so that a person sees how it is read.
            names = (id,) if id == OTHER else (id, self._knowledge.conditions[id].name)
            return "" if any(simplify(name) in simplify(word) for name in names) else id, []
        question = self._knowledge.questions[column]
        try:
            cells(question, word)
        except InputError:
            return "", [*question.options]
        return "", []


def _quoted(text: str) -> str:
    """Write text as YAML, in quotation marks unless it is plainly words."""
    if re.fullmatch(r"\w[\w ./()-]*(?<! )", text):
        return text
    return yaml.dump(text, default_style='"', allow_unicode=True, width=math.inf).rstrip("\n")
