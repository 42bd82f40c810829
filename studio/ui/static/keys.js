// Keyboard shortcuts. They stand back while a field, a slider or a pop-up has the keys.

import { countUpTo } from "./dom.js";

export function onKey(event, editor) {
  const target = event.composedPath()[0];
  const arrows = event.key.startsWith("Arrow");
  if (target.matches("input, textarea, [role=slider], [role=option]")) return;
  if (document.querySelector("[data-testid=stPopoverBody]")) return;
  if (arrows && target.matches("[role=tab], [role=radio]")) return;
  if (event.key === " " && target.matches(":is(button, a, summary):focus-visible") && editor.tabbed) return;
  const action = shortcut(event, editor);
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

function shortcut({ key, shiftKey, ctrlKey, metaKey, altKey }, editor) {
  if (ctrlKey || metaKey) {
    const action = { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
    return action && (() => editor.view[action] && editor.act(action));
  }
  if (altKey) return;
  return {
    " ": () => editor.toggle(),
    Escape: () => editor.select(null),
    Home: () => editor.seek(0),
    ArrowLeft: () => step(editor, -1, shiftKey),
    ArrowRight: () => step(editor, 1, shiftKey),
  }[key];
}

/** Move the playhead by a bar or, with Shift, the end of the selection. */
function step(editor, by, selecting) {
  const { song, selection, player } = editor;
  const next = (time) => (by > 0 ? song.bars[countUpTo(song.bars, time + 0.02)] ?? song.duration : song.bars[countUpTo(song.bars, time - 0.3) - 1] ?? 0);
  if (!selecting) return editor.seek(next(player.time));
  const start = selection?.start ?? song.bars[countUpTo(song.bars, player.time + 0.02) - 1] ?? 0;
  const end = next(selection?.end ?? start);
  editor.select(end > start ? { start, end } : null);
}
