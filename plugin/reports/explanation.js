// An explanation of a pair, as the alignment's report and the review both show it.

const chance = (confidence) => (confidence === null ? "–" : confidence.toFixed(2));
const signed = (number, digits) => (number < 0 ? "−" : "+") + Math.abs(number).toFixed(digits);
const pairOf = (pair) => [label(pair.source), faint(" = "), label(pair.target)];
const badge = (status) => make("span", { className: `badge ${status.replaceAll(" ", "-")}` }, status);

function meter(confidence) {
  const bar = make("i", { style: `--filled: ${100 * confidence}%` });
  return make("span", { className: "meter" }, bar, chance(confidence));
}

function titled(title, lines, otherwise) {
  return [make("h3", {}, title), ...(lines.length ? lines : [faint(otherwise)]).map((line) => make("div", {}, line))];
}

// `why` has the fields of Python's Explanation.
function drawExplanation(why) {
  const names = why.names.map((name) => [make("bdi", {}, name.text), faint(` ${name.scope}`)]);
  if (why.bridge) names.push(faint(`They count as alike because ${why.bridge}.`));
  const neighbours = why.neighbours.map((one) => [faint(`${one.relation}: `), ...pairOf(one)]);
  const rival = why.runner_up && [...pairOf(why.runner_up), faint(` ${chance(why.runner_up.confidence)}`)];
  const facts = make(
    "div",
    {},
    titled("Names that agree best", names, "None were compared."),
    titled("Neighbours that support it", neighbours, "None are mapped to each other."),
    titled("Runner-up", rival ? [rival] : [], "Neither has another candidate."),
  );
  return make("div", { className: "why" }, facts, drawShares(why.shares));
}

function drawShares(shares) {
  if (!shares.length) return null;
  const largest = Math.max(...shares.map(({ points }) => Math.abs(points)));
  const score = shares.reduce((sum, { points }) => sum + points, 0);
  const visible = shares.filter(({ points }) => Math.abs(points) >= 0.005);
  const rows = visible.flatMap(({ meaning, points, share }) => [
    make("span", {}, meaning),
    make("i", { className: points < 0 ? "against" : "for", style: `--size: ${Math.abs(points) / largest}` }),
    make("span", { className: "number" }, signed(points, 2)),
    make("span", { className: "number faint" }, `${Math.abs(100 * share).toFixed(0)}%`),
  ]);
  const title = make("h3", {}, `What makes its score of ${signed(score, 2)}`);
  return make("div", {}, title, make("div", { className: "shares" }, rows));
}
