// Tells the rater, on whatever page they are, about answers that are not saved.

import * as edits from "./outbox.js";

const area = document.createElement("div");
area.className = "unsaved-notices";
area.setAttribute("role", "alert");
document.querySelector("main").append(area);
let shown;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const button = (text, onclick) => element("button", { type: "button", onclick }, text);

function waiting(count) {
  const kept = `${count} answer${count === 1 ? " is" : "s are"} not saved yet, but kept in this browser. `;
  if (![401, 403, 404].includes(edits.trouble.status)) {
    return element("p", { className: "notice warning" }, kept, "The server cannot be reached; Tunekin keeps trying.");
  }
  const link = element("a", { href: `${document.body.dataset.signIn}?next=${location.pathname}` }, "Sign in again");
  return element("p", { className: "notice warning" }, kept, link, " to go on.");
}

function turnedDown(edit) {
  const text = `Not saved: ${edit.label}, “${edit.value}”. ${edit.outcome.detail} `;
  const notice = element("p", { className: "notice error" }, text);
  if (edit.outcome.status === "conflict") {
    const insist = () => {
      edits.add(edit);
      edits.discard(edit);
    };
    notice.append(button("Use mine", insist), " ");
  }
  notice.append(button("Dismiss", () => edits.discard(edit)));
  return notice;
}

function show() {
  const count = edits.trouble ? edits.unsent().length : 0;
  const refused = edits.turnedDown();
  const content = JSON.stringify([count, count && edits.trouble.status, refused]);
  if (content === shown) return;
  shown = content;
  area.replaceChildren(...(count ? [waiting(count)] : []), ...refused.map(turnedDown));
  if (refused.length > 2) area.append(button("Dismiss all", () => refused.forEach(edits.discard)));
}

edits.outbox.addEventListener("change", show);
show();
