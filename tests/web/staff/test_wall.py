import pytest

from eyedesk.clinic import visits
from eyedesk.clinic.access import displays
from eyedesk.clinic.storage.tables import Base
from eyedesk.web import create_app
from tests.clinic.samples import GREEN, NURSE, RED, arrive, trail
from tests.web.staff.desk import Desk
from tests.web.staff.mishaps import double_click, read_only

WALL = "/staff/wall"


@pytest.fixture
def administrator(desk_of):
    return desk_of("administrator")


@pytest.fixture
def link(administrator):
    administrator.open("/staff/admin/displays")
    return double_click(administrator.fill(name="Corridor"), "Add").texts("//code")[0]


@pytest.fixture
def wall(app, link):
    screen = Desk(app)
    screen.open(link)
    double_click(screen, "Use this screen")
    return screen


def test_the_wall_shows_levels_waits_and_alerts_but_nobody_and_never_idles_out(wall, sqlite_clinic, clock):
    clock.advance(days=30)
    for number, answers in enumerate((GREEN, RED, RED)):
        arrive(sqlite_clinic, answers, f"Zqprivate {number}", number=f"zq{number}", born="3/2/1960")
    visits.move(sqlite_clinic, NURSE, 3, "left_unseen", version=1)
    clock.advance(minutes=20)
    page = wall.open(WALL)
    assert page.texts("//ol/li") == ["Visit 2 20 min Red, immediate Overdue", "Visit 1 20 min Green"]
    assert page.texts("//section//li") == ["Red Visit 3: left unseen"]
    assert not [word for word in ("zq", "1960", "chemical") if word in page.response.text.lower()]
    assert page.root.xpath("//noscript/meta[@http-equiv='refresh']")


def test_a_displays_cookie_opens_nothing_else_and_nothing_else_opens_the_wall(app, wall, nurse):
    (cookie,) = (each for each in wall.client._cookies.values() if "wall" in each.key)
    assert (cookie.path, cookie.http_only, cookie.max_age) == (WALL, True, 400 * 24 * 3600)
    wall.client.set_cookie(cookie.key, cookie.value)
    assert wall.open("/staff/queue").heading == "Staff sign-in"
    bearer = {"Authorization": f"Bearer {cookie.value}"}
    assert wall.client.get("/api/v1/visits/1", headers=bearer).status_code == 401
    for desk in (nurse, Desk(app)):
        assert "not signed in as a wall display" in desk.open(WALL, 403).text


def test_a_link_works_once_and_signs_out_whoever_used_it(app, link, administrator):
    late = Desk(app)
    for desk in (late, administrator):
        desk.open(link)
    assert "Nobody is waiting" in administrator.press("Use this screen").text
    assert administrator.open("/staff").heading == "Staff sign-in"
    assert "has been used" in late.press("Use this screen", 404).text


def test_a_link_expires(app, link, clock):
    clock.advance(hours=displays.LINK_HOURS)
    assert "out of date" in Desk(app).open(link, 404).text


def test_a_revoked_display_says_so_and_its_life_is_audited(wall, administrator, sqlite_clinic):
    administrator.follow("Revoke")
    wall.open(WALL)
    double_click(administrator, "Revoke")
    assert "has revoked this display" in wall.open(WALL, 403).text
    entries = [e.action for e in trail(sqlite_clinic) if "(Corridor)" in e.detail]
    assert entries == ["revoked a wall display", "signed in", "added a wall display"]


def test_a_displays_secrets_are_not_stored(wall, link, sqlite_clinic):
    (cookie,) = (each.value for each in wall.client._cookies.values() if "wall" in each.key)
    with sqlite_clinic.database.reading() as session:
        stored = str([session.execute(table.select()).all() for table in Base.metadata.tables.values()])
    assert cookie not in stored
    assert link.rpartition("/")[2] not in stored


def test_the_wall_outlasts_a_restart_and_a_database_that_fails(wall, sqlite_clinic):
    arrive(sqlite_clinic, RED)
    with read_only(sqlite_clinic):
        wall.client.application = create_app(sqlite_clinic.assessor(), {"CLINIC": sqlite_clinic})
        assert "Visit 1" in wall.open(WALL).text
    file = sqlite_clinic.database.file
    away = file.rename(file.with_name("away"))
    page = wall.open(WALL, 503)
    assert page.heading == "This display is not showing the queue"
    assert page.root.xpath("//noscript/meta[@http-equiv='refresh']")
    away.rename(file)
    assert "Visit 1" in wall.open(WALL).text
