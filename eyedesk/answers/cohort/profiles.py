"""Draws each simulated patient's condition, and their true answers from its profile."""

import numpy as np
from numpy.typing import NDArray

from eyedesk.answers.cohort.patients import GROUPS, Floats, Mask, Patients
from eyedesk.answers.cohort.unlisted import UNLISTED, invent_conditions
from eyedesk.knowledge.entries import Condition, Form, Frequencies, Question

# Below 1, the clinic's mix is sicker than a real one, and a rare emergency has more patients to learn from.
PREVALENCE_POWER = 0.5
ATYPICAL = 0.12
SECOND_CONDITION = {"clinic": 0.1, "public": 0.25}
STRAY_ANSWER = 0.002
EXAMINED = 0.3
_DEFINING = 0.95  # the share of a condition's patients with an answer, from which they volunteer it
# How common a condition is on a public form, as against a clinic, where its profile does not say.
_ON_A_PUBLIC_FORM = {"green": 1.0, "yellow": 0.4, "orange": 0.15, "red": 0.1}
# Of those who give the first answer, this share also give the second.
_GO_TOGETHER = (
    (("eye_history", "diabetic_retinopathy"), ("systemic", "diabetes"), 1.0),
    (("eye_surgery", "cataract"), ("eye_history", "cataract"), 0.6),
    (("eye_surgery", "glaucoma"), ("eye_history", "glaucoma"), 0.95),
)
_COURSE = {"eyes": "one_eye", "persistent": "persistent", "worsening": "worsening"}

Rows = NDArray[np.intp]


def draw_answers(patients: Patients, unlisted: bool) -> NDArray[np.str_]:
    """Fill in every answer, and return each patient's condition."""
    draw = _Draw(patients, unlisted)
    draw.describe_patients()
    draw.report_findings()
    draw.link_histories()
    draw.give_course()
    draw.give_measures()
    draw.give_optional_measures()
    return np.array([condition.id for condition, _ in draw.profiles])[draw.profile]


class _Draw:
    """`profiles` has each form of each condition. `profile` and `second` are each patient's places in it."""

    def __init__(self, patients: Patients, unlisted: bool) -> None:
        self.patients, self.knowledge, self.random = patients, patients.knowledge, patients.random
        self.profiles = [(c, form) for c in self.knowledge.conditions.values() for form in c.forms]
        shares = np.array([form.share / sum(f.share for f in c.forms) for c, form in self.profiles])
        in_clinic = shares * np.array([c.prevalence for c, _ in self.profiles]) ** PREVALENCE_POWER
        in_public = shares * [
            c.public_prevalence or c.prevalence * _ON_A_PUBLIC_FORM[c.urgency] for c, _ in self.profiles
        ]
        self.profile = np.where(patients.public, self.pick(in_public), self.pick(in_clinic))
        # A second condition is always a harmless one, so the first stays the right label.
        harmless = shares * [c.prevalence * (c.urgency == "green") for c, _ in self.profiles]
        self.second = self.pick(harmless) if harmless.any() else self.profile
        self.has_second = harmless.any() & patients.chance(
            np.where(patients.public, SECOND_CONDITION["public"], SECOND_CONDITION["clinic"])
        )
        self.atypical = patients.chance(ATYPICAL)
        if unlisted:
            invented = invent_conditions(self.knowledge, patients.size, self.random)
            places = len(self.profiles) + self.random.integers(len(invented), size=patients.size)
            self.profile = np.where(patients.chance(UNLISTED), places, self.profile)
            self.profiles += [(condition, condition.forms[0]) for condition in invented]
        # For each group, whether the patient has one of its symptoms from the first condition.
        self.from_first = {group: np.zeros(patients.size, dtype=bool) for group in GROUPS}

    def pick(self, weights: Floats) -> Rows:
        return self.random.choice(len(weights), self.patients.size, p=weights / weights.sum())

    def trait(self, name: str) -> Floats:
        """Return a field of each form, or of its condition where the form leaves it out."""
        return np.array([_field(condition, form, name) for condition, form in self.profiles], dtype=float)

    def rates(self, frequencies: Frequencies, question: Question) -> list[float]:
        """Return the share of patients who give each of a question's values."""
        frequency = frequencies.get(question.id, {})
        if not isinstance(frequency, dict):
            shares = self.knowledge.everyone.shares.get(question.id, {"yes": 100})
            frequency = {value: frequency * share / sum(shares.values()) for value, share in shares.items()}
        return [frequency.get(value, 0) / 100 for value in question.variable.values]

    def profile_rates(self, question: Question) -> Floats:
        stated = (form.answers if question.id in form.answers else c.answers for c, form in self.profiles)
        return np.array([self.rates(answers, question) for answers in stated])

    def describe_patients(self) -> None:
        patients = self.patients
        typical, spread = self.trait("age")[self.profile].T
        spread = spread * np.where(self.atypical, 1.8, 1)
        age = np.minimum(np.abs(typical + spread * 0.9 * self.random.standard_t(5, patients.size)), 100)
        patients.column("age")[:] = np.where(age < 2, age.round(2), age.round())
        patients.choose("sex", patients.chance(self.trait("female")[self.profile] / 100), ("female", "male"))

    def report_findings(self) -> None:
        patients = self.patients
        complained = np.zeros(patients.size, dtype=bool)
        cardinal: list[tuple[Question, Floats]] = []
        for id, question in self.knowledge.questions.items():
            if question.range or (question.absent is None and not question.optional):
                continue
            table = self.profile_rates(question)
            if question.absent is None:
                self.give_detail(question, table)
                continue
            if question.optional:  # nobody tells of a burn and leaves out the flame
                patients.optional_asked |= (table.max(axis=1) >= _DEFINING)[self.profile] & patients.chance(
                    0.9
                )
            own, unrelated = self.finding_rates(question, table)
            if question.several:
                patients.matrix[:, patients.schema.columns[id]] = (
                    self.random.random(own.shape) < own + unrelated
                )
                continue
            absent = patients.code(id, question.absent)
            rates = own + unrelated
            rates[:, absent] = 0
            rates[:, absent] = (1 - rates.sum(axis=1)).clip(0)
            patients.column(id)[:] = patients.draw(rates)
            if question.is_complaint and question.ask_if is None:
                present = patients.column(id) != absent
                complained |= present
                cardinal.append((question, table))
                if question.group in GROUPS:
                    self.from_first[question.group] |= present & (own.sum(axis=1) >= unrelated.sum(axis=1))
        # Nobody comes with nothing to report, unless the condition is one that is found by screening.
        mute = ~complained & (self.trait("silent")[self.profile] == 0)
        main = patients.draw(np.array([table.sum(axis=1) ** 2 for _, table in cardinal]).T[self.profile])
        for position, (question, table) in enumerate(cardinal):
            rows = np.flatnonzero(mute & (main == position) & table[self.profile].any(axis=1))
            patients.column(question.id)[rows] = patients.draw(table[self.profile[rows]])
        wearers = patients.says("contact_lens_problem", "yes")
        patients.column("contact_lenses")[wearers] = patients.code("contact_lenses", "yes")

    def finding_rates(self, question: Question, table: Floats) -> tuple[Floats, Floats]:
        """Return each patient's chance of each value because of their condition, and for other reasons."""
        patients, everyone = self.patients, self.knowledge.everyone
        age, candour, own = patients.column("age")[:, None], patients.candour[:, None], table[self.profile]
        strength = own if question.several else own.sum(axis=1, keepdims=True)
        # A reticent patient still gives the cardinal symptoms, and drops the lesser ones. A vague one may
        # drop anything but what happened to them.
        own = own * (candour + (1 - candour) * np.square(strength**2))
        own *= np.where(self.atypical[:, None] & (strength < 1), 0.7, 1)
        own *= np.where(patients.vague[:, None] & (question.group in GROUPS), 0.8, 1)
        unrelated = np.array(self.rates(everyone.answers, question))
        unrelated = unrelated * (age >= 13 if question.id == "contact_lenses" else 1)
        unrelated = unrelated + self.rates(everyone.with_age, question) * np.clip((age - 25) / 45, 0, 1.3)
        if question.is_complaint:
            stray = STRAY_ANSWER * (0.2 if question.group == "event" or question.optional else 1)
            unrelated = unrelated * candour**2 + stray * np.where(self.atypical, 8, 1)[:, None] / own.shape[1]
            unrelated = unrelated + table[self.second] * self.has_second[:, None] * (0.3 + 0.4 * candour)
        else:  # people leave out a stray symptom more readily than their medical history
            unrelated = unrelated * np.where(patients.vague[:, None], 0.35, 0.6 + 0.4 * candour)
        return own, unrelated * (1 - strength).clip(0)

    def give_detail(self, question: Question, table: Floats) -> None:
        """Draw an optional detail from the profile if that speaks of it, and otherwise from `everyone`."""
        usual = self.rates(self.knowledge.everyone.answers, question)
        rates = np.where(table.any(axis=1, keepdims=True), table, usual)[self.profile]
        if question.is_yes_or_no:
            rates[:, self.patients.code(question.id, "no")] = (1 - rates.sum(axis=1)).clip(0)
        self.patients.column(question.id)[:] = np.where(rates.any(axis=1), self.patients.draw(rates), np.nan)

    def link_histories(self) -> None:
        patients, variables = self.patients, self.patients.schema.variables
        for pair in _GO_TOGETHER:
            if all(id in variables and value in variables[id].values for id, value in pair[:2]):
                given, implied = (patients.schema.column(id, value) for id, value in pair[:2])
                patients.matrix[(patients.matrix[:, given] == 1) & patients.chance(pair[2]), implied] = 1

    def course_share(self, name: str, profile: Rows) -> Floats:
        typical = (
            np.array([getattr(form.course or c.course, name) for c, form in self.profiles])[profile] / 100
        )
        return np.where(self.atypical, 0.6 * typical + 0.2, typical)

    def durations(self, name: str, profile: Rows) -> Rows:
        weights = self.trait(name)[profile]
        weights = weights / weights.sum(axis=1, keepdims=True) + np.where(self.atypical, 0.15, 0.005)[:, None]
        # Those who ask a form, and not a clinic, have more often put up with it for a while.
        return self.patients.draw(weights * np.where(self.patients.public[:, None], [1, 1, 1.5, 2.5], 1))

    def give_course(self) -> None:
        patients, chance = self.patients, self.patients.chance
        duration, second_duration = (self.durations("duration", each) for each in (self.profile, self.second))
        course = {detail: chance(self.course_share(name, self.profile)) for detail, name in _COURSE.items()}
        has_own = np.array([c.other_duration is not None for c, _ in self.profiles])[self.profile]
        for group in GROUPS:
            # Symptoms mostly share one course, but now and then a group goes its own way.
            apart = chance(0.15) | (has_own & (group == "other"))
            own = self.durations("other_duration" if group == "other" else "duration", self.profile)
            own = np.where(apart, own, duration)
            # With two complaints, the group's answers may be about the harmless one, even if it is the older.
            of_second = self.has_second & (~self.from_first[group] | chance(0.1))
            patients.column(f"{group}_duration")[:] = np.where(of_second, second_duration, own)
            for question in self.knowledge.questions.values():
                if question.dates == f"{group}_duration":
                    patients.column(question.id)[:] = np.where(self.from_first[group], own, second_duration)
            whose = np.where(of_second, self.second, self.profile)
            for detail, name in _COURSE.items():
                first = np.where(
                    of_second | chance(0.15), chance(self.course_share(name, whose)), course[detail]
                )
                patients.choose(
                    f"{group}_{detail}", first, ("one", "both") if detail == "eyes" else ("yes", "no")
                )
            if group == "vision":
                # What began today began suddenly; what has gone on for months more often crept up.
                sudden = self.course_share("sudden", whose)
                odds = (
                    sudden
                    / (1.001 - sudden)
                    * np.take([4, 0.9, 0.5, 0.3], np.where(of_second, second_duration, duration))
                )
                patients.choose("vision_onset", chance(odds / (1 + odds)), ("sudden", "gradual"))

    def give_measures(self) -> None:
        patients = self.patients
        hurts = ~patients.says("eye_pain", "none") | patients.says("eyelid_pain", "yes")
        typical = self.trait("pain")[self.profile]
        score = typical + (0.8 + typical / 5) * self.random.standard_normal(patients.size)
        patients.column("pain_score")[:] = np.where(hurts, score.round().clip(1, 10), 0)
        affected: Mask = patients.says("reduced_vision", "yes") | patients.chance(0.1)
        typical = np.where(affected, self.trait("acuity")[self.profile], 0.95)
        log_mar = (0.08 - np.log10(typical)) * self.random.lognormal(0, 0.55, patients.size) - 0.08
        patients.column("acuity")[:] = (10**-log_mar).round(3).clip(0, 2)
        stated = self.profile_rates(self.knowledge.questions["surgery_elapsed"])[self.profile]
        recent = np.where(
            stated.any(axis=1), stated[:, patients.code("surgery_elapsed", "under_2_months")], 0.04
        )
        patients.choose("surgery_elapsed", patients.chance(recent), ("under_2_months", "over_2_months"))

    def give_optional_measures(self) -> None:
        """Draw the pressures and other optional measures, where the knowledge asks for them."""
        patients, size = self.patients, self.patients.size
        pressure = self.trait("pressure")[self.profile] * self.random.lognormal(0, 0.2, size)
        fellow, is_right = self.random.normal(15, 2.5, size), patients.chance(0.5)
        felt_acuity = patients.column("acuity") * self.random.lognormal(0.3, 0.5, size)
        measures = {
            "pressure_right": np.where(is_right, pressure, fellow).round().clip(0, 90),
            "pressure_left": np.where(is_right, fellow, pressure).round().clip(0, 90),
            "surgery_days": self.random.exponential(12, size).round().clip(0, 60),
            "sight_left": np.digitize(felt_acuity, [0.2, 0.03]),
        }
        for id in measures.keys() & self.knowledge.questions.keys():
            patients.column(id)[:] = measures[id]
        if "examined" in self.knowledge.questions:
            patients.choose("examined", patients.chance(EXAMINED) & ~patients.public, ("yes", "no"))


def _field(condition: Condition, form: Form, name: str) -> object:
    stated = (getattr(form, name, None), getattr(condition, name))
    if name == "other_duration":
        stated += (form.duration, condition.duration)  # type: ignore[assignment]
    return next(value for value in stated if value is not None)
