// The review's state, its answers and its keys. The two views are in review_case and review_list.

const DOUBLE_CLICK_MS = 500;
const KEYS = { a: "accept", r: "reject", s: "skip", u: "undo", "/": "another", g: "go", l: "switch" };
const ANSWERS = ["accept", "reject", "skip", "undo"];

let state = { options: [] };
let view = "case"; // or "list"
let isWaiting = false;
let isCooling = false;
// This tab's own answers, by the server's numbers. They outlast a reload.
const answers = JSON.parse(sessionStorage.getItem(location.pathname)) ?? [];
const keepAnswers = () => sessionStorage.setItem(location.pathname, JSON.stringify(answers));

const irisOf = (why) => ({ source: why.source.iri, target: why.target.iri });

function say(failed, ...words) {
  byId("message").className = failed ? "failed" : "";
  byId("message").replaceChildren(...words);
}

// Keys and clicks are ignored meanwhile, so that none falls on a case that nobody has seen.
async function step(work, failure) {
  if (isWaiting) return;
  isWaiting = document.body.ariaBusy = true;
  try {
    say(false);
    drawEffects();
    await work();
    if (view === "list") await loadList();
    else scrollTo(0, 0);
  } catch (error) {
    say(true, `${failure}: ${error.message}`);
  } finally {
    isWaiting = document.body.ariaBusy = false;
    draw();
  }
}

async function advance(...request) {
  state = await ask(...request);
  shown = 0;
  if ("answer" in state) answers.push(state.answer);
  keepAnswers();
}

function goTo(fields) {
  return step(async () => {
    await advance("GET", "case", fields);
    view = "case";
  }, "Not shown");
}

// `none` is the word for a pair without a verdict.
function inWords(verdicts, none) {
  return verdicts.flatMap((given, at) => [
    `${at ? "; " : ""}${given.verdict === "none" ? none : given.verdict} `,
    ...(given.count === 1 ? pairOf(given) : [counted(given.count, "pair")]),
  ]);
}

function decide(verb) {
  let fields = { pairs: [...listing.selected].join(" "), revision: listing.revision };
  if (view === "case") {
    const [asked, why] = [0, shown].map((at) => state.options[at].why);
    const rejected = { rejected_source: asked.source.iri, rejected_target: asked.target.iri };
    fields = { ...irisOf(why), ...(verb === "accept" && wouldDisplace() && rejected), revision: state.revision };
  }
  return step(async () => {
    await advance("POST", verb, fields);
    if (state.meanwhile) {
      return say(true, "Not saved: another tab or program has ", ...inWords(state.meanwhile, "reopened"), ". Answer again if yours should stand.");
    }
    listing.selected.clear();
    if (!state.verdicts) return say(false, `Already ${verb}ed`);
    const { conflict } = state.effects;
    say(Boolean(conflict), "Saved: ", ...inWords(state.verdicts), conflict && `. With the other accepted mappings, ${conflict}.`);
    drawEffects(state.effects);
  }, "Not confirmed");
}

function drawEffects(effects) {
  const kinds = ["dropped", "added"].map((verb) => [verb, effects?.[verb]]).filter(([, changed]) => changed?.count);
  Object.assign(byId("effects"), { hidden: !kinds.length, open: false, className: effects?.dropped.count ? "costly" : "" });
  const summary = kinds.map(([verb, changed]) => `${verb} ${counted(changed.count, "other mapping")}`).join(" and ");
  const lines = kinds.flatMap(([verb, changed]) => [
    ...changed.pairs.map((pair) => make("li", {}, `${verb} `, pairOf(pair), pair.reason && faint(`: ${pair.reason}`))),
    changed.count > changed.pairs.length && make("li", {}, `and ${count(changed.count - changed.pairs.length)} more`),
  ]);
  byId("effects").replaceChildren(make("summary", {}, `That ${summary}${effects?.dropped.count ? "; Undo takes it back" : ""}`), make("ul", {}, lines));
}

function switchTo(wanted) {
  return step(async () => {
    if (wanted === "case") await advance("GET", "next");
    view = wanted;
  }, "Not shown");
}

const actions = {
  accept: () => decide("accept"),
  reject: () => decide("reject"),
  skip: () =>
    step(async () => {
      await advance("POST", "skip", irisOf(state.options[0].why));
      say(false, ...inWords(state.verdicts, "Skipped"));
    }, "Not skipped"),
  undo: () =>
    step(async () => {
      const answer = answers.pop(); // even if it fails, or it would bar the way to earlier ones
      keepAnswers();
      await advance("POST", "undo", { answer });
      say(false, "Undone: ", ...inWords(state.verdicts, "skipped"));
    }, "Not undone"),
  another: () => openFinder(state.options[shown].why.source),
  go: () => openFinder(null),
  switch: () => switchTo(view === "case" ? "list" : "case"),
};

function isPossible(action) {
  const hasCase = view === "case" && state.options.length > 0;
  if (action === "accept" || action === "reject") return view === "list" ? listing.selected.size > 0 : hasCase;
  return { skip: hasCase, another: hasCase, undo: answers.length > 0 }[action] ?? true;
}

function draw() {
  if (!state.file) return; // nothing has loaded
  const option = view === "case" && state.options[shown];
  const counts = ["proposed", "accepted", "rejected", "doubtful"].map((name) => `${count(state[name])} ${name}`);
  byId("counts").textContent = `${counts.join(" · ")} · saved in ${state.file}`;
  for (const name of Object.keys(actions)) byId(name).disabled = !isPossible(name) || (isCooling && ANSWERS.includes(name));
  const selection = view === "list" ? ` ${count(listing.selected.size)}` : "";
  byId("accept").lastChild.textContent = ` Accept${option && wouldDisplace() ? " instead" : selection}`;
  byId("reject").lastChild.textContent = ` Reject${selection}`;
  byId("switch").lastChild.textContent = view === "list" ? " One by one" : " List";
  document.body.dataset.view = view;
  byId("case").hidden = !option;
  byId("listing").hidden = view !== "list";
  byId("done").hidden = view === "list" || Boolean(option);
  byId("finish").open ||= !byId("done").hidden;
  byId("command").textContent = state.command;
  if (option) drawCase(option);
  if (view === "list") drawSelection();
}

document.onkeydown = (event) => {
  const isTyping = event.target.matches("input:not([type=checkbox]), select");
  if (byId("finder").open || isTyping || event.ctrlKey || event.metaKey || event.altKey || isWaiting) return;
  const action = KEYS[event.key.toLowerCase()];
  const hasCase = !byId("case").hidden;
  if (hasCase && event.key in STEPS) show(shown + STEPS[event.key]);
  else if (hasCase && state.options[event.key - 1]) show(event.key - 1);
  else if (!action) return;
  else if (!event.repeat && isPossible(action)) actions[action](); // a key held down answers once
  event.preventDefault();
};

// The second half of a double click would answer whichever pair the first half brought up, unseen.
async function clicked(action) {
  isCooling = true;
  draw();
  await Promise.all([action(), new Promise((done) => setTimeout(done, DOUBLE_CLICK_MS))]);
  isCooling = false;
  draw();
}

for (const [name, action] of Object.entries(actions)) {
  byId(name).onclick = () => {
    byId(name).blur(); // or else Enter and the space bar would repeat it
    return ANSWERS.includes(name) ? clicked(action) : action();
  };
}
step(() => advance("GET", "next"), "Not loaded");
