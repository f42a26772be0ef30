"""The addresses that are printed on a terminal."""

from eyedesk.clinic import Clinic
from eyedesk.clinic.access import staff
from eyedesk.clinic.errors import StorageError


def link(address: str, secret: str) -> str:
    return f"{address.rstrip('/')}/staff/welcome/{secret}"


def greeting(clinic: Clinic, address: str) -> str:
    """Opens the records, migrating them if need be, and says how staff get in."""
    try:
        secret = staff.set_up_secret(clinic)
    except StorageError as error:
        return (
            f"{error} ({clinic.database}) The patient's form works; the staff's pages will when it is back."
        )
    if secret:
        return f"To set up the clinic, open this one-time link: {link(address, secret)}"
    return f"Staff sign in at {address}/staff"
