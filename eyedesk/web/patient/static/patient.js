// Conveniences only: the form works without this file.
"use strict";

const form = document.getElementById("answers");

// A browser may not cache these pages, so its Back button would stop to ask about sending the form again.
// Instead the tab's history keeps each page's fields, and they are sent again from here.
function remember() {
  const fields = [...new FormData(form), [form.dataset.go, form.dataset.page]];
  history.replaceState({ fields, action: form.getAttribute("action") }, "");
}

function restore({ fields, action }) {
  const again = Object.assign(document.createElement("form"), { method: "post", action });
  for (const [name, value] of fields) {
    again.append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  }
  document.body.replaceChildren(again);
  HTMLFormElement.prototype.submit.call(again);
}

function keepNoneOfTheseAlone({ target }) {
  if (target.type !== "checkbox" || !target.checked) return;
  for (const box of target.closest("fieldset").querySelectorAll(":checked")) {
    if (box !== target && (box.value === "none" || target.value === "none")) box.checked = false;
  }
}

if ("blank" in form.dataset && history.state?.fields) {
  restore(history.state);
} else {
  if (!("blank" in form.dataset)) remember();
  form.addEventListener("change", keepNoneOfTheseAlone);
  form.addEventListener("change", remember);
  form.addEventListener("submit", remember);
  addEventListener("hashchange", remember);
  for (const button of document.querySelectorAll("[data-print]")) {
    button.hidden = false;
    button.addEventListener("click", () => print());
  }
}
