// The Streamlit component's entry. Streamlit calls it again whenever the data changes, and the editor lives on.

const editors = new WeakMap();

export default function ({ parentElement, data, setStateValue }) {
  let mounted = editors.get(parentElement);
  if (mounted && mounted.api !== data.api) location.reload(); // another project, or a restarted server
  if (!mounted) {
    const code = import(new URL(data.script, location.href));
    const tell = (context) => mounted.setStateValue("context", context);
    mounted = { api: data.api, editor: code.then(({ Editor }) => new Editor(parentElement, data, tell)) };
    editors.set(parentElement, mounted);
  }
  if (mounted.tuning !== data.tuning) mounted.editor.then((editor) => editor.setTuning(data.tuning));
  Object.assign(mounted, { tuning: data.tuning, setStateValue });
  return () => {
    editors.delete(parentElement);
    mounted.editor.then((editor) => editor.close());
  };
}
