"""Which questions to put to a patient, given what they have said so far."""

from eyedesk.knowledge.answers import AnswerReader, Answers
from eyedesk.knowledge.base import Knowledge
from eyedesk.rules import FALSE, All, Evaluator


class Questionnaire:
    def __init__(self, knowledge: Knowledge) -> None:
        self._questions = knowledge.questions
        self._reader = AnswerReader(knowledge)
        self._branches = Evaluator([q.ask_if or All(()) for q in self._questions.values()], knowledge.schema)

    def closed(self, answers: Answers) -> set[str]:
        """The questions that cannot apply. One that might, because an answer is unknown, stays open."""
        values = self._branches(self._reader.row(answers))[:, 0]
        return {id for id, value in zip(self._questions, values, strict=True) if value == FALSE}

    def settle(self, answers: Answers) -> dict[str, object]:
        """A form's answers made whole: what a closed question held is dropped, and what it implies is added.

        Someone with no pain at all has no pain on moving the eye, so that is `no` and not unknown.
        """
        settled = dict(answers)
        while True:  # dropping a stale answer can close a further question
            closed = self.closed(settled)
            implied = {
                id: self._questions[id].absent for id in closed if self._questions[id].is_denied_if_closed
            }
            latest = {id: answer for id, answer in answers.items() if id not in closed} | implied
            if latest == settled:
                return settled
            settled = latest
