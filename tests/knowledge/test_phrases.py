import shutil
from dataclasses import replace

import pytest
from click.testing import CliRunner

from eyedesk.answers.complaint import ComplaintReader
from eyedesk.cli import main
from eyedesk.errors import InputError
from eyedesk.knowledge import load_knowledge
from eyedesk.knowledge.files import BUNDLED
from eyedesk.knowledge.phrases import read_phrases

EN = "phrases.en.yaml"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUNDLED, tmp_path / "clinic", ignore=shutil.ignore_patterns("phrases.*"))


def _adding(folder, text):
    (folder / EN).write_text(f"adds_to_bundled: yes\n{text}", encoding="utf-8")
    return folder


def test_a_clinic_adds_its_own_words(folder):
    _adding(folder, "words:\n  pain: gip\nanswers:\n  discharge:\n    names: [manky @ eye, claggy]")
    answers = ComplaintReader(load_knowledge(folder)).read("gip in my red eye, not claggy").answers
    assert answers == {"eye_pain": "unspecified", "red_eye": "mild", "discharge": "no"}


def test_an_edited_copy_replaces_the_bundled_phrases(edited_knowledge):
    reader = ComplaintReader(load_knowledge(edited_knowledge(EN, "names: hypopyon", "names: pus level")))
    assert ("hypopyon" in reader.read("hypopyon").answers, reader.read("pus level").answers) == (
        False,
        {"hypopyon": "yes"},
    )


@pytest.mark.parametrize("has_copy", [False, True])
def test_a_folder_uses_the_bundled_phrases_for_the_questions_that_it_has(folder, has_copy):
    for path in folder.glob("*.yaml"):
        path.write_text(path.read_text("utf-8").replace("lid_twitch", "lid_flicker"), "utf-8")
    if has_copy:
        shutil.copy(BUNDLED / EN, folder)
    answers = ComplaintReader(load_knowledge(folder)).read("twitching eyelid and floaters").answers
    assert answers == {"floaters": "yes"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("answers:\n  flaoters: {names: bits}", "entry 'flaoters': not an answer id.*floaters"),
        ("answers:\n  red_eye: {names: rosy}", "write red_eye = one of none, mild"),
        ("answers:\n  pain_score = 11: {signs: ouch}", "must be from 0 to 10"),
        ("answers:\n  floaters: bits", "entry 'answers: floaters': expected `names:` or `signs:`"),
        ("answers:\n  floaters: {name: bits}", "no such field"),
        ("answers:\n  floaters: {names: bits in $eey}", r"in 'bits in \$eey', \$eey is not defined"),
        ("answers:\n  floaters: {names: bits @ lidd}", "'lidd' is not one of the sites"),
        ("answers:\n  floaters: {names: b*}", "three or more letters followed by"),
        ("answers:\n  floaters: {names: bits ..}", "a gap must stand between two words"),
        ("answers:\n  floaters:\n    names: bits?", "must not be optional"),
        ("answers:\n  floaters: {names: bits, implies: flashs}", "not an answer id"),
        ("words:\n  pain: very $pain", "entry 'pain': this group contains itself"),
        ("words:\n  pain: gip @ eye", "belong under `answers`"),
        ("words:\n  denial: nope", "already in use"),
        ("cues:\n  deniall: nope", "no such cue.*denial"),
    ],
)
def test_a_mistake_is_reported_by_file_and_entry(knowledge, text, message):
    edited = replace(knowledge, files={EN: f"adds_to_bundled: yes\n{text}".encode()})
    with pytest.raises(InputError, match=f"{EN}, .*{message}"):
        read_phrases(edited, "en")


def test_knowledge_check_refuses_a_file_that_would_lose_denial(folder):
    (folder / EN).write_text("answers:\n  floaters: {names: bits}", encoding="utf-8")
    result = CliRunner().invoke(main, ["knowledge", "check", str(folder)])
    assert result.exit_code != 0
    assert "needs `adds_to_bundled: yes`" in result.output


@pytest.mark.parametrize("language", ["en", "es"])
def test_every_bundled_heading_is_an_answer_and_every_symptom_has_phrases(edited_knowledge, language):
    # Once edited, the file is checked as a clinic's own, with no unknown heading passed over.
    knowledge = load_knowledge(edited_knowledge(f"phrases.{language}.yaml", "# How", "# Edited. How"))
    covered = {id for meaning, _ in read_phrases(knowledge, language).answers for id in meaning.ids}
    assert {id for id, question in knowledge.questions.items() if question.is_complaint} <= covered
