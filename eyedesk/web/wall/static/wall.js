// Refreshes the display in place, so that it outlives a server that is away. Without this file it reloads itself.

const screen = document.getElementById("screen");
const period = screen.dataset.seconds * 1000;

async function refresh() {
  try {
    const response = await fetch(location.pathname, { signal: AbortSignal.timeout(period) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    // A fault leaves the last queue up, marked as old. A revoked display must show none.
    if (!response.ok && response.status !== 403) throw new Error(response.statusText);
    screen.replaceChildren(...page.getElementById("screen").childNodes);
    document.title = page.title;
    screen.classList.remove("failing");
  } catch {
    screen.classList.add("failing");
  }
}

setInterval(refresh, period);
