"""Gathers what stands under the note: its findings, any warning about them, and the next question."""

from dataclasses import dataclass
from functools import cached_property

from eyedesk.assessment import Assessment
from eyedesk.web.intake.asking import Asking, next_to_ask
from eyedesk.web.intake.cautions import graver_result
from eyedesk.web.intake.note import Reading, read_note
from eyedesk.web.intake.preview import Preview


@dataclass
class Guide:
    """The note's side of a preview. Each part is worked out when it is wanted, as a save asks no question."""

    seen: Preview

    @cached_property
    def reading(self) -> Reading:
        """The note's findings."""
        return read_note(self.seen.form, self.seen.evaluation.answers if self.seen.evaluation else {})

    @cached_property
    def graver(self) -> Assessment | None:
        """The result that undecided findings would bring, if it is graver. The form is then not saved."""
        return graver_result(self.reading.undecided, self.seen.evaluation, self.seen.level)

    @cached_property
    def asking(self) -> Asking:
        """What to say to the patient next."""
        form = self.seen.form
        level = form.override.level if form.override else self.seen.level
        return next_to_ask(form, self.seen.evaluation, level, self.reading.language)
