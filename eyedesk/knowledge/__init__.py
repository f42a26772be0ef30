"""Questions, conditions, red flags and advice: the data files, their schema and their loader."""

from eyedesk.knowledge.base import Knowledge
from eyedesk.knowledge.levels import GREEN, LEVELS, ORANGE, RANK, RED, YELLOW, Level
from eyedesk.knowledge.loader import load_knowledge

__all__ = ["GREEN", "LEVELS", "ORANGE", "RANK", "RED", "YELLOW", "Knowledge", "Level", "load_knowledge"]
