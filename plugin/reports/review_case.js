// The view of one pair with its other candidates, and the search for further ones.
// The first option is the pair that was asked about. Accepting a rival rejects it, if undecided.

let shown = 0;
const finder = { source: null, found: [], at: 0, latest: null };
const STEPS = { ArrowUp: -1, ArrowDown: 1 };

const within = (at, list) => Math.max(0, Math.min(at, list.length - 1));
const isDecided = (why) => /^(accepted|rejected)/.test(why.status);

function wouldDisplace() {
  const [asked, why] = [0, shown].map((at) => state.options[at].why);
  const areRivals = asked.source.iri === why.source.iri || asked.target.iri === why.target.iri;
  return shown > 0 && areRivals && !isDecided(asked);
}

function show(at) {
  shown = within(at, state.options);
  draw();
}

function drawCase(option) {
  byId("sides").replaceChildren(...drawSides(option));
  byId("options").replaceChildren(...state.options.map(drawOption));
  byId("why").replaceChildren(drawExplanation(option.why));
  const { status } = option.why;
  const change = status === "rejected" ? "Accept" : "Reject";
  byId("decided").hidden = !isDecided(option.why);
  byId("decided").replaceChildren("This pair is ", badge(status), `. ${change} changes that.`);
}

// What agrees between the two sides is marked: the best names, and neighbours that are mapped.
function drawSides(option) {
  const { why } = option;
  const marked = (is, content) => (is ? make("mark", {}, content) : content);
  const joined = (items) => items.flatMap((item, at) => (at ? [faint(" · "), item] : [item]));
  const entities = ({ entities, more }, side) => [
    ...joined(entities.map((one) => marked(why.neighbours.some((pair) => pair[side].iri === one.iri), label(one)))),
    ...(more ? [faint(` and ${count(more)} more`)] : []),
  ];
  const rows = {
    "": (profile, side) => [make("h2", {}, label(why[side])), make("small", {}, `${side} ${profile.kind} · ${why[side].iri}`)],
    Synonyms: (profile, side) => {
      const best = why.names[side === "source" ? 0 : 1]?.text;
      return joined(profile.synonyms.map((name) => marked(name === best, make("bdi", {}, name))));
    },
    Definition: (profile) => profile.definitions.map((text) => make("div", { dir: "auto" }, text)),
    Parents: (profile, side) => entities(profile.parents, side),
    Children: (profile, side) => entities(profile.children, side),
    Relations: (profile, side) => profile.others.map((list) => make("div", {}, faint(`${list.title}: `), entities(list, side))),
  };
  return Object.entries(rows).flatMap(([title, drawCell]) => {
    const cells = ["source", "target"].map((side) => drawCell(option[side], side));
    return [[title], ...cells].map((cell) => make("div", {}, cell.length ? cell : faint("–")));
  });
}

function drawOption({ why }, at) {
  const properties = { className: "choice", ariaCurrent: at === shown, onclick: () => show(at) };
  const parts = [at < 9 && make("kbd", {}, `${at + 1}`), meter(why.confidence), make("span", {}, pairOf(why))];
  return make("button", properties, parts, badge(why.status), at === shown && faint(why.reason));
}

// With a source entity it finds a partner for that one, and without it a source entity to review.
function openFinder(source) {
  Object.assign(finder, { source, found: [], at: 0, latest: null });
  byId("search").value = "";
  byId("search").placeholder = source ? `Search the target for a partner of “${source.label}”` : "Search the source";
  drawFound();
  byId("finder").showModal();
}

function search() {
  const text = byId("search").value.trim();
  const fields = { text, ...(finder.source && { source: finder.source.iri }) };
  const searching = (text ? ask("GET", "search", fields) : Promise.resolve([])).then(
    (found) => {
      if (searching !== finder.latest) return;
      Object.assign(finder, { found, at: 0 });
      drawFound();
    },
    (error) => say(true, `No search: ${error.message}`),
  );
  finder.latest = searching;
}

function drawFound() {
  const choices = finder.found.map((entity, at) => {
    const properties = { className: "choice", ariaCurrent: at === finder.at, tabIndex: -1, onclick: () => clicked(() => pick(entity)) };
    return make("button", properties, label(entity), faint(entity.iri));
  });
  byId("found").replaceChildren(...(choices.length || !byId("search").value ? choices : [faint("Nothing found")]));
}

function pick(entity) {
  byId("finder").close();
  if (!finder.source) return goTo({ source: entity.iri });
  step(async () => {
    const [option] = (await ask("GET", "case", { source: finder.source.iri, target: entity.iri })).options;
    const isListed = ({ why }) => why.source.iri === finder.source.iri && why.target.iri === entity.iri;
    if (!state.options.some(isListed)) state.options.push(option);
    shown = state.options.findIndex(isListed);
  }, "Not shown");
}

byId("search").oninput = search;
byId("search").onkeydown = async (event) => {
  if (event.key in STEPS) {
    event.preventDefault();
    finder.at = within(finder.at + STEPS[event.key], finder.found);
    drawFound();
  } else if (event.key === "Enter") {
    event.preventDefault();
    await finder.latest;
    if (finder.found.length) pick(finder.found[finder.at]);
  }
};

const cancel = () => clicked(() => byId("finder").close());
byId("cancel").onclick = cancel;
// The dialog's content fills it, so only a click on the backdrop has the dialog as its target.
byId("finder").onmousedown = (event) => {
  if (event.target === byId("finder")) cancel();
};
