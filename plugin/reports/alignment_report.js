// The lists of an alignment's report. The data is held as columns, with an entry for each pair.

const NONE = -1;
const bars = [...byId("histogram").children];
const view = { tab: null, bar: null };
let data, tabs;

const entity = (number) => ({ iri: data.iris[number], label: data.labels[number] });
const decoded = (column, pair) => column.values[column.codes[pair]];

function explanationOf(pair) {
  const sides = [2 * pair, 2 * pair + 1];
  const points = data.features.map((_, at) => data.hundredths[at * data.confidence.length + pair] / 100);
  const total = points.reduce((sum, one) => sum + Math.abs(one), 0);
  const [start, end] = data.neighbourStarts.slice(pair, pair + 2);
  const [rivalSource, rivalTarget] = sides.map((at) => data.rivals[at]);
  return {
    names: sides.filter((at) => data.scopes[at] !== NONE).map((at) => ({
      text: data.names[at] || data.labels[data.pairs[at]],
      scope: data.scopeNames[data.scopes[at]],
    })),
    bridge: decoded(data.bridges, pair),
    neighbours: range(start, end - start).map((at) => {
      const [relation, source, target] = data.neighbours.slice(3 * at, 3 * at + 3);
      return { relation: data.relations[relation], source: entity(source), target: entity(target) };
    }),
    shares: data.features
      .map((meaning, at) => ({ meaning, points: points[at], share: points[at] / total }))
      .filter((share) => share.points)
      .sort((one, other) => other.points - one.points),
    runner_up: rivalSource === NONE ? null : {
      source: entity(rivalSource),
      target: entity(rivalTarget),
      confidence: data.rivalConfidence[pair] / 1000,
    },
  };
}

// A row is { pair, first, second }: a pair's number and two entities. Only `first` is never NONE.
function makeTabs() {
  const entityColumn = (title, side) => ({
    title,
    key: (row) => data.labels[row[side]] ?? "",
    draw: (row) => (row[side] === NONE ? faint("none") : label(entity(row[side]))),
  });
  const confidence = {
    title: "Confidence",
    className: "narrow",
    key: (row) => data.confidence[row.pair] ?? NONE,
    draw: (row) => data.confidence[row.pair] > NONE && meter(data.confidence[row.pair] / 1000),
  };
  const statusOf = (row) => decoded(data.statuses, row.pair);
  const status = { title: "Status", className: "narrow", key: statusOf, draw: (row) => badge(statusOf(row)) };
  const reasonOf = (row) => (row.pair === NONE ? data.withoutCandidate[row.first].reason : decoded(data.reasons, row.pair));
  const why = { title: "Why", key: reasonOf, draw: (row) => faint(reasonOf(row)) };
  const pairRow = (pair) => ({ pair, first: data.pairs[2 * pair], second: data.pairs[2 * pair + 1] });
  const pairColumns = [entityColumn("Source", "first"), entityColumn("Target", "second"), confidence];
  const unmatched = data.unmatched.map((first, at) => {
    const pair = data.nearMisses[at];
    const second = pair === NONE ? NONE : data.pairs[2 * pair] + data.pairs[2 * pair + 1] - first;
    return { pair, first, second };
  });
  return [
    {
      title: data.areCandidates ? "Candidates" : "Mappings",
      rows: range(0, data.links).map(pairRow),
      columns: [...pairColumns, status],
    },
    !data.areCandidates && {
      title: "Removed by repair",
      rows: range(data.links, data.removed).map(pairRow),
      columns: [...pairColumns, why],
    },
    data.rejected && {
      title: "Rejected",
      rows: range(data.links + data.removed, data.rejected).map(pairRow),
      columns: [...pairColumns, why],
    },
    ...["source", "target"].map((side) => ({
      title: `Unmatched in the ${side}`,
      rows: unmatched
        .filter((row) => row.first < data.firstTarget === (side === "source"))
        .sort((one, other) => confidence.key(other) - confidence.key(one)),
      columns: [entityColumn("Entity", "first"), entityColumn("Best candidate", "second"), confidence, why],
    })),
  ].filter(Boolean);
}

function drawDetails(row) {
  const iris = [row.first, row.second].filter((number) => number !== NONE).map((number) => make("p", { className: "faint" }, data.iris[number]));
  if (row.pair !== NONE) return [...iris, drawExplanation(explanationOf(row.pair))];
  const { names, parents } = data.withoutCandidate[row.first];
  const placed = parents.map(([parent, partner]) =>
    partner === NONE ? [label(entity(parent)), faint(" is unmatched too")] : [label(entity(parent)), faint(" is mapped to "), label(entity(partner))],
  );
  return [...iris, ...titled("Its names", names.map((name) => make("bdi", {}, name)), "It has only its IRI."), ...titled("Its parents", placed, "It has none.")];
}

function change(changes) {
  Object.assign(view, changes);
  const typed = byId("search").value.trim();
  const namesOf = (number) => (number === NONE ? "" : `${data.labels[number]} ${data.iris[number]}`);
  const hasWords = searchFor(typed, (row) => `${namesOf(row.first)} ${namesOf(row.second)}`);
  const hits = new Map(tabs.map((tab) => [tab, typed ? tab.rows.filter(hasWords) : tab.rows]));
  const drawTab = (tab) => {
    const counts = `${typed ? `${count(hits.get(tab).length)} of ` : ""}${count(tab.rows.length)}`;
    const onclick = () => {
      change({ tab, bar: null });
      byId("tabs").children[tabs.indexOf(tab)].focus();
    };
    return make("button", { onclick, ariaCurrent: tab === view.tab }, tab.title, faint(` ${counts}`));
  };
  byId("tabs").replaceChildren(...tabs.map(drawTab));
  bars.forEach((bar, at) => bar.classList.toggle("chosen", at === view.bar));
  const rows = hits.get(view.tab).filter((row) => view.bar === null || data.bars[row.pair] === view.bar);
  const elsewhere = typed && !rows.length ? tabs.filter((tab) => tab !== view.tab && hits.get(tab).length) : [];
  const empty = view.bar !== null ? "No rows in the chosen bar" : elsewhere.length ? "No rows in this list" : "No rows";
  showTable({ rows, columns: view.tab.columns, details: drawDetails, empty });
  byId("elsewhere").hidden = !elsewhere.length;
  byId("elsewhere").replaceChildren("Found in", ...elsewhere.map(drawTab));
}

embeddedData().then((unpacked) => {
  data = unpacked;
  tabs = makeTabs();
  bars.forEach((bar, at) => (bar.onclick = () => change({ tab: tabs[0], bar: view.bar === at ? null : at })));
  byId("search").oninput = () => change({});
  change({ tab: tabs[0] });
});
