// Small helpers for building the page. Text only ever goes in as text, never as markup.

const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h2v14H7zM15 5h2v14h-2z",
  undo: "M9 14 4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
  redo: "m15 14 5-5-5-5M20 9H10a6 6 0 0 0 0 12h3",
  close: "M7 7l10 10M17 7 7 17",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  star: "m12 3.5 2.6 5.5 6 .8-4.4 4.2 1.1 6L12 17.1 6.7 20l1.1-6L3.4 9.8l6-.8z",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  bin: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
};
const TAKE_COLOURS = ["#6ea8e8", "#e58a9b", "#6cc5a1", "#b795e8", "#e3a072", "#62c3d6", "#c2c86e", "#dd8fd0", "#8c9cf0", "#a3cc8c"];

export function setIcon(button, name) {
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[name]}"/></svg>`;
}

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function iconButton(icon, label, onclick) {
  const button = element("button", { className: `icon ${icon}`, ariaLabel: label, title: label, onclick });
  setIcon(button, icon);
  return button;
}

/** Make a parent's children match `items`, keeping those that are there already, so that no click or focus is lost. */
export function reconcile(parent, items, keyOf, make, update) {
  const old = new Map([...parent.children].map((child) => [child.dataset.key, child]));
  const keys = new Set(items.map((item) => String(keyOf(item))));
  for (const [key, child] of old) if (!keys.has(key)) child.remove();
  items.forEach((item, index) => {
    const child = old.get(String(keyOf(item))) ?? make(item);
    child.dataset.key = keyOf(item);
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
    update(child, item);
  });
}

export const takeColour = (number) => TAKE_COLOURS[(number - 1) % TAKE_COLOURS.length];
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
export const sameSpan = (a, b) => Boolean(a && b) && Math.abs(a.start - b.start) < 0.02 && Math.abs(a.end - b.end) < 0.02;

/** How many of the rising `times` are at or before `time`. */
export function countUpTo(times, time) {
  let [low, high] = [0, times.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}
