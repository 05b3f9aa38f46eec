// The review of a column: one text at a time, with its likeliest terms.

let shown = null;
let isBusy = false;

// The second half of a double click would answer whichever text the first half brought up, unseen.
const once = (answer) => (event) => {
  if (event.detail) event.currentTarget.blur(); // or else the space bar, meant to scroll, would repeat it
  if (event.detail < 2) answer();
};

function drawOptions(options) {
  const option = (term, at) =>
    make(
      "button",
      { onclick: once(() => act("POST", "accept", { term: term.iri })) },
      make("kbd", {}, String(at + 1)),
      " ",
      make("b", {}, make("bdi", {}, term.term_label)),
      faint(` ${term.term_id}, ${term.score.toFixed(2)}`),
      term.matched_name !== term.term_label && faint(", as “", make("bdi", {}, term.matched_name), "”"),
      term.parents.length > 0 && make("div", { className: "faint" }, `Under ${term.parents.join(", ")}`),
      make("div", {}, term.definition),
    );
  byId("options").replaceChildren(...options.map(option));
}

function draw(state) {
  shown = state;
  byId("counts").textContent = `${counted(state.doubtful, "doubt")} among ${counted(state.open, "open text")}`;
  const asked = [make("bdi", {}, state.text), faint(` in ${counted(state.rows, "row")}`)];
  byId("text").replaceChildren(...(state.text ? asked : ["Nothing is left to ask."]));
  byId("command").textContent = state.command;
  byId("search").value = "";
  for (const id of ["none", "skip", "search"]) byId(id).disabled = !state.text;
  drawOptions(state.options);
}

// One request at a time, so that a key that is pressed twice does not answer an unseen text.
async function guarded(work) {
  if (isBusy) return;
  isBusy = true;
  byId("message").textContent = "";
  await work().catch((error) => (byId("message").textContent = error.message));
  isBusy = false;
}

const act = (method, path, fields) => guarded(async () => draw(await ask(method, path, { text: shown?.text, ...fields })));

for (const id of ["none", "skip", "undo"]) byId(id).onclick = once(() => act("POST", id));

byId("search").onkeydown = (event) => {
  event.stopPropagation();
  if (event.key === "Enter") guarded(async () => drawOptions(await ask("GET", "search", { text: event.target.value || shown.text })));
  if (event.key === "Enter" || event.key === "Escape") event.target.blur();
};

document.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const id = { n: "none", s: "skip", u: "undo", "/": "search" }[event.key.toLowerCase()];
  const target = id ? byId(id) : byId("options").children[Number(event.key) - 1];
  if (!target) return;
  event.preventDefault();
  if (id === "search") target.focus();
  else target.click();
};

act("GET", "next");
