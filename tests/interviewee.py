"""A patient who answers an interview's prompts from a record, and says only what is asked."""

from dataclasses import dataclass

import eyedesk
from eyedesk.assessment.interviewing import Turn
from eyedesk.assessment.interviewing.prompts import TOPIC_LIST

MOST_TURNS = 20
GUESSED_AGE = 40  # the interview needs an age, and some records have none


def has(record, id):
    return record.get(id) not in (None, "no", "none", [])


def is_unsure(knowledge, record, id):
    """A usual answer that the record lacks is "not sure". An optional one, or a test's result, is no tick."""
    question = knowledge.questions.get(id)
    return id not in record and question is not None and not (question.optional or question.range)


def ticks(knowledge, record, ids, *, even_if_unsure):
    """Whether the patient ticks a box that names these answers."""
    return any(has(record, id) or (even_if_unsure and is_unsure(knowledge, record, id)) for id in ids)


def replies(knowledge, prompt, record):
    """The answers that the patient gives to one prompt."""
    if prompt.kind == "text":
        return {prompt.id: record[prompt.id]} if prompt.id in record else {}
    if prompt.id == "who":
        return {"who": record.get("who") or ("child" if record["age"] < 13 else "self")}
    if prompt.kind == "checklist":
        named = {option.id: option.covers or [option.id] for option in prompt.options}
        even_if_unsure = prompt.id == TOPIC_LIST  # as its hint asks
        ticked = {id for id in named if ticks(knowledge, record, named[id], even_if_unsure=even_if_unsure)}
        # One "not sure" serves a whole list, so it goes for everything that is not ticked.
        unsure = any(is_unsure(knowledge, record, each) for id in named.keys() - ticked for each in named[id])
        return {id: "yes" if id in ticked else "not_sure" if unsure else "no" for id in named}
    return {prompt.id: record.get(prompt.id, "not_sure")}


@dataclass
class Interview:
    turns: list[Turn]
    said: dict
    end: Turn

    @property
    def asked(self):
        return [id for turn in self.turns for prompt in turn.questions for id in prompt.answer_ids]


def go_through(assessor, record, said=None):
    turns, said = [], dict(said or {})
    while (turn := eyedesk.interview(said, assessor=assessor)).result is None:
        turns.append(turn)
        assert len(turns) < MOST_TURNS
        for prompt in turn.questions:
            said |= replies(assessor.knowledge, prompt, record)
    return Interview(turns, said, turn)
