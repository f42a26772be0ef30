"""Parses, evaluates, checks, extracts and exports three-valued rules. Knows nothing of eyes."""

from typing import TYPE_CHECKING

from eyedesk.lazy import on_first_use
from eyedesk.rules.checks import Finding, check
from eyedesk.rules.evaluator import FALSE, TRUE, UNKNOWN, Evaluator
from eyedesk.rules.exports import FORMATS, export, load
from eyedesk.rules.expression import All, AnyOf, Comparison, Expression, alternatives, comparisons, negate
from eyedesk.rules.parser import parse
from eyedesk.rules.ruleset import Rule, RuleSet
from eyedesk.rules.schema import Schema, Variable
from eyedesk.rules.wording import Names, sentence, symbols

if TYPE_CHECKING:
    from eyedesk.rules.extraction.estimator import RuleExtractor
    from eyedesk.rules.extraction.metrics import agreement, measure
    from eyedesk.rules.extraction.rule_list import extract_rules
    from eyedesk.rules.extraction.tree import InformationGainTree

# Extraction is imported when first used, because scikit-learn takes seconds to load.
__getattr__ = on_first_use(
    __name__,
    InformationGainTree="extraction.tree",
    RuleExtractor="extraction.estimator",
    agreement="extraction.metrics",
    extract_rules="extraction.rule_list",
    measure="extraction.metrics",
)

__all__ = [
    "FALSE",
    "FORMATS",
    "TRUE",
    "UNKNOWN",
    "All",
    "AnyOf",
    "Comparison",
    "Evaluator",
    "Expression",
    "Finding",
    "InformationGainTree",
    "Names",
    "Rule",
    "RuleExtractor",
    "RuleSet",
    "Schema",
    "Variable",
    "agreement",
    "alternatives",
    "check",
    "comparisons",
    "export",
    "extract_rules",
    "load",
    "measure",
    "negate",
    "parse",
    "sentence",
    "symbols",
]
