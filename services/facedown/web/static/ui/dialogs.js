// What appears above a page: dialogs and short messages.

import { h, patch } from "./dom.js";
import { button } from "./widgets.js";

const TOAST_MILLIS = 7000;

let attempts = 0; // under way
let isHostSlow = false;
let pressed; // the button whose click is being handled
addEventListener(
  "click",
  ({ target }) => {
    pressed = target.closest("button");
    setTimeout(() => (pressed = null));
  },
  true,
);

/** `content` gets the dialog, `{ draw, close, signal }`, and is asked again at each `draw`. */
export function openDialog(title, content) {
  const element = document.createElement("dialog");
  const sheet = element.appendChild(document.createElement("div"));
  const closing = new AbortController();
  const close = () => element.close();
  const head = h("header", h("h2", title), button("×", close, ".quiet.shut", { "aria-label": "Close" }));
  const dialog = { close, signal: closing.signal, draw: () => patch(sheet, [head, content(dialog)]) };
  sheet.className = "sheet";
  element.setAttribute("aria-label", title);
  element.onmousedown = ({ target }) => target === element && close();
  element.onclose = () => {
    closing.abort();
    element.remove();
  };
  dialog.draw();
  document.body.append(element);
  element.showModal();
  return dialog;
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

/** Runs `act` if the person confirms it, with the button that repeats the `title`. */
export function confirmed(title, consequence, act) {
  openDialog(title, ({ close }) => {
    const go = () => {
      close();
      attempt(act);
    };
    return [h("p", consequence), h(".row", button(title, go, ".primary"), button("Cancel", close))];
  });
}

function message(text, className, role) {
  const element = Object.assign(document.createElement("p"), { className, textContent: text });
  element.setAttribute("role", role);
  return ([...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body).appendChild(element);
}

export function toast(text, isError = false) {
  document.querySelector(".toast")?.remove();
  const element = message(text, isError ? "toast error" : "toast", "alert");
  setTimeout(() => element.remove(), isError ? TOAST_MILLIS : TOAST_MILLIS / 3);
}

export function showError(error) {
  if (error.name !== "AbortError") toast(error.message, true);
}

export function noteDelay(isSlow = isHostSlow) {
  isHostSlow = isSlow;
  const shown = document.querySelector(".still-waiting");
  if (!isSlow || !attempts) shown?.remove();
  else if (!shown) message("Waiting for the host…", "still-waiting", "status");
}

/** Runs `act`, and shows why if it fails. Meanwhile its button is marked, and a slow host is named. */
export async function attempt(act) {
  const control = pressed;
  control?.setAttribute("aria-busy", true);
  attempts++;
  noteDelay();
  try {
    await act();
  } catch (error) {
    showError(error);
  }
  attempts--;
  noteDelay();
  control?.removeAttribute("aria-busy");
}

/** Like `attempt`, but ignores a second click while the first is under way. */
export function oneAtATime() {
  let busy = false;
  return async (act) => {
    if (busy) return;
    busy = true;
    await attempt(act);
    busy = false;
  };
}
