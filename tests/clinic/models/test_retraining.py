import re
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

from eyedesk import Assessor
from eyedesk.cli import main
from eyedesk.clinic.assessments import create_visit, reassess
from eyedesk.clinic.models import activation, cases, retraining
from eyedesk.clinic.storage import archive, backup
from eyedesk.clinic.visits import explanation
from eyedesk.clinic.visits.outcomes import Outcome, close_visit
from eyedesk.diagnosis import training as diagnosis
from eyedesk.errors import InputError
from eyedesk.models.folder import Origin
from eyedesk.triage import training
from tests.clinic.models.samples import close_visits, leaning, with_card
from tests.clinic.samples import ADMINISTRATOR, CLINICIAN, GREEN, NURSE, RED, arrive, close, intake


def test_one_command_trains_a_candidate_and_compares_it(taught):
    done = CliRunner().invoke(main, ["retrain", "--simulated", "0", "--ecode", "II"])
    assert done.exit_code == 0, done.output
    history = activation.history(taught, CLINICIAN)["triage"]
    (candidate,) = history.candidates
    assert (candidate.origin, history.in_use) == ("20 rows of closed visits", [])
    assert f"Candidate: {candidate.name}" in done.output
    assert len(re.findall(r"(Held-out visits \(5; 2 red|Validation cases \(165; 59 red)", done.output)) == 2
    assert done.output.count("network alone  ") == 2
    # It has met only two kinds of patient, so it errs one way or the other.
    assert re.search("more of the validation cases too high|it calls more emergencies below", done.output)


def test_diagnosis_is_retrained_on_the_conditions_of_the_same_visits(taught, monkeypatch):
    learnt, better = [], leaning(2, "diagnosis")
    monkeypatch.setattr(
        diagnosis, "train_with_rules", lambda _, __, ___, own, *a, **k: learnt.append(own) or better
    )
    visit, other = (
        arrive(taught),
        Outcome(condition="other", diagnosis="Rare", urgency="green", treatment="none"),
    )
    close_visit(taught, CLINICIAN, visit.id, other, version=visit.version)
    done = CliRunner().invoke(main, ["retrain", "diagnosis"])
    assert f"eyedesk models activate {better.name}" in done.output
    assert "Held-out visits (5): differential" in done.output
    assert learnt[0].labels.tolist() == ["dry_eye"] * 20


def test_an_uploaded_table_is_not_trusted_to_lack_the_held_out_patients(
    taught, assessor, clock, monkeypatch, tmp_path
):
    model = with_card(leaning(2), origin=Origin(own_rows=25, own_data="export.csv"))
    monkeypatch.setattr(training, "train_with_rules", lambda *_, **__: model)
    (table := tmp_path / "export.csv").write_text("itching,urgency\nyes,green\n")
    clock.advance(days=1)
    trained, review = retraining.retrain(taught, CLINICIAN, assessor, "triage", table)
    assert "there are 0" in review.objections[0] and trained.report.title == "A barred triage model"
    assert trained.model.card.objection is None  # the bar may lift, so it is not on the card


def test_no_patient_is_on_both_sides_however_the_records_grow(taught, assessor, monkeypatch):
    learnt = []
    monkeypatch.setattr(
        training, "train_with_rules", lambda _, __, ___, own, *a, **k: learnt.append(own) or leaning(2)
    )
    retraining.retrain(taught, CLINICIAN, assessor, "triage", simulated=0, ecode=2)
    for earlier in range(1, 7):
        close(taught, create_visit(taught, NURSE, intake(RED, patient_id=earlier, record="keep")))
    arrive(taught)  # not closed, so on neither side
    retraining.retrain(taught, CLINICIAN, assessor, "triage", simulated=0)
    with taught.database.reading() as session:
        held_out = cases.held_out(session, assessor)
    assert [len(each) for each in (*learnt, held_out)] == [20, 25, 6]
    assert set(held_out.patients).isdisjoint({*learnt[0].patients, *learnt[1].patients})
    assert [set(own.labels) for own in learnt] == [{"red", "green"}, {"green"}]


def test_a_model_trained_elsewhere_is_judged_only_on_later_patients(taught, assessor, clock):
    card = leaning(5).card.model_copy(update={"origin": Origin(own_rows=25, own_data="export.csv")})
    foreign = assessor.with_model(replace(leaning(5), card=card))
    clock.advance(days=1)
    later = replace(taught, assessor=lambda: foreign)
    close(later, create_visit(later, NURSE, intake(patient_id=5, record="keep")))
    close_visits(later, 5)
    with taught.database.reading() as session:
        assert list(cases.held_out(session, foreign).patients) == ["patient 30"]


def test_too_few_visits_are_refused_before_any_training(sqlite_clinic, assessor):
    close_visits(sqlite_clinic, 3)
    with pytest.raises(InputError, match="10 patients, and there are 3"):
        retraining.retrain(sqlite_clinic, CLINICIAN, assessor, "triage", simulated=0)


def test_an_answer_that_the_knowledge_has_dropped_becomes_unknown(sqlite_clinic, edited_knowledge):
    close(sqlite_clinic, arrive(sqlite_clinic, GREEN | {"age": 119}))
    narrower = Assessor(knowledge=edited_knowledge("questions.yaml", "range: [0, 120]", "range: [0, 110]"))
    with sqlite_clinic.database.reading() as session:
        (row,) = cases.to_learn_from(session, narrower).matrix
    assert np.isnan(row[narrower.knowledge.schema.column("age")])
    assert narrower.knowledge.schema.record(row)["itching"] == "yes"


def test_a_past_decision_is_repeated_with_the_model_and_knowledge_of_its_day(
    clinic, open_clinic, edited_knowledge, tmp_path
):
    folder = edited_knowledge(
        "questions.yaml",
        "  - id: itching\n    group: other\n    label: ",
        "  - id: itching\n    group: other\n    label: Then, ",
    )
    then = Assessor(knowledge=folder, triage_model=leaning(1e12))
    (folder / "questions.yaml").write_text("changed since it was read")
    visit = arrive(replace(clinic, assessor=lambda: then), GREEN)
    reassess(clinic, NURSE, visit.id, intake(GREEN, examination={"pressure_left": 60}), version=1)
    backup.back_up(clinic, ADMINISTRATOR, tmp_path / "backup")
    restored = open_clinic(f"sqlite:///{tmp_path}/restored/clinic.sqlite3")
    backup.restore(restored, ADMINISTRATOR, tmp_path / "backup")

    first, second = explanation.replay(restored, CLINICIAN, visit.id, tmp_path / "explained")
    assert first.result.to_dict() == then.assess(GREEN).to_dict()
    assert (first.result.level, first.result.decided_by, second.result.decided_by) == (
        "red",
        "network",
        "flags",
    )
    assert first.agrees
    assert second.agrees
    assert not replace(first, result=second.result).agrees
    with restored.database.reading() as session:
        assert archive.model(session, then.triage.name, "triage").files == then.triage.model.files


def test_explain_prints_the_reasons_and_saves_usable_folders(taught, tmp_path):
    done = CliRunner().invoke(main, ["explain", "2", "--save", str(tmp_path / "then")])
    assert "Recommended red, decided by flags" in done.output
    assert "This matches the record." in done.output
    saved = tmp_path / "then" / "1"
    assert (
        Assessor(knowledge=saved / "knowledge", triage_model=saved / "triage-model").assess(RED).level
        == "red"
    )
    assert "no such visit" in CliRunner().invoke(main, ["explain", "99"]).output
