"""Which eye's acuity and pinhole are assessed."""

import pytest

from eyedesk.clinic.examination import Examination
from eyedesk.errors import FieldError


@pytest.mark.parametrize(
    ("eye", "right", "left", "expected"),
    [
        ("right", "6/60 PH 6/12", "6/6", (0.1, 1, 0.5)),
        ("left", "6/60 PH 6/12", "6/6", (1, 0.1, None)),
        (None, "6/12 PH 6/6", "6/60 PH 6/24", (0.1, 0.5, 0.25)),
        ("both", "6/60 PH 6/6", "6/60 NIPH", (0.1, 0.1, 0.1)),
        ("right", "PH 6/12", "", (None, None, 0.5)),
    ],
)
def test_the_pinhole_is_the_affected_eyes_and_never_its_acuity(eye, right, left, expected):
    answers = Examination(eye=eye, acuity_right=right, acuity_left=left).answers
    assert tuple(map(answers.get, ("acuity", "acuity_other_eye", "pinhole_acuity"))) == expected


@pytest.mark.parametrize(
    ("eye", "left", "expected"),
    [
        ("right", "HM", {"acuity_other_eye": 0.005}),
        (None, "6/6", {"acuity_other_eye": 1}),
        ("both", "HM", {"acuity": 0.005}),
        (None, "", {}),
    ],
)
def test_unable_is_kept_as_written_and_is_neither_normal_nor_blind(eye, left, expected):
    examination = Examination(eye=eye, acuity_right="Unable", acuity_left=left)
    assert (examination.acuity_right, examination.answers) == ("Unable", expected)


def test_a_side_that_contradicts_its_box_is_refused():
    assert Examination.read({"acuity_right": "20/40 OD"}).answers == {"acuity": 0.5}
    with pytest.raises(FieldError) as refusal:
        Examination.read({"acuity_right": "20/40 OS", "acuity_left": "6/6 OU"})
    assert refusal.value.problems == {
        "acuity_right": "this names the left eye, but the box is for the right eye",
        "acuity_left": "this names both eyes, but the box is for the left eye",
    }
