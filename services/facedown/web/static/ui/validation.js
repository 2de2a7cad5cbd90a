// Says why a form is not sent. A browser would say nothing of a field that is folded away.

import { toast } from "./dialogs.js";

export function explainInvalidFields() {
  const explain = (event) => {
    const { target: control } = event;
    event.preventDefault();
    if (control !== control.form.querySelector(":is(input, select, textarea):invalid")) return;
    const folded = control.closest("details");
    if (folded) folded.open = true;
    control.focus();
    control.scrollIntoView({ block: "center" });
    const label = control.labels[0]?.querySelector("span")?.textContent ?? control.ariaLabel;
    toast(`${label}: ${control.validationMessage}`, true);
  };
  addEventListener("invalid", explain, true);
}
