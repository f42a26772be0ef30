"""Takes out what simulated patients leave unsaid, are not asked, or are unsure of."""

import numpy as np

from eyedesk.answers.cohort.patients import GROUPS, Floats, Patients

NOT_SURE = 0.02
SKIPS_MANY = 0.06

# How often a history leaves out a detail, by its true answer: people say "worse", and seldom "no worse".
_LEFT_OUT = {
    "eyes": {"one": 0.12, "both": 0.3},
    "onset": {"sudden": 0.15, "gradual": 0.45},
    "persistent": {"yes": 0.22, "no": 0.15},
    "worsening": {"yes": 0.4, "no": 0.92},
}
_LEFT_OUT_IF_VAGUE = {
    "eyes": {"one": 0.4, "both": 0.5},
    "onset": {"sudden": 0.45, "gradual": 0.92},
    "persistent": {"yes": 0.88, "no": 0.45},
    "worsening": {"yes": 0.7, "no": 0.97},
}


def leave_gaps(patients: Patients) -> None:
    """Make some of each patient's answers unknown, in place."""
    terse, vague, score = 1.6 - 1.2 * patients.candour, patients.vague, patients.column("pain_score")
    in_history: dict[str, Floats | float] = {
        "age": np.where(vague, 0.6, 0.14 * terse**2),
        "sex": np.where(vague, 0.65, 0.14 * terse**2),
        "acuity": np.where(vague, 0.98, 0.62 * terse**0.5),
        "surgery_elapsed": np.where(vague, 0.4, 0.1),
        "pain_score": np.where(score >= 7, 0.4, np.where(score == 0, 1, np.where(vague, 0.95, 0.75))),
        **{f"{group}_duration": np.where(vague, 0.55, 0.24 * terse) for group in GROUPS},
    }
    skips = np.where(patients.chance(SKIPS_MANY), patients.random.uniform(0.1, 0.7, patients.size), 0)
    for id, question in patients.knowledge.questions.items():
        left_out, detail = in_history.get(id, 0.0), id.partition("_")[2]
        for value, rate in _LEFT_OUT.get(detail, {}).items() if question.detail else ():
            rates = np.where(vague, _LEFT_OUT_IF_VAGUE[detail][value], rate ** (1 / terse))
            left_out = np.where(patients.says(id, value), rates, left_out)
        unsure = NOT_SURE * (
            3 if question.detail else 0.25 if id in patients.knowledge.gravest_questions else 1
        )
        gap = patients.chance(np.where(patients.asked, 0.85 if id == "acuity" else unsure, left_out))
        if question.absent and not question.several:
            # People skip what does not concern them far more often than what brought them.
            gap |= patients.chance(skips * np.where(patients.says(id, question.absent), 1, 0.25))
        else:
            gap |= patients.chance(skips)
        patients.matrix[gap | (question.optional & ~patients.optional_asked), patients.schema.columns[id]] = (
            np.nan
        )
