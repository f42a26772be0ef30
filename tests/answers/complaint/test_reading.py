"""Each row is a text and what it must give. `id` is yes, `id=value` a value, and `!id` stays unknown."""

import dataclasses
import subprocess
import sys

import pytest

import eyedesk
from eyedesk.answers.complaint import MAX_CHARACTERS

WORDS = {
    "my left eye is red, itchy and watering": "red_eye=mild itching watering other_eyes=one",
    "RED PAINFUL LT EYE": "red_eye=mild eye_pain=unspecified pain_eyes=one",
    "my knee is red and swollen and my sight is blurred": "reduced_vision !red_eye !lid_swelling",
    "pain in my right eye and in my head": "eye_pain=unspecified headache=mild",
    "There is a lump on my eyelid. It is sore": "lid_lump eyelid_pain !eye_pain",
    "light hurts my eyes": "photophobia=mild !eye_pain",
    "it hurts to move my eye": "pain_on_movement eye_pain=unspecified",
    "I feel as if there is sand in my eye": "gritty !foreign_body",
    "yard work got grit rt eye": "foreign_body",
    "a firework hit him in the eye": "penetrating_injury !blunt_injury",
    "my eye is swolen and itchey, vison blury": "lid_swelling itching reduced_vision",
    "lefteye is red.No discharge": "red_eye=mild discharge=no",
    "I paint plain curtsies for flashers in the rain": "!eye_pain !field_defect !flashes",
    "I use eye drops and pain killers": "!eye_pain !reduced_vision",
    "diabetic, on warfarin and plaquenil": (
        "systemic=diabetes|anticoagulant medicines_taken=hydroxychloroquine"
    ),
    "severe eye pain": "pain_score=7",
    "severe eye pain, 9/10": "pain_score=9",
    "moderate eye pain": "eye_pain=unspecified !pain_score",
    "mild eye pain": "eye_pain=unspecified !pain_score",
    "my eyes and head hurt": "eye_pain=unspecified headache=mild",
    "throbing behind my eye": "eye_pain=dull",
    "I am a software developer with dry eyes": "dryness !chemical_splash",
    "grit in my\r\neye": "foreign_body",
    "72M VA 6/12 RE, 6/60 LE, IOP RE 18 LE 44, RAPD -ve": (
        "acuity=0.1 pressure_left=44 afferent_pupil_defect=no"
    ),
    "19MOF eye swelling": "age=1.58 sex=female",
    "aged 430": "!age",
    "tengo 45 años y veo vorroso, no me duele": "age=45 reduced_vision eye_pain=none",
    "no veo bien": "reduced_vision",
    "ojo rojo sin dolor ni fotofobia desde hace 2 semanas": "eye_pain=none photophobia=none red_eye=mild",
    "me cayó lejía en el ojo": "chemical_splash chemical_kind=corrosive",
    "párpados inchados": "lid_swelling other_eyes=both",
}
GRAVEST = {
    "I used my dog's flea drops in my eye thinking they were mine": "chemical_splash",
    "rubbed my eye after applying icy hot": "chemical_splash",
    "23MOM SPRAYED SELF W/ AIR FRESHENER": "chemical_splash",
    "h/o bleach splash to eye": "chemical_splash",
    "what happens if you get petrol in your eye?": "chemical_splash",
    "estaba fumigando y me cayó en los ojos": "chemical_splash",
    "WEED EATING AND WAS HIT IN THE EYE BY A ROCK": "penetrating_injury",
    "barbed wire whipped across my eye": "penetrating_injury",
    "iris prolapse after a fall": "penetrating_injury",
    "history of hammering metal, red eye": "penetrating_injury",
    "he sounds drunk and can't see to the left": "stroke_signs",
    "one side of her body has gone floppy": "stroke_signs",
    "PMH HTN DM slurred speech": "stroke_signs",
    "piercing headache behind the eye": "!penetrating_injury",
    "my eyesight is weak in the left side": "!stroke_signs",
}
DENIAL = {
    "he does not complain of any pain or itching": "eye_pain=none itching=no",
    "redness is not there": "red_eye=none",
    "no pain, redness or discharge": "eye_pain=none red_eye=none discharge=no",
    "Denies pain, photophobia, diplopia. Floaters": "photophobia=none double_vision=no floaters",
    "I don't have any pain but there is a shadow": "eye_pain=none field_defect",
    "no trauma or pain": "blunt_injury=no eye_pain=none",
    "not sure if the floaters matter": "floaters",
    "pain: none, floaters: yes": "eye_pain=none floaters",
    "my vision is fine": "reduced_vision=no",
    "my vision is not fine": "reduced_vision",
    "not sure if bleach got in my eye": "chemical_splash=not_sure",
    "I think bleach may have got in my eye": "chemical_splash",
}
NO_DENIAL = {
    "no goggles bleach splashed in eye": "chemical_splash",
    "no pain, blurred vision since this morning": "eye_pain=none reduced_vision",
    "no injury eye very red": "red_eye=marked",
    "no pain, flashes, floaters": "eye_pain=none !flashes !floaters",
    "no pain with the floaters": "floaters",
    "No, the pain is new": "eye_pain=unspecified",
    "I have never had a headache like this": "headache=mild",
    "the drops did not help the pain": "eye_pain=unspecified",
    "my eye will not stop watering": "watering",
    "no vision in my left eye": "reduced_vision",
    "my vision was fine until yesterday": "!reduced_vision",
    "no pain in the left eye": "!eye_pain",
    "no pain at first": "!eye_pain",
    "no sharp pain": "!eye_pain",
    "no pain on moving the eye": "pain_on_movement=no !eye_pain",
    "no slurred speech": "!stroke_signs",
    "no history of diabetes, blurred vision": "reduced_vision",
    "denies injury, red painful eye": "!red_eye !eye_pain",
    "denies trauma, flashes and floaters x 2 days": "flashes floaters",
    "no injury or anything my eye is red": "red_eye=mild",
    "without goggles or mask welding all day": "arc_exposure",
    "there is no day without headache": "headache=mild",
    "never had floaters, now lots": "!floaters",
    "vision was perfect. Then a curtain came down": "field_defect !reduced_vision",
    "how can I get normal vision back": "!reduced_vision",
    "no flashes yesterday. Flashes today": "flashes",
}
WHO_AND_WHEN = {
    "3/52 old baby sticky eye": "age=0.06 discharge",
    "my old dog scratched my eye": "foreign_body",
    "I have hay fever in my eyes": "allergy !fever !foreign_body",
    "My 3 year old son has red eyes. I am 31 and have diabetes": "age=3 sex=male red_eye=mild !systemic",
    "my daughter had a sticky eye and now my eye is red": "red_eye=mild !discharge !sex",
    "I see floaters. My mother has glaucoma": "floaters !eye_history",
    "45M red eye. Wife had sticky eyes": "red_eye=mild !discharge",
    "my baby poked me in the eye with her finger and it hurts": "blunt_injury eye_pain=unspecified",
    "Eye injury. My son got bleach in his eye": "chemical_splash",
    "Mi hija tiene el ojo rojo. Yo tengo diabetes": "red_eye=mild sex=female !systemic",
    "red eye. Could it be glaucoma? Will I go blind?": "red_eye=mild !eye_history !reduced_vision",
    "what could cause blurred vision?": "reduced_vision",
    "can stress cause these floaters?": "floaters",
    "I am afraid of losing my vision": "!reduced_vision",
    "I can't see far like I used to and it scares me": "reduced_vision",
    "I had an operation last year and have pain in the eye": "eye_pain=unspecified",
    "previous cataract surgery sudden loss of vision": "reduced_vision vision_onset=sudden",
    "I am worried about these floaters": "floaters",
    "I had a chemical burn as a child. Now my eyes are dry": "dryness !chemical_splash",
    "a two day history of flashes": "flashes floaters_duration=1_to_7_days",
}
DETAILS = {
    "RE blurred for 3 months. Both eyes red since Monday": (
        "vision_eyes=one vision_duration=over_1_month other_eyes=both other_duration=1_to_7_days"
    ),
    "My eye is sore. It started 3 weeks ago and is getting worse": (
        "pain_duration=1_to_4_weeks pain_worsening"
    ),
    "cataract surgery 3 weeks ago, now eye pain": (
        "surgery_elapsed=under_2_months surgery_days=21 !pain_duration"
    ),
    "bleach in eye 20 minutes ago": "chemical_time=under_1_hour",
    "blurred vision for 6/12": "vision_duration=over_1_month !acuity",
    "sudden loss of vision, lasted 5 minutes": "vision_onset=sudden vision_persistent=no !vision_duration",
    "both eyes itch. The left eye is very red": "red_eye=marked !other_eyes",
    "flashes every 2 days": "!vision_duration",
}
OLD_DATES = {
    "floaters for 2 years, curtain in right eye": (
        "floaters_duration=over_1_month !shadow_duration !vision_duration"
    ),
    "curtain, floaters 2 years": "!shadow_duration !vision_duration",
    "had floaters for years. Lots of new floaters": "!floaters_duration",
    "blurry vision for years, suddenly worse today": "vision_duration=under_1_day",
    "I have worn glasses for 10 years and my vision is blurry": "!vision_duration",
    "floaters for 10 years and they have suddenly increased": "floaters !floaters_duration",
    "blurry for years. I can't see anything out of my left eye": "reduced_vision !vision_duration",
    "eye pain for 2 months, severe since 5pm": "!pain_duration",
    "After 10 years of good sight I see a curtain": "field_defect !shadow_duration",
    "diabetes for 10 years, blurred vision": "!vision_duration",
}


def _check(answers, expected):
    for each in expected.split():
        id, _, value = each.removeprefix("!").partition("=")
        given = answers.get(id)
        written = "|".join(given) if isinstance(given, list) else str(given)
        assert written == ("None" if each.startswith("!") else value or "yes"), (id, dict(answers))


@pytest.mark.parametrize(("text", "expected"), (WORDS | GRAVEST | DENIAL | WHO_AND_WHEN | DETAILS).items())
def test_a_text_gives_its_answers(read, text, expected):
    _check(read(text).answers, expected)


@pytest.mark.parametrize(("text", "expected"), NO_DENIAL.items())
def test_what_only_looks_like_a_denial_denies_nothing(read, text, expected):
    _check(read(text).answers, expected)


@pytest.mark.parametrize(("text", "expected"), OLD_DATES.items())
def test_a_new_symptom_never_takes_an_old_date(read, text, expected):
    _check(read(text).answers, expected)


def test_a_nurses_note_gives_these_answers_and_no_others():
    complaint = eyedesk.read_complaint("64F RE F+F 2/7, no curtain, VA 6/18, hx LASIK")
    assert complaint.answers == {
        "age": 64,
        "sex": "female",
        "flashes": "yes",
        "floaters": "yes",
        "field_defect": "no",
        "vision_eyes": "one",
        "vision_duration": "1_to_7_days",
        "floaters_duration": "1_to_7_days",
        "acuity": 0.333,
        "eye_surgery": ["refractive"],
    }
    assert (complaint.side, complaint.language, complaint.unplaced) == ("right", "en", ())
    assert {each.id: each.words for each in complaint.mentions}["field_defect"] == "no curtain"
    assert eyedesk.assess(complaint.answers).level in ("orange", "red")


def test_words_that_gave_no_answer_are_listed_with_the_reason(read):
    text = "My eye is irritated. No pain, flashes, floaters. I used to get headaches. Is it glaucoma? "
    assert [(each.words, each.reason) for each in read(text + "My wife has a fever").unplaced] == [
        ("irritated", "no_question"),
        ("flashes", "unclear"),
        ("floaters", "unclear"),
        ("headaches", "past"),
        ("glaucoma", "fear"),
        ("fever", "other_person"),
    ]


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Hello. Zorbo went into my eye, please help", ["Zorbo went into my eye"]),
        ("his sister put *** on his eye", ["his sister put *** on his eye"]),
        ("zorbo fell in my eye", ["zorbo fell in my eye"]),
        ("a zorbo hit my eye", ["a zorbo hit my eye"]),
        ("me cayó zorbo en el ojo", ["me cayó zorbo en el ojo"]),
        ("sand went into my eye", []),
        ("a ball hit my eye", []),
        ("the pain went into my eye", []),
    ],
)
def test_an_accident_of_unknown_cause_is_listed(read, text, listed):
    assert [each.words for each in read(text).unplaced if each.reason == "unclear"] == listed


@pytest.mark.parametrize(
    ("text", "expected", "used"),
    [
        ("halos", "es-MX", "es"),
        ("halos", None, "en"),
        ("my eye is red", "es", "en"),
        ("ojo rojo", "fr", "es"),
    ],
)
def test_the_expected_language_gives_way_to_the_words(read, text, expected, used):
    assert read(text, expected).language == used


def test_the_result_is_frozen(read):
    complaint = read("red eye")
    with pytest.raises(dataclasses.FrozenInstanceError):
        complaint.side = "left"
    with pytest.raises(TypeError):
        complaint.answers["fever"] = "no"


def test_an_empty_text_gives_no_answers(read):
    assert read("").answers == read(" .\n").answers == {}


@pytest.mark.parametrize(
    ("text", "message"), [("a" * (MAX_CHARACTERS + 1), "10,000"), (None, "must be text")]
)
def test_what_cannot_be_read_is_refused(read, text, message):
    with pytest.raises(eyedesk.InputError, match=message):
        read(text)


def test_assessing_does_not_load_the_reader():
    script = "import sys, eyedesk; eyedesk.assess({'age': 1}); sys.exit('spellchecker' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
