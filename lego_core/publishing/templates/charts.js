// Each chart becomes an SVG picture of a fixed shape, which scales to any screen and to paper.
async function drawCharts() {
  for (const picture of document.querySelectorAll("img[data-figure]")) {
    const figure = JSON.parse(picture.dataset.figure);
    const { width, height } = figure.layout;
    picture.src = await Plotly.toImage(figure, { format: "svg", width, height });
    await picture.decode();
    await new Promise((resolve) => setTimeout(resolve));
  }
  document.body.dataset.drawn = "yes";
}

const save = document.getElementById("save-script");
save.href = URL.createObjectURL(new Blob([document.getElementById("script").textContent]));
save.hidden = false;
// By script, because in a preview frame a plain link would load the surrounding page into it.
for (const link of document.querySelectorAll("a[href^='#']")) {
  link.onclick = (event) => {
    event.preventDefault();
    document.querySelector(link.getAttribute("href")).scrollIntoView();
  };
}
drawCharts();
