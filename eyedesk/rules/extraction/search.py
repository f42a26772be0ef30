"""Searches for the rule list that disagrees least with the teacher, by simulated annealing.

Greedy learners never revisit a choice, and with a dozen rules every choice matters. Here each round adds
rules, re-fits every condition given all the rest, reorders, and drops the rules that earn least.

A rule's *positives* are the rows that it would put right by covering them, and its *negatives* those that it
would put wrong. The ones that it does cover are its true and false positives.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import exp, inf

import numpy as np

from eyedesk.rules.extraction.bins import Bins, Condition
from eyedesk.rules.extraction.conditions import ConditionFinder
from eyedesk.rules.extraction.drafts import Bits, Draft, DraftRule, count, count_each

MAX_RULE_LENGTH = 8
PROPOSALS = 3
REMOVAL_CHANCE = 0.5
PENALTY_GAIN = 3.0
# Temperatures at the start, as shares of the errors per rule: for one edit, and for accepting a whole round.
EDIT_TEMPERATURE, ROUND_TEMPERATURE = 0.015, 0.15
GROWTH_NOISE = 0.025
# A condition must put right this share of the rows of an average rule, and a digit this share of that.
MIN_PENALTY, COMPLEXITY_SHARE = 0.001, 0.1


@dataclass(frozen=True)
class Limits:
    """Limits the learned rules, which are all but the fixed ones and the default."""

    rules: int
    conditions: float = inf
    mean_conditions: float = inf

    @property
    def mean_is_binding(self) -> bool:
        """Tells whether the limit on the mean is stricter than that on the total."""
        return self.mean_conditions * self.rules < self.conditions

    def excess(self, draft: Draft) -> float:
        """Returns how many conditions the draft has over its limit; negative if it has room."""
        return draft.conditions - min(self.conditions, self.mean_conditions * max(len(draft.learned), 1))


class Search:
    """Anneals a draft towards the fewest errors plus a penalty for each condition.

    With `floors`, labels rise in urgency, and a rule may precede the fixed rules that it outranks.
    """

    def __init__(self, bins: Bins, limits: Limits, random: np.random.Generator, *, floors: bool) -> None:
        self._limits, self._random, self._floors = limits, random, floors
        self._min_penalty = max(1.0, MIN_PENALTY * bins.codes.shape[1] / (limits.rules + 1))
        self._penalty = self._min_penalty
        self._temperature = 0.0
        self._finder = ConditionFinder(bins, self._min_penalty * COMPLEXITY_SHARE, random)

    def run(self, start: Draft, rounds: int) -> Draft:
        """Returns the best draft within the limits that these rounds find."""
        best = start.with_best_default()
        draft = self._initial_rules(best)
        for progress in np.linspace(0, 1, rounds):
            errors_per_rule = draft.errors / (len(draft.learned) + 1)
            self._temperature = EDIT_TEMPERATURE * errors_per_rule * (1 - progress)
            changed = self._round(draft)
            slack = ROUND_TEMPERATURE * errors_per_rule * (1 - progress) * self._random.exponential()
            if self._cost(changed, self._penalty) <= self._cost(draft, self._penalty) + slack:
                draft = changed
            # The penalty for a condition floats to the level at which the list just keeps to its limits.
            relative_excess = (self._limits.excess(draft) + 0.5) / (draft.conditions + 1)
            factor = exp(PENALTY_GAIN * max(relative_excess, -0.05))
            self._penalty = max(self._min_penalty, self._penalty * factor)
            if self._limits.excess(changed) <= 0:
                best = min(best, changed, key=lambda d: self._cost(d, self._min_penalty))
        return min(map(self._prune, (best, draft)), key=lambda d: self._cost(d, self._min_penalty))

    def _round(self, draft: Draft) -> Draft:
        swaps = 1 + self._limits.rules // 20
        if draft.learned and self._random.random() < REMOVAL_CHANCE:
            draft = self._refit(draft.without(self._random.choice(draft.learned)).with_best_default())
        draft = self._refit(self._add(draft, swaps + self._limits.rules - len(draft.learned)))
        for _ in range(min(3 * swaps, len(draft.learned))):
            position = self._random.choice(draft.learned)
            draft = self._insert_best(draft.without(position), [draft.rules[position]])
        return self._refit(self._drop_rules(draft))

    def _cost(self, draft: Draft, penalty: float) -> float:
        return draft.errors + sum(self._rule_penalty(rule, penalty) for rule in draft.rules)

    def _rule_penalty(self, rule: DraftRule, penalty: float) -> float:
        # Under a limit on the mean, a rule brings its own allowance: dropping a short one would not help.
        allowance = self._limits.mean_conditions if self._limits.mean_is_binding else 0
        length = len(rule.conditions)
        return self._min_penalty * length + (penalty - self._min_penalty) * max(length - allowance, 0)

    def _initial_rules(self, draft: Draft) -> Draft:
        for _ in range(4):
            room = self._limits.rules - len(draft.learned)
            draft = self._refit(self._add(draft, min(room, self._limits.rules // 4 + 1)))
        return self._drop_rules(draft)

    def _add(self, draft: Draft, rules: int) -> Draft:
        failures = 0
        while rules > 0 and failures < max(3, self._limits.rules // 40) and draft.errors:
            grown = self._insert_best(draft, [self._propose(draft) for _ in range(PROPOSALS)])
            if grown.errors < draft.errors:
                draft, rules, failures = grown, rules - 1, 0
            else:
                failures += 1
        return draft

    def _first_allowed_position(self, draft: Draft, label: int) -> int:
        ahead = (
            position + 1
            for position, rule in enumerate(draft.rules)
            if rule.fixed and (rule.label >= label or not self._floors)
        )
        return max(ahead, default=0)

    def _insert_best(self, draft: Draft, candidates: list[DraftRule]) -> Draft:
        """Puts the best of the candidates in its best position."""
        options = []
        for rule in candidates:
            earliest = self._first_allowed_position(draft, rule.label)
            gains = draft.insertion_gains(rule)[earliest:] - self._penalty * len(rule.conditions)
            gains += (self._temperature + 0.01) * self._random.gumbel(size=len(gains)) * 0.3
            options.append((gains.max(), earliest + int(gains.argmax()), rule))
        _, position, rule = max(options, key=lambda option: option[0])
        return draft.inserting(position, rule)

    def _propose(self, draft: Draft) -> DraftRule:
        """Grows a new rule for a label that is often missed, for a position drawn at random."""
        missed = count_each(draft.classes & draft.wrong)
        label = int(self._random.choice(len(missed), p=missed / missed.sum()))
        position = int(
            self._random.integers(self._first_allowed_position(draft, label), len(draft.rules) + 1)
        )
        positives, negatives = draft.targets(label, draft.reaching(position), draft.correct)
        conditions: tuple[Condition, ...] = ()
        best, best_gain = conditions, -inf
        true_pos, false_pos = positives, negatives
        n_true, n_false = count(true_pos), count(false_pos)
        while n_true > max(best_gain, 0) and len(conditions) < MAX_RULE_LENGTH:
            # While negatives far outnumber positives, counting them in full would exclude every row.
            weight = min(1.0, n_true / (n_false + 1) * self._random.uniform(1, 2))
            noise = GROWTH_NOISE * n_true
            conditions += (self._finder.best(true_pos, false_pos, negative_weight=weight, noise=noise),)
            cover = self._finder.cover(conditions)
            true_pos, false_pos = positives & cover, negatives & cover
            n_true, n_false = count(true_pos), count(false_pos)
            if (gain := n_true - n_false - self._penalty * len(conditions)) > best_gain:
                best, best_gain = conditions, gain
        return self._refit_rule(DraftRule(best, label, self._finder.cover(best)), positives, negatives)

    def _refit(self, draft: Draft, edit: Callable[[DraftRule, Bits, Bits], DraftRule] | None = None) -> Draft:
        """Edits each rule in turn, given the rows that it would put right and those it would put wrong."""
        reaching, rules = draft.reaching(0), []
        for rule, correct_later in zip(draft.rules, draft.correct_from[1:], strict=True):
            if not rule.fixed:
                rule = (edit or self._refit_rule)(rule, *draft.targets(rule.label, reaching, correct_later))
            rules.append(rule)
            reaching = reaching & ~rule.cover
        return replace(draft, rules=tuple(rules)).with_best_default()

    def _refit_rule(self, rule: DraftRule, positives: Bits, negatives: Bits) -> DraftRule:
        """Keeps, replaces or drops each condition in turn, then tries one more."""
        finder, kept, waiting = self._finder, tuple[Condition, ...](), rule.conditions
        for _ in range(min(len(waiting) + 1, MAX_RULE_LENGTH)):
            current, waiting = waiting[:1], waiting[1:]
            others = finder.cover(kept + waiting)
            true_pos, false_pos = positives & others, negatives & others
            proposal = finder.best(true_pos, false_pos, noise=self._temperature)
            scores: dict[tuple[Condition, ...], float] = {(): count(true_pos) - count(false_pos)}
            for condition in dict.fromkeys((*current, proposal)):
                cover = finder.cover((condition,))
                cost = self._penalty + finder.complexity(condition)
                scores[(condition,)] = count(true_pos & cover) - count(false_pos & cover) - cost
            kept += max(scores, key=lambda option: scores[option] + self._temperature * self._random.gumbel())
        return DraftRule(kept, rule.label, finder.cover(kept))

    def _drop_rules(self, draft: Draft) -> Draft:
        while draft.learned:
            gains = draft.gains()
            net_gain, position = min(
                (gains[at] - self._rule_penalty(draft.rules[at], self._penalty), at) for at in draft.learned
            )
            if net_gain > 0 and len(draft.learned) <= self._limits.rules:
                break
            draft = draft.without(position)
        return draft.with_best_default()

    def _prune(self, draft: Draft) -> Draft:
        """Drops whatever gains less than its penalty, and raises the penalty until the limits are met."""
        self._penalty = self._min_penalty
        while True:
            shorter = self._drop_rules(self._refit(draft, self._prune_rule))
            if (shorter.conditions, len(shorter.rules)) == (draft.conditions, len(draft.rules)):
                if self._limits.excess(shorter) <= 0:
                    return shorter
                self._penalty *= 1.1
            draft = shorter

    def _prune_rule(self, rule: DraftRule, positives: Bits, negatives: Bits) -> DraftRule:
        for position in reversed(range(len(rule.conditions))):
            rest = rule.conditions[:position] + rule.conditions[position + 1 :]
            cover = self._finder.cover(rest)
            added = cover & ~rule.cover
            if count(added & negatives) - count(added & positives) < self._penalty:
                rule = DraftRule(rest, rule.label, cover)
        return rule
