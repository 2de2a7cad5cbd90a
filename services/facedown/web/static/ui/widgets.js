// Small parts that every page uses.

import { h } from "./dom.js";

/** `classes` is the tail of a selector, such as ".action.primary". */
export const button = (label, onclick, classes = "", props = {}) =>
  h(`button${classes}`, { type: "button", onclick, ...props }, label);

export const link = (label, href, classes = ".button") => h(`a${classes}`, { href }, label);

export const forScreenReaders = (...text) => h("span.spoken", text);

export const field = (label, control, help) =>
  h("label.field", h("span", label), control, help && h("small", help));

/** `options` are [value, label] pairs. `choose` gets the value, of whatever type. */
export function select(options, current, choose, props = {}) {
  const onchange = ({ target }) => choose(options[target.selectedIndex][0]);
  const items = options.map(([value, label]) => h("option", { value: String(value) }, label));
  return h("select", { value: String(current), onchange, ...props }, items);
}

export function checkbox(label, checked, change, props = {}) {
  const onchange = ({ target }) => change(target.checked);
  return h("label.check", props, h("input", { type: "checkbox", checked, onchange }), h("span", label));
}

/** `submit` gets the named fields, and the form. */
export function form(classes, submit, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)), event.target);
  };
  return h(`form${classes}`, { onsubmit }, content);
}

/** A text with a Copy button. It copies the selection, since plain http has no clipboard API. */
export function copyable(label, text, copied, ...tools) {
  const copy = ({ currentTarget }) => {
    currentTarget.previousSibling.select();
    if (document.execCommand("copy")) copied();
  };
  const input = h("input", { readonly: true, value: text, "aria-label": label });
  return h(".copyable", input, button("Copy", copy, ".primary"), tools);
}

export function download(name, parts, type = "application/jsonl") {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
