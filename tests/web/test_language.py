import pytest
from click.testing import CliRunner

from eyedesk.assessment import Assessor
from eyedesk.errors import InputError
from eyedesk.web import create_app
from eyedesk.web.language import PAGE_TRANSLATIONS, read_translations
from eyedesk.web.wording import page_wording, translate
from tests.web.patients import go_through, healthy
from tests.web.visitor import Visitor

FIRST_IN_SPANISH = "Problema de ojos: preguntas de seguridad"


@pytest.fixture
def own_knowledge(edited_knowledge):
    return edited_knowledge("clinic.yaml", "", "")


def test_all_the_clinical_wording_has_spanish_and_no_more(knowledge):
    """To see what is missing: python -m eyedesk.web.wording eyedesk/knowledge/data es"""
    assert read_translations(knowledge.folder / "translations" / "es.po").keys() == set(knowledge.wording())


def test_all_the_pages_wording_has_spanish_and_no_more():
    assert read_translations(PAGE_TRANSLATIONS / "es.po").keys() == set(page_wording())


@pytest.mark.parametrize(
    ("accepted", "shown"),
    [("es", "es"), ("es-MX,en;q=0.5", "es"), ("fr,en;q=0.2,ES;q=0.8", "es"), ("en-GB,es", "en"),
     ("es;q=0", "en"), ("fr", "en"), ("*", "en"), ("", "en"), (";;q=x,", "en")],
)  # fmt: skip
def test_the_browser_chooses_the_language(public_app, accepted, shown):
    assert Visitor(public_app, accepted).open().root.get("lang") == shown


def test_a_link_can_choose_the_language(visitor):
    assert visitor.open("/?lang=es").heading == FIRST_IN_SPANISH
    assert visitor.open("/?lang=../es").root.get("lang") == "en"


def test_the_switch_keeps_the_answers_even_on_a_half_done_screen(visitor, knowledge):
    go_through(visitor, healthy(knowledge), until="The patient")
    before = visitor.fill(age="not a number", who="child").page.fields()
    page = visitor.press("Español")
    assert (page.heading, page.errors) == ("El paciente", [])
    before["page-language"] = "es"
    assert page.fields() == before
    assert "modelo de lenguaje" in page.text


def test_the_switch_keeps_the_result(visitor):
    visitor.fill(stroke_signs="yes").press()
    assert visitor.press("Español").heading == "Llame a una ambulancia ahora"
    assert visitor.press("English").heading == "Call an ambulance now"


@pytest.mark.parametrize(
    "answers",
    [{"chemical_splash": "yes"}, {"chemical_splash": None, "fever": None}, {"itching": "yes"},
     {"age": 0.5, "discharge": "yes"}, {"who": "relative", "complaint": "qwerty", "headache": "mild"},
     {"glare": "yes", "eye_pain": "dull", "pain_score": 2.0, "blunt_injury": "yes"}],
)  # fmt: skip
def test_no_text_escapes_translation(public_app, knowledge, answers):
    texts = []
    for language in ("en", "es"):
        visitor = Visitor(public_app, language)
        pages = [visitor.open("/missing", 404), visitor.open(), visitor.press()]
        visitor.open()
        visit = go_through(visitor, healthy(knowledge, **answers))
        pages += [*visit.pages, visit.result]
        texts.append({text.strip() for page in pages for text in page.root.itertext()})
    shared = {text for text in texts[0] & texts[1] if any(map(str.isalpha, text))}
    assert shared <= {"eyedesk", "No", "Diabetes", "Glaucoma", "Error:", "Retina", "qwerty"}


def test_an_edited_sentence_falls_back_to_english(own_knowledge, edited_knowledge):
    edited_knowledge("questions.yaml", "Did a chemical get in the eye?", "Did bleach get into your eye?")
    page = Visitor(create_app(Assessor(knowledge=own_knowledge)), "es").open()
    assert page.heading == FIRST_IN_SPANISH
    assert page.texts("//legend")[0] == "Did bleach get into your eye?"

    listed = CliRunner().invoke(translate, [str(own_knowledge), "es"]).output.splitlines()
    assert listed[:-1] == ["Did bleach get into your eye?"]


def test_a_clinic_can_add_a_language(own_knowledge, edited_knowledge):
    assert CliRunner().invoke(translate, [str(own_knowledge), "ar"]).exit_code == 0
    edited_knowledge("translations/ar.po", 'msgid "Continue"\nmsgstr ""', 'msgid "Continue"\nmsgstr "متابعة"')
    edited_knowledge("translations/ar.po", 'msgid "Yes"\nmsgstr ""', '#, fuzzy\nmsgid "Yes"\nmsgstr "لا"')
    page = Visitor(create_app(Assessor(knowledge=own_knowledge)), "ar").open()
    assert (page.root.get("dir"), page.texts("//main//button")) == ("rtl", ["متابعة"])
    assert page.texts("//label")[0] == "Yes"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("es.po", b'msgid "Step %(step)s"\nmsgstr "Paso %(paso)s"', "es.po, line 1: keep each %"),
        ("es.po", b'msgid "Back"\nmsgstr "100%"', "keep each %"),
        ("es.po", b'msgid "Back"\nmsgstr "Atr\xe1s"', "es.po: not a readable"),
        ("es.po", b"Back = Atras", "es.po: not a readable"),
        ("spanish.po", b"", "not the code of a language"),
    ],
)
def test_a_mistake_in_a_translation_is_reported_at_start_up(own_knowledge, name, content, message):
    (own_knowledge / "translations" / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        create_app(Assessor(knowledge=own_knowledge))
