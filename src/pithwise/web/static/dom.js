// Building elements. Text only ever goes in as text nodes, never as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function closeButton(label, onclick) {
  return element("button", { type: "button", className: "quiet icon", ariaLabel: label, title: label, onclick }, "×");
}

/** `kind` is "busy", "info" or "error". */
export function notice(kind, message, ...buttons) {
  const role = kind === "error" ? "alert" : "status";
  return element("div", { className: `notice ${kind}`, role }, element("span", {}, message), ...buttons);
}

/** Tell a screen reader. */
export function announce(message) {
  byId("status").textContent = message;
}
