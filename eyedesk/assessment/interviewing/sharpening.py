"""Chooses the few questions that are still worth asking after a red flag has ended an interview."""

import numpy as np

from eyedesk.assessment.assessor import Assessor
from eyedesk.assessment.interviewing.progress import AGE, WHO, Progress
from eyedesk.assessment.interviewing.trials import Trials
from eyedesk.knowledge import RED
from eyedesk.triage.advice import Advice

MOST_QUESTIONS = 5


def sharpening_questions(assessor: Assessor, trials: Trials, progress: Progress) -> list[str]:
    """Give the questions with an answer that would change where to go, or what to do meanwhile.

    Only the background and what follows from the patient's own story are tried. The advice itself says what
    to do about the other emergencies that they might also have.
    """
    own = {*progress.follow_ups, *assessor.knowledge.gravest_questions}
    ready = {id: question for id, question in progress.open.items() if id not in progress.waits}
    places, tried = trials.each(
        progress.row, {id for id, q in ready.items() if id in own or not q.is_complaint}
    )
    floor = assessor.red_flags(np.concatenate([progress.row, tried]))
    no_doubts = bytes(len(floor.open_questions))

    def advice(flags_of: int, patient: int) -> Advice:
        fired, applies = floor.fired[:, flags_of].tobytes(), floor.advice_applies[:, patient].tobytes()
        return assessor.adviser.advise(RED, None, False, fired, no_doubts, applies)[2]

    now, merit = advice(0, 0), dict[str, int]()
    for patient, place in enumerate(places.tolist(), 1):
        id, refitted = trials.ids[place], advice(0, patient)
        reroutes = advice(patient, patient).route != now.route
        refits = (refitted.do, refitted.avoid) != (now.do, now.avoid)
        if reroutes or refits:
            merit[id] = max(merit.get(id, 0), 2 * reroutes + (id in own))
    ids = sorted((id for id in progress.open if id in merit), key=lambda id: -merit[id])[:MOST_QUESTIONS]
    if AGE in ids and progress.who is None:  # the two are asked together, and decide how the advice is worded
        ids.insert(ids.index(AGE), WHO)
    return ids
