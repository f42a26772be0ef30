"""Makes a form that creates a secret idempotent: sent again, it gets the same secret and does nothing.

After a double click the browser shows only the second reply, and a secret is stored only as its hash. So the
secret is derived from a random key in the form and a random salt in the database, and can be derived again.
"""

import base64
import hmac
import json
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy.orm import Session

from eyedesk.clinic.access.credentials import digest, new_secret
from eyedesk.clinic.context import Clinic
from eyedesk.clinic.storage.database import take_lock
from eyedesk.clinic.storage.tables import SentForm
from eyedesk.errors import InputError

SHOWN_AGAIN_FOR = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class FormSecret:
    """The secret for a form, and whether the form has been sent before."""

    secret: str
    is_repeat: bool


def secret_for(clinic: Clinic, session: Session, key: str | None, *request: object) -> FormSecret:
    """Return the secret for the form with this `key` and `request`. With no key, nothing is a repeat.

    Raises `InputError` for a late repeat, such as Back and Reload on a screen that was left open.
    """
    if not key:
        return FormSecret(new_secret(), is_repeat=False)
    take_lock(session, "sent forms")
    form = json.dumps([key, *request])
    earlier = session.get(SentForm, digest(form))
    if earlier and clinic.now() - earlier.sent_at > SHOWN_AGAIN_FOR:
        raise InputError("This form has already been sent, so nothing was done again.")
    sent = earlier or SentForm(digest=digest(form), salt=new_secret(), sent_at=clinic.now())
    session.add(sent)
    derived = hmac.digest(sent.salt.encode(), form.encode(), "sha256")
    return FormSecret(base64.urlsafe_b64encode(derived).decode().rstrip("="), is_repeat=earlier is not None)
