"""Guards against what a note can hide: a grave finding left undecided, or a mild one read wrongly."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from eyedesk.assessment import Assessment
from eyedesk.clinic.intake import Evaluation
from eyedesk.knowledge import RANK, RED, YELLOW
from eyedesk.knowledge.entries import Question
from eyedesk.web.current import current_assessor
from eyedesk.web.intake.form import IntakeForm, questions_by_control
from eyedesk.web.intake.note import Suggestion
from eyedesk.web.intake.review import NOT_SURE


def graver_result(
    undecided: list[Suggestion], evaluation: Evaluation | None, level: str
) -> Assessment | None:
    """Return what the undecided findings would come to, if that is above `level` or is a new red flag."""
    assessor = current_assessor()
    questions, answers = assessor.knowledge.questions, evaluation.answers if evaluation else {}
    found = [each for each in undecided if each.id in questions]
    if not found:
        return None
    standing = dict(answers)
    for each in found:
        if each.status == "withdrawn" and (each.is_denial or not questions[each.id].only_raises):
            standing.pop(each.id, None)
    # A denial or a detail may be the part that was read wrongly, so neither may play down the rest.
    everything = [each for each in found if each.status != "withdrawn"]
    reported = [each for each in everything if not each.is_denial]
    bare = [each for each in reported if questions[each.id].only_raises or each.id == "age"]
    trials = (_with(standing, some, questions) for some in (everything, reported, bare))
    rank = max(RANK[level], RANK[evaluation.result.level]) if evaluation else YELLOW
    raised = {flag.id for flag in evaluation.result.flags} if evaluation else set()
    graver = [
        result
        for result in map(assessor.assess, filter(None, trials))
        if RANK[result.level] > rank or any(RANK[f.level] == RED and f.id not in raised for f in result.flags)
    ]
    return max(graver, key=lambda result: RANK[result.level], default=None)


def to_check_aloud(form: IntakeForm, evaluation: Evaluation) -> list[str]:
    """List the answers that rest on the note alone, and would hide a higher level if they fell short.

    "Red" is read as mildly red, and "on warfarin" as no diabetes. A denial is checked if it hides a red.
    """
    assessor, rank = evaluation.assessor, RANK[evaluation.result.level]
    trials = [
        (question.id, worse, RED if evaluation.answers[question.id] == question.absent else rank + 1)
        for name, question in questions_by_control(form.knowledge).items()
        if name in form.review.unchecked and question.id in evaluation.answers
        for worse in _worse_answers(question, evaluation.answers[question.id])
    ]
    if rank == RED or not trials:
        return []
    rows = np.concatenate([assessor.reader.row(evaluation.answers | {id: worse}) for id, worse, _ in trials])
    ranks = assessor.ranks(rows).tolist()
    return list(
        dict.fromkeys(id for (id, _, at), reached in zip(trials, ranks, strict=True) if reached >= at)
    )


def _worse_answers(question: Question, answer: Any) -> Iterator[Any]:
    if not question.absent or answer == NOT_SURE:
        return
    options = [option for option in question.options if option != question.absent]
    if question.several:
        listed = answer if isinstance(answer, list) else []
        yield from ([*listed, option] for option in options if option not in listed)
    else:
        yield from options if answer == question.absent else question.or_worse(answer)[1:]


def _with(
    answers: Mapping[str, Any], found: Iterable[Suggestion], questions: Mapping[str, Question]
) -> dict[str, Any]:
    joined = dict(answers)
    for each in found:
        question, there = questions[each.id], joined.get(each.id)
        if question.several and each.answer not in (question.absent, NOT_SURE):
            joined[each.id] = [*(there if isinstance(there, list) else ()), each.answer]
        else:
            joined[each.id] = each.answer
    return joined
