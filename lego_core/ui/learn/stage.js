const BUTTONS = { PageUp: ".st-key-previous button", PageDown: ".st-key-next button" };

// A clicker's keys. A button's own shortcut would lose them to a slider that has the focus.
export default function () {
  const turn = (event) => {
    const button = BUTTONS[event.key] && !event.ctrlKey && document.querySelector(BUTTONS[event.key]);
    if (!button) return;
    event.preventDefault();
    event.stopPropagation();
    button.click();
  };
  // If this runs again, a key must still turn only one step.
  window.stageListeners?.abort();
  const listeners = (window.stageListeners = new AbortController());
  addEventListener("keydown", turn, { signal: listeners.signal, capture: true });
  return () => listeners.abort();
}
