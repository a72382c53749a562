// Charts are sized in pixels, so the server has to be told how large the window is.
export default function ({ data, setStateValue }) {
  let timer;
  const report = () => {
    const scale = Math.floor(20 * Math.min(innerWidth / 1280, innerHeight / 720)) / 20;
    if (scale !== data) setStateValue("scale", scale);
  };
  const onceSettled = () => {
    clearTimeout(timer);
    timer = setTimeout(report, 200);
  };
  report();
  addEventListener("resize", onceSettled);
  return () => {
    clearTimeout(timer);
    removeEventListener("resize", onceSettled);
  };
}
