// Keeps a page from going out of date unseen: it is brought up to date or, if that would lose typing, marked.
import { ask, explanation, parse } from "./staff.js";

const CHECK_SECONDS = 10;
const notice = () => document.getElementById("freshness");

let typed = false;
document.addEventListener("input", ({ target }) => (typed ||= Boolean(target.closest("main"))));
// A refused form comes back filled in.
const holdsTyping = () => typed || Boolean(document.querySelector(".error-summary"));

function say(message, { reload = false } = {}) {
  notice().hidden = !message;
  if (notice().dataset.message === message) return;
  notice().dataset.message = message;
  notice().textContent = message;
  if (reload) notice().append(" ", Object.assign(document.createElement("a"), { href: location.pathname, textContent: "Reload it." }));
}

async function bringUpToDate() {
  const response = await ask(`${location.pathname}?auto`);
  const page = response?.status === 200 && parse(await response.text());
  if (!page || !page.getElementById("freshness") || holdsTyping()) {
    return say("This page is out of date: the record has changed.", { reload: true });
  }
  const focused = document.activeElement.id;
  document.title = page.title;
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.dispatchEvent(new Event("replaced"));
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  notice().classList.add("no-print");
  say("The record has just changed, and this page has been updated. Read it again.");
}

let unreachable = false;

// Resolves to whether the page was current.
async function check() {
  const response = await ask(`${notice().dataset.address}?auto`);
  if (response?.status === 401) return false;
  if (!response?.ok) {
    unreachable = true;
    notice().classList.remove("no-print");
    say(`This page may be out of date. ${await explanation(response)}`);
    return true;  // as far as anyone can tell, and paper matters most when the server is away
  }
  if (unreachable) say("");
  unreachable = false;
  if ((await response.json()).stamp === notice().dataset.stamp) return true;
  notice().classList.remove("no-print");
  await bringUpToDate();
  return false;
}

setInterval(check, CHECK_SECONDS * 1000);
document.addEventListener("visibilitychange", () => document.hidden || check());
document.addEventListener("unlocked", check);
addEventListener("pageshow", (event) => event.persisted && check());

// Paper cannot be brought up to date, so look once more before printing.
const showPrintButtons = () => document.querySelectorAll("[data-print-current]").forEach((button) => (button.hidden = false));
showPrintButtons();
document.addEventListener("replaced", showPrintButtons);
document.addEventListener("click", async ({ target }) => target.closest("[data-print-current]") && (await check()) && print());
