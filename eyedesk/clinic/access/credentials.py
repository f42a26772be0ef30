"""Passwords and random secrets. Only their hashes are stored."""

import hashlib
import secrets
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from eyedesk.errors import FieldError

SHORTEST_PASSWORD = 12
LONGEST_PASSWORD = 200
_FEWEST_DIFFERENT_CHARACTERS = 6

hasher = PasswordHasher()


def new_secret() -> str:
    """Return 256 random bits as text that is safe in a URL."""
    return secrets.token_urlsafe(32)


def digest(text: str) -> str:
    """Return a fast hash, which is enough for a random secret because no word list can guess one."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def hash_password(password: str, username: str) -> str:
    """Return a password's Argon2 hash. Raises `FieldError` if it is too short, long or easy to guess."""
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise FieldError(password=f"use {SHORTEST_PASSWORD} to {LONGEST_PASSWORD} characters")
    rest = password.casefold().replace(username, "").replace("password", "").replace("123456", "")
    if len(set(rest)) < _FEWEST_DIFFERENT_CHARACTERS:
        raise FieldError(password="this is too easy to guess; try three unrelated words")
    return hasher.hash(_typed(password))


def is_password(password: str, password_hash: str | None) -> bool:
    """Say whether a password matches a hash.

    It takes as long when there is no such account, so that the time does not tell who has one.
    """
    try:
        return hasher.verify(password_hash or _decoy(), _typed(password))
    except (VerificationError, InvalidHashError):
        return False


def _typed(password: str) -> bytes:
    # Keyboards differ in how they compose an accented letter.
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


@cache
def _decoy() -> str:
    return hasher.hash(new_secret())
