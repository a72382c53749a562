const BUTTONS = { PageUp: ".st-key-previous button", PageDown: ".st-key-next button" };

export default function ({ data, setStateValue }) {
  // Charts are sized in pixels, so the server has to be told how large the window is.
  const report = () => {
    const scale = Math.floor(20 * Math.min(innerWidth / 1280, innerHeight / 720)) / 20;
    if (scale !== data) setStateValue("scale", scale);
  };
  let timer;
  const onceSettled = () => {
    clearTimeout(timer);
    timer = setTimeout(report, 200);
  };
  // A clicker's keys. A button's own shortcut would lose them to a slider that has the focus.
  const turn = (event) => {
    const button = BUTTONS[event.key] && !event.ctrlKey && document.querySelector(BUTTONS[event.key]);
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    button.click();
  };
  report();
  // This runs again whenever `data` changes, and a key must turn only one step.
  window.stageListeners?.abort();
  const listeners = (window.stageListeners = new AbortController());
  addEventListener("resize", onceSettled, { signal: listeners.signal });
  addEventListener("keydown", turn, { signal: listeners.signal, capture: true });
  return () => listeners.abort();
}
