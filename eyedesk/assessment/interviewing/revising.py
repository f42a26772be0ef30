"""Says which answers no longer stand once a patient has gone back and changed another."""

import math
from collections.abc import Mapping
from typing import Any

from eyedesk.assessment.interviewing.progress import AGE, Progress
from eyedesk.knowledge import Knowledge
from eyedesk.rules import comparisons


def outdated_answers(
    knowledge: Knowledge, before: Progress, after: Progress, suggested: Mapping[str, Any]
) -> set[str]:
    """Give the ids to forget, so that the interview asks them again if they still apply.

    `suggested` is what the words of the `after` answers point to.
    """
    outdated = set(after.closed - before.closed)
    for topic in knowledge.topics.values():
        was, now = (progress.topics.get(topic.answer_id) for progress in (before, after))
        if now != was:
            outdated.update(id for id in topic.names if now != "yes" or id not in before.complaints)
        # Someone who turns out to be older was not shown all that the topic holds.
        if now == "no" and not (before.too_young - after.too_young).isdisjoint(topic.names):
            outdated.add(topic.answer_id)
    if after.complaint != before.complaint:
        outdated.update({*suggested} - after.complaints - {*knowledge.gravest_questions})
        # Another age in the words is asked about, since a parent may have given their own.
        if math.isclose(suggested.get(AGE, after.age), after.age, rel_tol=0.1, abs_tol=0.01):
            outdated.discard(AGE)

    # The dates and other details that were given before were about another symptom, or another operation.
    added = {
        id
        for id, answer in after.answers.items()
        if answer != before.answers.get(id)
        and (id in after.complaints or (knowledge.questions[id].several and id in before.answers))
    }
    for id, question in knowledge.questions.items():
        describes = question.detail or not question.only_raises
        if (
            describes
            and question.ask_if
            and any(test.variable in added for test in comparisons(question.ask_if))
        ):
            outdated.add(id)
    return outdated
