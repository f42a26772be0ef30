from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace

import pytest

from eyedesk.clinic import Permission, audit_search, settings
from eyedesk.clinic.access import devices, limits, sign_ins, staff, tokens
from eyedesk.clinic.access.credentials import hash_password
from eyedesk.clinic.errors import NotAllowed, NotFound, TooManyAttempts
from eyedesk.clinic.patients.details import PatientDetails
from eyedesk.clinic.storage.tables import ApiToken
from eyedesk.clinic.visits import hand_ins
from eyedesk.errors import FieldError, InputError
from tests.clinic.samples import ADMINISTRATOR, GREEN, NURSE, PASSWORD, employ, set_up, trail

FIRST = staff.Account(username="First", name="First Account", roles=("nurse",))
quick = pytest.mark.usefixtures("quick_passwords")


def change(clinic, who, **changes):
    """Change an account from a form that was opened when it was new."""
    opened = staff.Profile(name=who.name, roles=who.roles, active=True)
    return staff.change(
        clinic, ADMINISTRATOR, who.staff_id, opened, staff.Profile.read(dict(opened) | changes)
    )


def guesses_allowed(clinic, addresses, username="nurse", **where):
    """Guess once from each address, and count the guesses that were checked."""
    checked = 0
    for address in addresses:
        with suppress(TooManyAttempts):
            try:
                sign_ins.authenticate(clinic, username, "a wrong guess", address, **where)
            except NotAllowed:
                checked += 1
    return checked


def twice_at_once(job):
    with ThreadPoolExecutor(2) as pool:
        return [each.result() for each in (pool.submit(job), pool.submit(job))]


def test_passwords_are_hashed_with_argon2id_at_full_strength():
    assert hash_password(PASSWORD, "nurse").startswith("$argon2id$v=19$m=65536,t=3,")


@pytest.mark.parametrize(
    "password", ["short words", "password123456", "aaaabbbbcccc", "nursenurse12", "x" * 999]
)
def test_a_weak_password_is_refused(password):
    with pytest.raises(FieldError, match="password"):
        hash_password(password, "nurse")


@quick
def test_the_set_up_link_works_once_whichever_worker_printed_it(clinic):
    one, other = staff.set_up_secret(clinic), staff.set_up_secret(clinic)
    assert staff.set_up(clinic, one, FIRST, PASSWORD).roles == ("administrator", "nurse")
    for secret in (one, other, "guess"):
        with pytest.raises(NotFound):
            staff.set_up(clinic, secret, FIRST, PASSWORD)
    assert staff.set_up_secret(clinic) is None
    assert sign_ins.authenticate(clinic, " FIRST", PASSWORD, "here").handle == "first"


@quick
def test_a_personal_link_expires_and_makes_no_administrator(sqlite_clinic, clock):
    secret = staff.add(sqlite_clinic, ADMINISTRATOR, FIRST)
    with pytest.raises(NotFound):
        staff.set_up(sqlite_clinic, secret, FIRST, PASSWORD)
    clock.advance(hours=staff.LINK_HOURS)
    with pytest.raises(NotFound):
        staff.choose_password(sqlite_clinic, secret, PASSWORD)


@quick
def test_only_activity_keeps_a_sign_in_alive(clinic, clock):
    nurse = employ(clinic, "nurse")
    working, watching = sign_ins.start(clinic, nurse), sign_ins.start(clinic, nurse)
    clock.advance(minutes=14)
    assert sign_ins.resume(clinic, working) == sign_ins.resume(clinic, watching, active=False) == nurse
    clock.advance(minutes=1)
    assert (sign_ins.resume(clinic, working), sign_ins.resume(clinic, watching)) == (nurse, None)


@quick
def test_disabling_resetting_or_changing_a_password_signs_the_person_out(clinic):
    employ(clinic, "administrator")
    for number, shut_out in enumerate(
        [
            lambda who: change(clinic, who, active=False),
            lambda who: staff.reset_password(clinic, ADMINISTRATOR, who.staff_id),
            lambda who: sign_ins.change_password(
                clinic, sign_ins.start(clinic, who), PASSWORD, "three other words", "here"
            ),
        ]
    ):
        nurse = employ(clinic, "nurse", f"nurse{number}")
        secret = sign_ins.start(clinic, nurse)
        shut_out(nurse)
        assert sign_ins.resume(clinic, secret) is None
        with pytest.raises(NotAllowed):
            sign_ins.authenticate(clinic, nurse.handle, PASSWORD, "here")


@quick
def test_the_last_administrator_cannot_be_removed_but_can_be_recovered(clinic):
    administrator = employ(clinic, "administrator")
    with pytest.raises(FieldError, match="keep one administrator"):
        change(clinic, administrator, roles={"nurse"})
    secret = staff.recover_administrator(clinic, "administrator")
    assert staff.choose_password(clinic, secret, "three other words") == administrator


@quick
def test_guessing_is_limited_across_workers_and_spares_colleagues(clinic, open_clinic, database_url, clock):
    employ(clinic, "nurse")
    employ(clinic, "clinician")
    workers = [clinic, open_clinic(database_url)]
    for attempt in range(limits.WRONG_PASSWORDS_HERE.attempts):
        with pytest.raises(NotAllowed):
            sign_ins.authenticate(workers[attempt % 2], "nurse", "a wrong guess", "ward")
    with pytest.raises(TooManyAttempts, match="5 min"):
        sign_ins.authenticate(clinic, "nurse", PASSWORD, "ward")
    for _ in range(limits.WRONG_PASSWORDS_HERE.attempts + 1):
        sign_ins.authenticate(clinic, "clinician", PASSWORD, "ward")
    sign_ins.authenticate(clinic, "nurse", PASSWORD, "elsewhere")
    clock.advance(minutes=5)
    sign_ins.authenticate(clinic, "nurse", PASSWORD, "ward")


@quick
def test_a_stale_change_keeps_what_others_changed_meanwhile(clinic):
    employ(clinic, "administrator")
    nurse = employ(clinic, "nurse")
    change(clinic, nurse, active=False, roles={"clinician"})
    saved = change(clinic, nurse, name="New Name", roles={"nurse", "administrator"})
    assert (saved.name, saved.roles, saved.active) == ("New Name", ["administrator", "clinician"], False)
    with pytest.raises(FieldError, match="somebody else has made it New Name"):
        change(clinic, nurse, name="Third Name")


@quick
def test_a_link_that_does_not_work_says_why(sqlite_clinic, clock):
    def refused(secret, reason):
        with pytest.raises(NotFound, match=reason):
            staff.invited(clinic, secret)

    clinic = sqlite_clinic
    employ(clinic, "administrator")
    nurse = employ(clinic, "nurse")
    first, second = (staff.reset_password(clinic, ADMINISTRATOR, nurse.staff_id) for _ in range(2))
    refused(first, "withdrawn")
    staff.choose_password(clinic, second, PASSWORD)
    refused(second, "has been used")
    third = staff.reset_password(clinic, ADMINISTRATOR, nurse.staff_id)
    disabled = staff.Profile(**staff.profile_of(change(clinic, nurse, active=False)))
    refused(third, "account is disabled")
    with pytest.raises(InputError, match="a link would not work"):
        staff.reset_password(clinic, ADMINISTRATOR, nurse.staff_id)
    staff.change(
        clinic, ADMINISTRATOR, nurse.staff_id, disabled, disabled.model_copy(update={"active": True})
    )
    refused(third, "withdrawn")
    clock.advance(hours=staff.LINK_HOURS)
    refused(third, "out of date")


@quick
def test_a_stranger_cannot_lock_a_nurse_out_of_her_own_desk(clinic):
    nurse, clinician = employ(clinic, "nurse"), employ(clinic, "clinician")
    desk, other_desk = devices.remember(clinic, nurse, None), devices.remember(clinic, clinician, None)
    assert guesses_allowed(clinic, ["ward"] * 8 + [f"192.0.2.{n}" for n in range(60)]) == 60
    with suppress(TooManyAttempts):
        for _ in range(limits.WRONG_PASSWORDS_FROM_ADDRESS.attempts):
            limits.spend(clinic, {limits.WRONG_PASSWORDS_FROM_ADDRESS: "ward"})

    assert sign_ins.authenticate(clinic, "nurse", PASSWORD, "ward", device=desk) == nurse
    assert sign_ins.authenticate(clinic, "nurse", PASSWORD, "ward", host=clinician) == nurse
    for unknown in (None, "made up", other_desk):
        with pytest.raises(TooManyAttempts):
            sign_ins.authenticate(clinic, "nurse", PASSWORD, "ward", device=unknown)


@quick
def test_guessing_is_limited_at_known_desks_and_on_a_colleagues_screen(sqlite_clinic):
    nurse, clinician = employ(sqlite_clinic, "nurse"), employ(sqlite_clinic, "clinician")
    desks = [devices.remember(sqlite_clinic, nurse, None) for _ in range(9)]
    allowed = [guesses_allowed(sqlite_clinic, ["ward"] * 9, device=desk) for desk in desks]
    assert allowed == [8] * 7 + [4, 0]
    allowed = [guesses_allowed(sqlite_clinic, ["ward"] * 9, f"user{n}", host=clinician) for n in range(9)]
    assert allowed == [8] * 7 + [4, 0]


@quick
def test_a_desk_is_shared_and_is_forgotten_with_time_or_a_disabled_account(sqlite_clinic, clock):
    def known():
        with sqlite_clinic.database.reading() as session:
            return [devices.is_known(sqlite_clinic, session, who.staff_id, desk) for who in people]

    people = [employ(sqlite_clinic, role) for role in ("nurse", "administrator")]
    desk = devices.remember(sqlite_clinic, people[0], "chosen by the browser")
    assert devices.remember(sqlite_clinic, people[1], desk) == desk != "chosen by the browser"
    change(sqlite_clinic, people[0], active=False)
    assert known() == [False, True]
    clock.advance(days=devices.KNOWN_FOR.days)
    assert known() == [False, False]


@quick
def test_a_password_reset_lifts_a_lock_out(sqlite_clinic):
    nurse = employ(sqlite_clinic, "nurse")
    assert guesses_allowed(sqlite_clinic, ["ward"] * 8 + [f"192.0.2.{n}" for n in range(60)]) == 60
    link = staff.reset_password(sqlite_clinic, ADMINISTRATOR, nurse.staff_id)
    staff.choose_password(sqlite_clinic, link, PASSWORD)
    assert sign_ins.authenticate(sqlite_clinic, "nurse", PASSWORD, "ward") == nurse


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("2001:db8:0:1::1", "2001:DB8:0:1:ffff::2", True),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", False),
        ("fe80::1%eth0", "fe80::2", True),
        ("::ffff:192.0.2.1", "192.0.2.1", True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
@quick
def test_the_addresses_of_one_sender_share_each_allowance(sqlite_clinic, one, other, same):
    assert guesses_allowed(sqlite_clinic, [one] * 8 + [other]) == (8 if same else 9)
    limit, spent = replace(limits.HAND_INS_FROM_ADDRESS, attempts=1), 0
    with suppress(TooManyAttempts):
        for address in (one, other):
            limits.spend(sqlite_clinic, {limit: address})
            spent += 1
    assert spent == (1 if same else 2)


@quick
def test_two_requests_at_once_from_one_form_do_its_work_once(clinic, clock):
    wanted = tokens.NewToken(name="Records system", role="nurse")
    (token,) = set(twice_at_once(lambda: tokens.issue(clinic, ADMINISTRATOR, wanted, key="a")))
    (_,) = set(twice_at_once(lambda: staff.add(clinic, ADMINISTRATOR, FIRST, key="b")))
    (link,) = set(twice_at_once(lambda: staff.reset_password(clinic, ADMINISTRATOR, 1, key="c")))
    here = sign_ins.start(clinic, staff.choose_password(clinic, link, PASSWORD))
    twice_at_once(lambda: sign_ins.change_password(clinic, here, PASSWORD, "three other words", "ward"))
    actions = [entry.action for entry in trail(clinic)]
    assert actions[::-1] == [
        *("issued a token", "added an account", "reset a password"),
        *("chose a password", "signed in", "chose a password"),
    ]
    assert tokens.authenticate(clinic, token)
    clock.advance(seconds=20)
    assert sign_ins.resume(clinic, here) is None


def test_a_password_typed_as_a_username_is_not_kept(sqlite_clinic):
    with pytest.raises(NotAllowed):
        sign_ins.authenticate(sqlite_clinic, PASSWORD, "", "ward")
    assert trail(sqlite_clinic)[0].detail == "for an unknown account, from ward"


def test_a_waiting_room_behind_one_address_can_hand_in_but_a_flood_cannot(sqlite_clinic):
    set_up(sqlite_clinic, accept_hand_ins=True)

    def send(address):
        return hand_ins.hand_in(sqlite_clinic, PatientDetails(name="x"), GREEN, consent=True, address=address)

    assert len({send("waiting room") for _ in range(60)}) == 60
    for _ in range(limits.HAND_INS_FROM_ADDRESS.attempts - 60):
        limits.spend(sqlite_clinic, {limits.HAND_INS_FROM_ADDRESS: "waiting room"})
    with pytest.raises(TooManyAttempts):
        send("waiting room")
    assert send("home")


def test_a_token_is_stored_hashed_and_can_be_revoked(clinic):
    secret = tokens.issue(clinic, ADMINISTRATOR, tokens.NewToken(name="Records system", role="nurse"))
    holder = tokens.authenticate(clinic, secret)
    assert holder.may(Permission.TRIAGE)
    assert not holder.may(Permission.CLOSE_VISITS)
    with clinic.database.reading() as session:
        assert secret[-20:] not in str(session.execute(ApiToken.__table__.select()).all())
    tokens.TOKENS.revoke(clinic, ADMINISTRATOR, 1)
    assert tokens.authenticate(clinic, secret) is None


def test_only_an_administrator_administers(sqlite_clinic):
    for job, *arguments in [
        *(
            (staff.add, FIRST),
            (staff.everyone,),
            (staff.reset_password, 1),
            (audit_search.search, audit_search.Filter()),
            (tokens.TOKENS.revoke, 1),
        ),
        *((tokens.issue, tokens.NewToken(name="x", role="nurse")), (settings.change, settings.Settings())),
    ]:
        with pytest.raises(NotAllowed):
            job(sqlite_clinic, NURSE, *arguments)


def test_workers_share_a_secret_that_no_other_clinic_has(clinic, open_clinic, database_url, sqlite_clinic):
    secret = settings.cookie_secret(clinic)
    assert (
        settings.cookie_secret(open_clinic(database_url)) == secret != settings.cookie_secret(sqlite_clinic)
    )
