import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eyedesk.errors import InputError
from eyedesk.iol.constants import optimise_constants
from eyedesk.iol.formulas import AT_THE_CUSP, FITS_NO_FORMULA, FORMULAS

REFERENCE = Path(__file__).with_name("reference_values.csv")
CONSTANTS = {"a_constant": 119.0, "pacd": 5.64, "sf": 1.84, "a0": -0.769, "a1": 0.234, "a2": 0.217}
CONSTANTS |= {"castrop_c": 0.424, "castrop_h": -0.312, "castrop_r": 0.077}

every_formula = pytest.mark.parametrize("formula", FORMULAS.values(), ids=FORMULAS)
eyes = st.fixed_dictionaries(
    {"al": st.floats(15, 38), "k": st.floats(30, 58), "acd": st.floats(1.5, 5), "lt": st.floats(2.5, 6.5)}
)


def reference_for(formula):
    with REFERENCE.open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["formula"] == formula.name]
    numbers = set(rows[0]) - {"id", "formula", "branch"}
    columns = {name: np.array([float(row[name] or "nan") for row in rows]) for name in numbers}
    return columns, [row["branch"] for row in rows]


def simulated_eyes(count):
    normal = np.random.default_rng(0).normal
    spread = {"al": (23.5, 1.2), "k": (43.5, 1.5), "acd": (3.1, 0.4), "lt": (4.5, 0.4)}
    return {name: normal(*figures, count) for name, figures in spread.items()}


@every_formula
def test_powers_and_refractions_match_the_reference_values(formula):
    table, _ = reference_for(formula)
    for found, expected in (
        (formula.power(table, table, table["target"]), table["expected_power"]),
        (formula.refraction(table, table, table["implanted"]), table["expected_refraction"]),
    ):
        known = ~np.isnan(expected)
        assert found[known] == pytest.approx(expected[known], abs=0.01)


@every_formula
def test_only_srkt_at_its_cusp_is_unfit_for_a_reference_eye(formula):
    table, branches = reference_for(formula)
    assert formula.unfit(table).tolist() == [AT_THE_CUSP if "H_over_5.5" in b else "" for b in branches]


@every_formula
@settings(derandomize=True, max_examples=40, deadline=None)
@given(eye=eyes, target=st.floats(-6, 3))
def test_the_power_for_a_target_gives_that_target_and_more_power_gives_more_myopia(formula, eye, target):
    power = formula.power(eye, CONSTANTS, target)
    assert formula.refraction(eye, CONSTANTS, power) == pytest.approx(target, abs=1e-8)
    assert formula.refraction(eye, CONSTANTS, power + 0.5) < target


@every_formula
def test_a_formula_fits_one_refractive_history_only(formula):
    histories = np.array(["none", "myopic_laser", *FITS_NO_FORMULA])
    fit = histories[formula.unfit({"al": 25.0, "k": 41.0, "history": histories}) == ""]
    assert fit.tolist() == ["myopic_laser" if formula.name in ("haigis_l", "shammas_pl") else "none"]


@every_formula
def test_there_is_no_default_constant(formula):
    with pytest.raises(InputError, match=f"needs {formula.constants[0]}"):
        formula.power(simulated_eyes(1), {}, 0)


@every_formula
def test_optimising_finds_the_constants_that_made_the_outcomes(formula):
    many = simulated_eyes(300)
    implanted = np.round(2 * formula.power(many, CONSTANTS, -0.5)) / 2
    achieved = formula.refraction(many, CONSTANTS, implanted)
    many["al"][0] = np.nan
    found = optimise_constants(formula, many, implanted, achieved)
    assert found == pytest.approx({name: CONSTANTS[name] for name in formula.constants}, abs=1e-4)


def test_few_eyes_move_only_one_of_three_constants_and_still_remove_the_bias():
    few, haigis = simulated_eyes(60), FORMULAS["haigis"]
    implanted = haigis.power(few, CONSTANTS, 0)
    achieved = np.random.default_rng(1).normal(-0.46, 0.4, 60)
    found = optimise_constants(haigis, few, implanted, achieved)
    assert (found["a1"], found["a2"]) == (0.4, 0.1)
    assert (achieved - haigis.refraction(few, found, implanted)).mean() == pytest.approx(0, abs=1e-6)
