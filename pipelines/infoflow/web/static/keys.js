// Keyboard use on every page. An element with data-key is pressed by that key; j and k step through data-step.

const shortcuts = new Map();
let isGoing = false; // g was the last key

export function onKey(keys, action) {
  for (const key of keys) shortcuts.set(key, action);
}

function step(by) {
  const steps = [...document.querySelectorAll("[data-step]")];
  steps[Math.max(0, steps.indexOf(document.activeElement) + by)]?.focus();
}

onKey(["j"], () => step(1));
onKey(["k"], () => step(-1));

document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, select, textarea")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
  if (!isUndo && (event.ctrlKey || event.metaKey || event.altKey)) return;
  if (event.key === " " && event.target.matches("button:focus-visible, summary")) return;
  if (event.key === "Escape" && document.querySelector(":popover-open")) return;

  const key = isUndo ? "u" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const element = document.querySelector(`[data-${isGoing ? "go" : "key"}="${CSS.escape(key)}"]:not([hidden])`);
  const action = isGoing ? null : shortcuts.get(key);
  isGoing = !isGoing && key === "g";
  if (!action && !element) return;
  event.preventDefault();
  if (action) action(event);
  else if (element.matches("input")) element.focus();
  else if (!event.repeat) element.click(); // a held key must not answer pairs unseen
});
