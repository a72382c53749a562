const STEP = 16; // pixels; a smaller change is not worth a redraw

export default function ({ data, parentElement, setTriggerValue }) {
  const report = () => {
    const size = [innerWidth, innerHeight].map((side) => STEP * Math.floor(side / STEP));
    // A redraw would take a chart out of full screen.
    const enlarged = document.querySelector("[aria-label='Close fullscreen']");
    if (!enlarged && String(size) !== String(data)) setTriggerValue("size", size);
  };
  let timer;
  const onceSettled = () => {
    clearTimeout(timer);
    timer = setTimeout(report, 200);
  };
  report();
  parentElement.host.closest(".stElementContainer").style.display = "none";
  // This runs again whenever `data` changes.
  parentElement.listeners?.abort();
  const listeners = (parentElement.listeners = new AbortController());
  addEventListener("resize", onceSettled, { signal: listeners.signal });
  return () => listeners.abort();
}
