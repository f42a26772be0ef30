// Joins the live result and the keyboard to the intake form, which works without them.
import { onGuideClick } from "./guide.js";
import { choose, denyTheRest, describeMatch, focusOn, onKey } from "./keyboard.js";
import { form, refresh, showOnlyWhatIsNeeded } from "./result.js";

const TYPING_PAUSE_MS = 300;
let typing;

function onInput({ target }) {
  if (target.id === "find") return describeMatch(target);
  if (target.id === "reply") return;
  if (target.matches(".input")) {
    clearTimeout(typing);
    typing = setTimeout(refresh, TYPING_PAUSE_MS);
    return;
  }
  if (target.type === "checkbox" && target.checked) {
    for (const other of target.closest(".chips").querySelectorAll(":checked")) {
      if (other !== target && [other.value, target.value].includes("none")) other.checked = false;
    }
  }
  refresh();
}

// Here "none of these" marks each answer where it can be seen and changed, and unticking it takes them back.
function takeOver(box) {
  let denials = [];
  box.name = "";
  box.addEventListener("input", (event) => {
    event.stopPropagation();
    if (box.checked) return void (denials = denyTheRest(box.closest(".symptoms")));
    for (const option of denials.filter((denial) => denial.checked)) {
      choose(option, false);
      choose(option.closest(".chips").querySelector("[value='']"));
    }
  });
}

function start() {
  form().querySelector(".finder").hidden = false;
  for (const id of ["update", "read"]) document.getElementById(id).hidden = true;
  form().classList.add("has-keys");
  form().querySelectorAll("[name=none]").forEach(takeOver);
  form().addEventListener("input", onInput);
  form().addEventListener("change", ({ target }) => target.matches("[data-entry] .input") && refresh());
  form().addEventListener("keydown", onKey);
  form().addEventListener("click", onGuideClick);
  form().addEventListener("click", (event) => {
    const link = event.target.closest("#result a");
    if (!link) return;
    event.preventDefault();
    focusOn(document.getElementById(link.hash.slice(1)).closest("[data-entry]"));
  });
  showOnlyWhatIsNeeded(form().dataset.notNeeded.split(" "), "needsSignOff" in form().dataset);
}

start();
document.addEventListener("replaced", start);
document.addEventListener("unlocked", refresh);
