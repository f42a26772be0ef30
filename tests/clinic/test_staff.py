import pytest

from eyedesk.clinic import Permission, audit, hand_ins, limits, settings, sign_ins, staff, tokens
from eyedesk.clinic.credentials import hash_password
from eyedesk.clinic.errors import NotAllowed, NotFound, TooManyAttempts
from eyedesk.clinic.intake import PatientDetails
from eyedesk.clinic.tables import ApiToken
from eyedesk.errors import FieldError
from tests.clinic.samples import ADMINISTRATOR, GREEN, NURSE, PASSWORD, employ

FIRST = staff.Account(username="First", name="First Account", roles=("nurse",))
quick = pytest.mark.usefixtures("quick_passwords")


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
            lambda who: staff.change(clinic, ADMINISTRATOR, who.staff_id, FIRST, active=False),
            lambda who: staff.reset_password(clinic, ADMINISTRATOR, who.staff_id),
            lambda who: sign_ins.change_password(clinic, who, PASSWORD, "three other words", "here"),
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
        staff.change(clinic, administrator, administrator.staff_id, FIRST, active=True)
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


def test_a_password_typed_as_a_username_is_not_kept(sqlite_clinic):
    with pytest.raises(NotAllowed):
        sign_ins.authenticate(sqlite_clinic, PASSWORD, "", "ward")
    assert audit.trail(sqlite_clinic, ADMINISTRATOR)[0].detail == "for an unknown account, from ward"


def test_a_waiting_room_behind_one_address_can_hand_in_but_a_flood_cannot(sqlite_clinic):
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
    tokens.revoke(clinic, ADMINISTRATOR, 1)
    assert tokens.authenticate(clinic, secret) is None


def test_only_an_administrator_administers(sqlite_clinic):
    for job, *arguments in [
        *(
            (staff.add, FIRST),
            (staff.everyone,),
            (staff.reset_password, 1),
            (audit.trail,),
            (tokens.revoke, 1),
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
