"""What a patient does in the browser."""

from collections.abc import Callable

from flask import Flask
from playwright.sync_api import Error, Page
from werkzeug.wrappers import Response

from tests.web import patients, visitor
from tests.web.patients import Record, replies_to

_SET_CONTROLS = """controls => {
    for (const input of document.querySelectorAll("input:not([type=hidden]), textarea")) {
        if (!(input.name in controls)) continue;
        if (input.type.startsWith("text")) input.value = controls[input.name];
        else input.checked = [controls[input.name]].flat().includes(input.value);
    }
}"""
_SEND = """fields => {
    const form = document.forms[0];
    const input = ([name, value]) => Object.assign(document.createElement("input"), {name, value});
    form.replaceChildren(...fields.map(input));
    form.submit();
}"""


def heading(page: Page) -> str:
    return page.locator("h1").inner_text()


def choose(page: Page, question: str, answer: str) -> None:
    page.get_by_role("group", name=question).get_by_label(answer, exact=True).check()


def press(page: Page, label: str | None = None) -> None:
    """Press a button, or else the main one, and wait for the page that it leads to."""
    button = page.get_by_role("button", name=label) if label else page.locator(".button-primary")
    with page.expect_event("load"):
        button.first.click()


def leave_by(page: Page, script: str, argument: object = None) -> None:
    """Run a script that leaves the page, which can be gone before the script's result comes back."""
    try:
        page.evaluate(script, argument)
    except Error as error:
        if "context was destroyed" not in error.message:
            raise


def answer_screen(page: Page, record: Record) -> None:
    """Sets the controls in one go, since clicking each would take most of the suite's time."""
    controls, _ = replies_to(visitor.Page(Response(page.content())), record)
    page.evaluate(_SET_CONTROLS, controls)


def go_through(
    page: Page, record: Record, *, on_each: Callable[[Page], None] = lambda page: None, until: str = ""
) -> None:
    while not page.locator(".care-card").count() and heading(page) != until:
        answer_screen(page, record)
        on_each(page)
        press(page)


def skip_ahead(page: Page, app: Flask, record: Record, *, until: str | None = None) -> None:
    """As `go_through` from the start, but only the last page passes through the browser, which is quicker."""
    walker = visitor.Visitor(app)
    walker.open()
    last = patients.go_through(walker, record, until=until).pages[-1]
    with page.expect_event("load"):
        leave_by(page, _SEND, [list(field) for field in last.fields().items(multi=True)])
