// The first option is the pair that was asked about. Accepting another rejects it, if undecided.

let state = { options: [], canUndo: false };
let shown = 0;
let isWaiting = false;
const finder = { source: null, found: [], at: 0, latest: null };

const irisOf = (why) => ({ source: why.source.iri, target: why.target.iri });
const wouldDisplace = () => shown > 0 && !/^(accepted|rejected)/.test(state.options[0].why.status);
const within = (at, list) => Math.max(0, Math.min(at, list.length - 1));

async function ask(method, path, fields = {}) {
  const form = new URLSearchParams(fields);
  const sent = method === "GET" ? fetch(`${path}?${form}`) : fetch(path, { method, body: form });
  const reply = await sent.catch(() => {
    throw new Error("the server does not answer; start the review again");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

function say(failed, ...words) {
  byId("message").className = failed ? "failed" : "";
  byId("message").replaceChildren(...words);
}

// Keys are ignored meanwhile, so that none falls on a case that nobody has seen.
async function step(work, failure) {
  if (isWaiting) return;
  isWaiting = document.body.ariaBusy = true;
  try {
    say(false, ...(await work()));
    draw();
  } catch (error) {
    say(true, `${failure}: ${error.message}`);
  } finally {
    isWaiting = document.body.ariaBusy = false;
  }
}

async function advance(...request) {
  state = await ask(...request);
  shown = 0;
}

function answer(verb, done) {
  const asked = state.options[0].why;
  const why = verb === "skip" ? asked : state.options[shown].why;
  const displaces = verb === "accept" && wouldDisplace();
  const rejected = displaces ? { rejected_source: asked.source.iri, rejected_target: asked.target.iri } : {};
  return step(async () => {
    await advance("POST", `/${verb}`, { ...irisOf(why), ...rejected });
    return [`${done} `, ...pairOf(why), ...(displaces ? ["; rejected ", ...pairOf(asked)] : [])];
  }, "Not confirmed");
}

const actions = {
  accept: () => answer("accept", "Saved: accepted"),
  reject: () => answer("reject", "Saved: rejected"),
  skip: () => answer("skip", "Skipped"),
  undo: () => step(() => advance("POST", "/undo").then(() => ["Undone"]), "Not undone"),
  another: () => openFinder(state.options[0].why.source),
  go: () => openFinder(null),
};
const keys = { a: "accept", r: "reject", s: "skip", u: "undo", "/": "another", g: "go" };

function show(at) {
  shown = within(at, state.options);
  draw();
}

function draw() {
  const option = state.options[shown];
  const counts = ["proposed", "accepted", "rejected", "doubtful"].map((name) => `${count(state[name])} ${name}`);
  byId("counts").textContent = `${counts.join(" · ")} · saved in ${state.file}`;
  for (const name of ["accept", "reject", "skip", "another"]) byId(name).disabled = !option;
  byId("undo").disabled = !state.canUndo;
  byId("accept").lastChild.textContent = option && wouldDisplace() ? " Accept instead" : " Accept";
  byId("case").hidden = !option;
  byId("done").hidden = Boolean(option);
  if (!option) return;
  byId("sides").replaceChildren(...drawSides(option));
  byId("options").replaceChildren(...state.options.map(drawOption));
  byId("why").replaceChildren(drawExplanation(option.why));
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
  const parts = [make("kbd", {}, `${at + 1}`), meter(why.confidence), make("span", {}, pairOf(why))];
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
  const searching = (text ? ask("GET", "/search", fields) : Promise.resolve([])).then(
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
    const properties = { className: "choice", ariaCurrent: at === finder.at, tabIndex: -1, onclick: () => pick(entity) };
    return make("button", properties, label(entity), faint(entity.iri));
  });
  byId("found").replaceChildren(...(choices.length || !byId("search").value ? choices : [faint("Nothing found")]));
}

function pick(entity) {
  byId("finder").close();
  step(async () => {
    if (!finder.source) return advance("GET", "/case", { source: entity.iri }).then(() => []);
    const [option] = (await ask("GET", "/case", { source: finder.source.iri, target: entity.iri })).options;
    const isListed = ({ why }) => why.source.iri === finder.source.iri && why.target.iri === entity.iri;
    if (!state.options.some(isListed)) state.options.push(option);
    shown = state.options.findIndex(isListed);
    return [];
  }, "Not shown");
}

const STEPS = { ArrowUp: -1, ArrowDown: 1 };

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

document.onkeydown = (event) => {
  if (byId("finder").open || event.ctrlKey || event.metaKey || event.altKey || isWaiting) return;
  const action = keys[event.key.toLowerCase()];
  if (event.key in STEPS) show(shown + STEPS[event.key]);
  else if (state.options[event.key - 1]) show(event.key - 1);
  else if (!action) return;
  else if (!event.repeat) byId(action).click(); // a key held down answers once
  event.preventDefault();
};

for (const [name, action] of Object.entries(actions)) {
  byId(name).onclick = () => {
    byId(name).blur(); // or else Enter and the space bar would repeat it
    action();
  };
}
step(() => advance("GET", "/next").then(() => []), "Not loaded");
