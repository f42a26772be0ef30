"""Plays random intakes, reassessments, corrections, merges and concurrent edits through the staff's pages.

The machine keeps its own note of what was typed, and compares the records with that after every step.
"""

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

from eyedesk.clinic import erasure
from eyedesk.clinic.patients import facts
from eyedesk.clinic.roles import COMMAND_LINE
from eyedesk.clinic.tables import Merge, Patient, Visit
from eyedesk.knowledge import RANK
from tests.clinic.samples import close

NAMES = ("Test Smith", "Test Smith", "Test Married", "Other Person")
PEOPLE = {
    "name": st.sampled_from(NAMES),
    "born": st.sampled_from(["", "1/2/1950", "3/4/1988"]),
    "number": st.sampled_from(["", "H1", "H2"]),
}
FINDINGS = {
    "drug_allergies": st.sampled_from(["", "None", "Penicillin", "Latex", "Sulfa"]),
    "q-chemical_splash": st.sampled_from(["", "no", "yes"]),
    "pressure_left": st.sampled_from(["", "15", "32", "45"]),
}
LOWERING = st.sampled_from([{}, {"level": "green", "reason": "Looks well"}])
ROLES = st.sampled_from(["nurse", "nurse", "clinician"])
PICK = st.integers(0, 9)
_keys = count()


def some(options):
    return st.fixed_dictionaries({}, optional=options)


def pick(options, number):
    return sorted(options)[number % len(options)]


def machine(clinic, desks, done):
    class Clinic(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.allergies = set()  # (visit, allergy), as typed and not since withdrawn by a clinician
            self.floors = {}  # by visit: the level that only a clinician may go below
            self.forms = []  # reassessments that are open at some desk
            self.counted_assessments = {}  # by visit
            self.ever = {}  # by patient: every name, date of birth and number that they have had
            self.visits, self.patients, self.merges = {}, {}, []

        def teardown(self):
            self.read()
            for id in set(self.patients) - {merge.absorbed_id for merge in self.merges}:
                erasure.erase(clinic, COMMAND_LINE, id)

        def read(self):
            with clinic.database.reading() as session:
                visits = session.scalars(select(Visit).options(selectinload(Visit.assessments)))
                self.visits = {visit.id: visit for visit in visits}
                patients = session.scalars(select(Patient).options(selectinload(Patient.facts)))
                self.patients = {patient.id: patient for patient in patients}
                self.merges = session.scalars(select(Merge).filter_by(undone_at=None)).all()

        def post(self, role, path, fields, what):
            """Return the id at the end of where the page leads, or None if it was refused."""
            desk, token = desks[role]
            response = desk.client.post(
                path, data={**fields, "csrf_token": token}, headers={"Eyedesk-Script": "1"}
            )
            assert response.status_code in (204, 403, 404, 409, 422)
            self.read()
            done[what, response.status_code == 204] += 1
            return int(response.location.rpartition("/")[2]) if response.status_code == 204 else None

        def save(self, role, path, fields, typed, what):
            """Save an intake, as someone who has seen its level and picks their own side of any conflict."""
            desk, token = desks[role]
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

        def identities(self):
            return {
                id: (v.patient_id, v.patient.name, v.patient.born, v.patient.number)
                for id, v in self.visits.items()
            }

        def check_identities(self, before, visit_id, *, said_to_correct=False):
            """Other visits keep their patient, whose details change only if asked, from blank, or back."""
            own, after = self.visits[visit_id].patient_id, self.identities()
            left = before.get(visit_id, [None])[0]
            for id in set(before) - {visit_id}:
                (patient_id, *old), (now_id, *new) = before[id], after[id]
                assert now_id == patient_id
                if patient_id == own:
                    assert said_to_correct or all(
                        was in (None, now) for was, now in zip(old, new, strict=True)
                    )
                elif patient_id == left:
                    assert all(now in self.ever[patient_id] for now in new)
                else:
                    assert new == old

        @initialize(found=st.lists(some(FINDINGS), min_size=3, max_size=3))
        def begin_with_a_merge_and_an_open_form(self, found):
            for findings in found:
                self.take_in("nurse", {"name": "Test Smith"}, findings, {}, "new", None)
            self.merge(0, 0)
            self.open_a_form(0, twice=True)

        @rule(
            role=ROLES,
            person=st.fixed_dictionaries(PEOPLE),
            found=some(FINDINGS),
            lowering=LOWERING,
            who=st.none() | PICK | st.just("new"),
            record=st.sampled_from([None, "keep", "correct"]),
        )
        def take_in(self, role, person, found, lowering, who, record):
            fields = person | lowering | self.identity(who, record) | {"q-itching": "yes"}
            self.save(role, "/staff/intake", fields, found, "intake")

        def identity(self, who, record):
            who = str(pick(self.patients, who)) if isinstance(who, int) else who or ""
            return {"who": who} | ({"record": f"{record} {who}"} if record else {})

        @precondition(lambda self: self.open_visits())
        @rule(number=PICK, twice=st.booleans())
        def open_a_form(self, number, twice):
            desk, _ = desks["nurse"]
            desk.open(f"/staff/visits/{pick(self.open_visits(), number)}/reassess")
            path, fields = desk.submission("Save")
            self.forms += [(path, fields.to_dict())] * (1 + twice)

        def open_visits(self):
            return [id for id, visit in self.visits.items() if visit.state != "closed"]

        @precondition(lambda self: self.forms)
        @rule(
            role=ROLES,
            person=some(PEOPLE),
            found=some(FINDINGS),
            lowering=LOWERING,
            who=st.none() | st.none() | PICK | st.just("new"),
            record=st.sampled_from([None, "keep", "correct"]),
        )
        def save_a_form(self, role, person, found, lowering, who, record):
            path, fields = self.forms.pop(0)
            stale = int(fields["version"]) != self.visits[int(path.split("/")[3])].version
            changed = {name: value for name, value in found.items() if value != fields.get(name, "")}
            fields = fields | person | lowering | self.identity(who, record)
            self.save(role, path, fields, changed, "stale form" if stale else "reassessment")

        @precondition(lambda self: self.open_visits())
        @rule(number=PICK)
        def close_a_visit(self, number):
            close(clinic, self.visits[pick(self.open_visits(), number)])
            self.read()

        @rule(number=PICK, person=st.fixed_dictionaries(PEOPLE))
        def correct(self, number, person):
            self.post("nurse", f"/staff/patients/{pick(self.patients, number)}", person, "correction")

        @rule(number=PICK, to=PICK)
        def move(self, number, to):
            visit, before = self.visits[pick(self.visits, number)], self.identities()
            fields = {"to": pick(self.patients, to), "version": visit.version}
            self.post("nurse", f"/staff/visits/{visit.id}/patient", fields, "move")
            self.check_identities(before, visit.id)

        @precondition(lambda self: len(self.patients) > 1)
        @rule(number=PICK, other=PICK)
        def merge(self, number, other):
            kept = pick(self.patients, number)
            absorbed = pick(set(self.patients) - {kept}, other)
            self.post("nurse", f"/staff/patients/{kept}/merge/{absorbed}", {"keep": kept}, "merge")

        @precondition(lambda self: self.merges)
        @rule(number=PICK)
        def undo_a_merge(self, number):
            merge = self.merges[number % len(self.merges)]
            self.post("nurse", f"/staff/patients/{merge.kept_id}", {"undo": merge.id}, "undoing")

        @precondition(lambda self: self.allergies)
        @rule(role=ROLES, number=PICK)
        def withdraw(self, role, number):
            visit_id, allergy = pick(self.allergies, number)
            patient = self.patients[self.visits[visit_id].patient_id]
            fact = next(fact for fact in self.counted(patient) if fact.value == allergy)
            self.post(
                role, f"/staff/patients/{patient.id}", {"withdraw": fact.id, "reason": "Wrong"}, "withdrawal"
            )
            if role == "clinician":
                self.allergies -= {
                    (id, allergy) for id, v in self.visits.items() if v.patient_id == patient.id
                }

        def counted(self, patient):
            return facts.current(patient.facts, clinic.now())

        @invariant()
        def no_allergy_disappears_unsigned(self):
            for visit_id, allergy in self.allergies:
                patient_id = self.visits[visit_id].patient_id
                assert allergy in [fact.value for fact in self.counted(self.patients[patient_id])]
                for visit in map(self.visits.get, self.open_visits()):
                    assert (
                        visit.patient_id != patient_id
                        or allergy in visit.latest.examination["drug_allergies"]
                    )

        @invariant()
        def no_flag_disappears_unsigned(self):
            self.note_flags()
            for id, visit in self.visits.items():
                assert RANK[visit.level] >= self.floors[id]

        @invariant()
        def every_visit_is_under_a_record_that_is_in_use(self):
            assert not {v.patient_id for v in self.visits.values()} & {
                merge.absorbed_id for merge in self.merges
            }
            for id, patient in self.patients.items():
                self.ever.setdefault(id, set()).update((patient.name, patient.born, patient.number))

    return Clinic


def test_no_allergy_or_flag_disappears_unsigned_and_nobody_changes_through_anothers_visit(
    desk_of, sqlite_clinic
):
    signed_in = {role: desk_of(role) for role in ("nurse", "clinician")}
    desks = {role: (desk, desk.submission("Search")[1]["csrf_token"]) for role, desk in signed_in.items()}
    done = Counter()
    quick = settings(max_examples=12, stateful_step_count=15, phases=[Phase.generate])
    run_state_machine_as_test(machine(sqlite_clinic, desks, done), settings=quick)
    kinds = {"intake", "reassessment", "stale form", "correction", "move", "merge", "undoing", "withdrawal"}
    assert {kind for kind, succeeded in done if succeeded} == kinds
