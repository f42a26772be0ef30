// Keeps a training's progress current. Without this file, the page has a link that does so.
import { ask, parse } from "/static/staff/staff.js";

async function check() {
  const response = await ask(`${location.pathname}?auto`);
  if (response?.ok) {
    const progress = parse(await response.text()).getElementById("progress");
    if (!progress) return location.reload();
    document.getElementById("progress").replaceWith(progress);
  }
  setTimeout(check, 1000);
}
setTimeout(check, 1000);
