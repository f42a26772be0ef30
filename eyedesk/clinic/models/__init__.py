"""The clinic's models, for all five jobs: their training, the gate, activation, and those in use.

Where a function takes `installed`, that is the assessor with which the server starts. An activated triage
or diagnosis model stands in for one of its two. The tools have no installed model.
"""

from eyedesk.clinic.models.trainings import adopt

__all__ = ["adopt"]
