"""The five jobs, by name."""

from dataclasses import replace
from functools import partial
from typing import Any

from eyedesk.acuity.job import JOB as ACUITY
from eyedesk.assessment.harness import Harness
from eyedesk.diagnosis.job import JOB as DIAGNOSIS
from eyedesk.errors import InputError
from eyedesk.iol.job import JOB as IOL
from eyedesk.knowledge import load_knowledge
from eyedesk.models.job import Job
from eyedesk.retreatment.job import JOB as RETREATMENT
from eyedesk.triage.job import JOB as TRIAGE

JOBS: dict[str, Job[Any]] = {job.name: job for job in (TRIAGE, DIAGNOSIS, RETREATMENT, IOL, ACUITY)}


def get_job(name: str, harness: Harness | None = None) -> Job[Any]:
    """Return a job whose functions are ready to call.

    Triage and diagnosis work in a `harness`, by default of the bundled knowledge and models.
    """
    if (job := JOBS.get(name)) is None:
        raise InputError(f"there is no job '{name}'; use {', '.join(JOBS)}")
    if job.is_tool:
        return job
    harness = harness or Harness(load_knowledge())
    return replace(
        job,
        train=partial(job.train, harness=harness),
        evaluate=partial(job.evaluate, harness=harness),
        template=partial(job.template, harness.knowledge),
    )
