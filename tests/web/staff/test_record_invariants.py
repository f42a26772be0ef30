"""Plays random intakes, reassessments, corrections, merges and concurrent edits through the staff's pages.

The machine keeps its own note of what was typed, and compares the records with that after every step.
"""

import random
from collections import Counter
from itertools import count

import lxml.html
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from sqlalchemy import select
from sqlalchemy.orm import selectinload

from eyedesk.clinic.access.roles import COMMAND_LINE
from eyedesk.clinic.patients import facts
from eyedesk.clinic.storage import erasure
from eyedesk.clinic.storage.tables import Merge, Patient, Visit
from eyedesk.knowledge import RANK
from tests.clinic.samples import close

PEOPLE = {
    "name": ("Test Smith", "Test Smith", "Test Married"),
    "born": ("", "1/2/1950", "3/4/1988"),
    "number": ("", "", "H1", "H2"),
}
FINDINGS = {
    "drug_allergies": ("", "None", "Penicillin", "Latex", "Sulfa", "Codeine"),
    "q-chemical_splash": ("", "no", "yes"),
    "pressure_left": ("", "15", "32", "45"),
}
LOWERING = {"level": "green", "reason": "Looks well"}
# Hypothesis orders the steps. Its own values would lean to the blank and the first, which seldom collide.
chance = random.Random()
_keys = count()


def some(options, share):
    return {name: chance.choice(values) for name, values in options.items() if chance.random() < share}


def pick(options):
    return chance.choice(sorted(options))


class ClinicDay(RuleBasedStateMachine):
    def __init__(self, clinic, desks, done):
        super().__init__()
        self.clinic, self.desks, self.done = clinic, desks, done
        self.allergies = set()  # (visit, allergy), as typed and not since withdrawn by a clinician
        self.floors = {}  # by visit: the level that only a clinician may go below
        self.forms = []  # reassessments that are open at some desk
        self.counted_assessments = {}  # by visit
        self.ever = {}  # by patient: every name, date of birth and number that they have had
        self.visits, self.patients, self.merges = {}, {}, []

    def teardown(self):
        self.read()
        for id in set(self.patients) - {merge.absorbed_id for merge in self.merges}:
            erasure.erase(self.clinic, COMMAND_LINE, id)

    def read(self):
        with self.clinic.database.reading() as session:
            visits = session.scalars(select(Visit).options(selectinload(Visit.assessments)))
            self.visits = {visit.id: visit for visit in visits}
            patients = session.scalars(select(Patient).options(selectinload(Patient.facts)))
            self.patients = {patient.id: patient for patient in patients}
            self.merges = session.scalars(select(Merge).filter_by(undone_at=None)).all()

    def post(self, role, path, fields, what):
        """Return the id at the end of where the page leads, or None if it was refused."""
        desk, token = self.desks[role]
        response = desk.client.post(
            path, data={**fields, "csrf_token": token}, headers={"Eyedesk-Script": "1"}
        )
        assert response.status_code in (204, 403, 404, 409, 422)
        self.read()
        self.done[what, response.status_code == 204] += 1
        return int(response.location.rpartition("/")[2]) if response.status_code == 204 else None

    def save(self, role, path, fields, typed, what):
        """Save an intake, as someone who has seen its level and picks their own side of any conflict."""
        desk, token = self.desks[role]
        fields = {**fields, **typed, "key": str(next(_keys))}
        result = desk.client.post(f"{path}/result", data={**fields, "csrf_token": token})
        if result.status_code != 200:
            return
        for option in lxml.html.fromstring(f"<p>{result.json['parts']['changes']}</p>").xpath("//input"):
            if option.get("value").startswith("mine"):
                fields[option.name] = option.get("value")
        before = self.identities()
        visit_id = self.post(role, path, fields | {"shown": result.json["level"]}, what)
        if visit_id is None:
            assert self.identities() == before
            return
        self.check_identities(
            before, visit_id, said_to_correct=fields.get("record", "").startswith("correct")
        )
        visit = self.visits[visit_id]
        if typed.get("drug_allergies") not in (None, "", "None"):
            self.allergies.add((visit_id, typed["drug_allergies"]))
        self.note_flags()
        if role == "clinician" and "level" in fields:
            self.floors[visit_id] = min(self.floors[visit_id], RANK[visit.level])

    def note_flags(self):
        for id, visit in self.visits.items():
            seen = self.counted_assessments.get(id, 0)
            raised = [
                RANK[flag["level"]] for each in visit.assessments[seen:] for flag in each.result["flags"]
            ]
            new = [] if visit.latest.basis == "kept" and visit.latest.signed_off_by else raised
            self.floors[id] = max([self.floors.get(id, 0), *new])
            self.counted_assessments[id] = len(visit.assessments)

    def follow_parted_visits(self, before, visit_id):
        """An earlier intake that stays behind as its own visit keeps the allergies that it recorded."""
        for id in set(self.visits) - {*before, visit_id}:
            for allergy in {each.entered.get("drug_allergies") for each in self.visits[id].assessments}:
                if (visit_id, allergy) in self.allergies:
                    self.allergies ^= {(visit_id, allergy), (id, allergy)}
            self.counted_assessments[id] = len(self.visits[id].assessments)

    def identities(self):
        return {
            id: (v.patient_id, v.patient.name, v.patient.born, v.patient.number)
            for id, v in self.visits.items()
        }

    def check_identities(self, before, visit_id, *, said_to_correct=False):
        """Other visits keep their patient, whose details change only if asked, from blank, or back."""
        self.follow_parted_visits(before, visit_id)
        own, after = self.visits[visit_id].patient_id, self.identities()
        left = before.get(visit_id, [None])[0]
        for id in set(before) - {visit_id}:
            (patient_id, *old), (now_id, *new) = before[id], after[id]
            assert now_id == patient_id
            if patient_id == own:
                assert said_to_correct or all(was in (None, now) for was, now in zip(old, new, strict=True))
            elif patient_id == left:
                assert all(now in self.ever[patient_id] for now in new)
            else:
                assert new == old

    @initialize(seed=st.integers(0, 2**32))
    def begin_with_a_merge_and_an_open_form(self, seed):
        chance.seed(seed)
        for _ in range(3):
            self.save(
                "nurse", "/staff/intake", {"name": "Test Smith", "who": "new"}, self.findings(), "intake"
            )
        self.merge()
        self.open_a_form()

    def findings(self):
        return some(FINDINGS, 0.7) | {"q-itching": "yes"}

    def choices(self):
        """Who saves, and what they say of the patient's identity and of the level."""
        who = chance.choice(["", "", "", "new", str(pick(self.patients))])
        record = chance.choice(["", "", f"keep {who}", f"correct {who}"])
        lowering = LOWERING if chance.random() < 0.4 else {}
        return chance.choice(["nurse", "nurse", "clinician"]), {"who": who, "record": record, **lowering}

    @rule()
    def take_in(self):
        role, said = self.choices()
        self.save(role, "/staff/intake", some(PEOPLE, 1) | said, self.findings(), "intake")

    def open_visits(self):
        return [id for id, visit in self.visits.items() if visit.state != "closed"]

    @precondition(lambda self: self.open_visits())
    @rule()
    def open_a_form(self):
        desk, _ = self.desks["nurse"]
        desk.open(f"/staff/visits/{pick(self.open_visits())}/reassess")
        path, fields = desk.submission("Save")
        self.forms.append((path, fields.to_dict()))

    @precondition(lambda self: self.forms)
    @rule()
    def save_a_form_from_three_desks(self):
        path, fields = chance.choice(self.forms)
        for _ in range(3):
            stale = int(fields["version"]) != self.visits[int(path.split("/")[3])].version
            changed = {n: value for n, value in self.findings().items() if value != fields.get(n, "")}
            role, said = self.choices()
            what = "stale form" if stale else "reassessment"
            self.save(role, path, fields | some(PEOPLE, 0.3) | said, changed, what)

    @precondition(lambda self: len(self.open_visits()) > 2)
    @rule()
    def close_a_visit(self):
        close(self.clinic, self.visits[pick(self.open_visits())])
        self.read()

    @rule()
    def correct(self):
        self.post("nurse", f"/staff/patients/{pick(self.patients)}", some(PEOPLE, 1), "correction")

    @rule()
    def move(self):
        visit, before = self.visits[pick(self.visits)], self.identities()
        fields = {"to": pick(self.patients), "version": visit.version}
        self.post("nurse", f"/staff/visits/{visit.id}/patient", fields, "move")
        self.check_identities(before, visit.id)

    @precondition(lambda self: len(self.patients) > 1)
    @rule()
    def merge(self):
        kept, absorbed = chance.sample(sorted(self.patients), 2)
        self.post("nurse", f"/staff/patients/{kept}/merge/{absorbed}", {"keep": kept}, "merge")

    @precondition(lambda self: self.merges)
    @rule()
    def undo_a_merge(self):
        merge = chance.choice(self.merges)
        self.post("nurse", f"/staff/patients/{merge.kept_id}", {"undo": merge.id}, "undoing")

    @precondition(lambda self: self.allergies)
    @rule(role=st.sampled_from(["nurse", "clinician"]))
    def withdraw(self, role):
        visit_id, allergy = pick(self.allergies)
        patient = self.patients[self.visits[visit_id].patient_id]
        fact = next(fact for fact in self.counted(patient) if fact.value == allergy)
        self.post(
            role, f"/staff/patients/{patient.id}", {"withdraw": fact.id, "reason": "Wrong"}, "withdrawal"
        )
        if role == "clinician":
            self.allergies -= {(id, allergy) for id, v in self.visits.items() if v.patient_id == patient.id}

    def counted(self, patient):
        return facts.current(patient.facts, self.clinic.now())

    @invariant()
    def no_allergy_disappears_unsigned(self):
        for visit_id, allergy in self.allergies:
            patient_id = self.visits[visit_id].patient_id
            assert allergy in [fact.value for fact in self.counted(self.patients[patient_id])]
            for visit in map(self.visits.get, self.open_visits()):
                assert visit.patient_id != patient_id or allergy in visit.latest.examination["drug_allergies"]

    @invariant()
    def no_flag_disappears_unsigned(self):
        self.note_flags()
        for id, visit in self.visits.items():
            assert RANK[visit.level] >= self.floors[id]

    @invariant()
    def every_visit_is_under_a_record_that_is_in_use(self):
        assert not {v.patient_id for v in self.visits.values()} & {merge.absorbed_id for merge in self.merges}
        for id, patient in self.patients.items():
            self.ever.setdefault(id, set()).update((patient.name, patient.born, patient.number))


def test_no_allergy_or_flag_disappears_unsigned_and_nobody_changes_through_anothers_visit(
    desk_of, sqlite_clinic
):
    signed_in = {role: desk_of(role) for role in ("nurse", "clinician")}
    desks = {role: (desk, desk.submission("Search")[1]["csrf_token"]) for role, desk in signed_in.items()}
    done = Counter()
    quick = settings(max_examples=10, stateful_step_count=12, phases=[Phase.generate])
    run_state_machine_as_test(lambda: ClinicDay(sqlite_clinic, desks, done), settings=quick)
    kinds = {"intake", "reassessment", "stale form", "correction", "move", "merge", "undoing", "withdrawal"}
    assert {kind for kind, succeeded in done if succeeded} == kinds
