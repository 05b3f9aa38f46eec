// Paints the heat map with one pixel for each cell, which the style sheet enlarges.

const map = byId("map");
const names = [...byId("rows").querySelectorAll("bdi")].map((name) => name.textContent);
const size = names.length;

embeddedData().then(({ thousandths, highest, clusters, hasNumbers }) => {
  // The data holds the lower triangle, row by row.
  const scoreAt = (row, column) => (row < column ? scoreAt(column, row) : thousandths[(row * (row + 1)) / 2 + column] / 1000);

  function paint(canvas) {
    canvas.width = canvas.height = size;
    const image = new ImageData(size, size);
    const colour = getComputedStyle(canvas).color.match(/\d+/g).slice(0, 3);
    for (let at = 0; at < size * size; at++) {
      for (let channel = 0; channel < 3; channel++) image.data[4 * at + channel] = colour[channel];
      image.data[4 * at + 3] = (255 * scoreAt(Math.floor(at / size), at % size)) / highest;
    }
    canvas.getContext("2d").putImageData(image, 0, 0);
  }

  function showTip(event) {
    const [row, column] = sharesOf(event).map((share) => Math.max(0, Math.min(size - 1, Math.floor(share * size))));
    const line = (at) => make("div", {}, make("bdi", {}, names[at]), clusters[at] && faint(` cluster ${clusters[at]}`));
    const [tip, score] = [byId("tip"), scoreAt(row, column)];
    tip.replaceChildren(line(row), line(column), make("strong", {}, score < 0 ? "no score" : score.toFixed(3)));
    tip.hidden = false;
    const { clientWidth, clientHeight } = document.documentElement;
    const isLow = event.clientY + tip.offsetHeight + 16 > clientHeight;
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 16, clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${event.clientY + (isLow ? -tip.offsetHeight - 16 : 16)}px`;
  }

  const canvases = [...document.querySelectorAll("canvas")];
  canvases.forEach(paint);
  matchMedia("(prefers-color-scheme: dark)").onchange = () => canvases.forEach(paint);
  for (const canvas of canvases) {
    canvas.onpointermove = canvas.onpointerdown = showTip;
    canvas.onmouseleave = () => (byId("tip").hidden = true);
  }
  if (hasNumbers) {
    const scores = range(0, size * size).map((at) => scoreAt(Math.floor(at / size), at % size));
    const cell = (score) => make("span", { className: score > 0.62 * highest ? "strong" : "" }, score < 0 ? "–" : score.toFixed(2));
    byId("cells").append(make("div", { id: "numbers" }, scores.map(cell)));
  }
  document.body.ariaBusy = false;
});

// Returns how far down and across a canvas the pointer is, each from 0 to 1.
function sharesOf(event) {
  const box = event.target.getBoundingClientRect();
  return [(event.clientY - box.top) / box.height, (event.clientX - box.left) / box.width];
}

// Returns the side of all the cells, and the height and width of those in view, in pixels.
const extent = () => [byId("cells").offsetWidth, map.clientHeight - byId("corner").offsetHeight, map.clientWidth - byId("corner").offsetWidth];

function drawWindow() {
  const [side, height, width] = extent();
  const box = { top: map.scrollTop, left: map.scrollLeft, height, width };
  for (const [name, pixels] of Object.entries(box)) byId("window").style[name] = `${100 * Math.min(pixels / side, 1)}%`;
}

if (byId("overview")) {
  byId("overview").onclick = (event) => {
    const [[down, across], [side, height, width]] = [sharesOf(event), extent()];
    map.scrollTo(across * side - width / 2, down * side - height / 2);
    map.scrollIntoView({ block: "nearest" });
  };
  map.onscroll = window.onresize = drawWindow;
  drawWindow();
}
addEventListener("scroll", () => (byId("tip").hidden = true), true);
