// The data is held as columns, and only one page of rows is ever in the document.

const ROWS_PER_PAGE = 100;
const NONE = -1;
const collator = new Intl.Collator(undefined, { numeric: true });
const bars = [...byId("histogram").children];
const view = { tab: null, column: null, rising: true, bar: null, page: 0, rows: [] };
let data, tabs;

const range = (start, length) => Array.from({ length }, (_, at) => start + at);
const entity = (number) => ({ iri: data.iris[number], label: data.labels[number] });
const decoded = (column, pair) => column.values[column.codes[pair]];

async function unpack() {
  const letters = atob(byId("data").textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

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
  const textColumn = (title, texts, draw) => {
    const key = (row) => decoded(texts, row.pair) ?? "";
    return { title, key, draw: (row) => draw(key(row)) };
  };
  const confidence = {
    title: "Confidence",
    key: (row) => data.confidence[row.pair] ?? NONE,
    draw: (row) => row.pair !== NONE && meter(data.confidence[row.pair] / 1000),
  };
  const pairRow = (pair) => ({ pair, first: data.pairs[2 * pair], second: data.pairs[2 * pair + 1] });
  const pairColumns = [entityColumn("Source", "first"), entityColumn("Target", "second"), confidence];
  const unmatched = data.unmatched.map((first, at) => {
    const pair = data.nearMisses[at];
    const second = pair === NONE ? NONE : data.pairs[2 * pair] + data.pairs[2 * pair + 1] - first;
    return { pair, first, second };
  });
  const why = textColumn("Why", data.reasons, faint);
  return [
    {
      title: data.areCandidates ? "Candidates" : "Mappings",
      rows: range(0, data.links).map(pairRow),
      columns: [...pairColumns, textColumn("Status", data.statuses, badge)],
    },
    !data.areCandidates && {
      title: "Removed by repair",
      rows: range(data.links, data.removed).map(pairRow),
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

function matching(rows) {
  // GO:0000001 finds the IRI that ends in GO_0000001.
  const folded = (text) => text.toLowerCase().replaceAll(":", "_");
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const barOf = (row) => Math.min(Math.floor((data.confidence[row.pair] * bars.length) / 1000), bars.length - 1);
  const namesOf = (number) => (number === NONE ? "" : `${data.labels[number]} ${data.iris[number]}`);
  return rows.filter((row) => {
    if (view.bar !== null && barOf(row) !== view.bar) return false;
    if (words.length) row.text ??= folded(`${namesOf(row.first)} ${namesOf(row.second)}`);
    return words.every((word) => row.text.includes(word));
  });
}

function change(changes) {
  Object.assign(view, { page: 0 }, changes);
  view.rows = matching(view.tab.rows);
  if (view.column) {
    const { key } = view.column;
    const compare = (one, other) => (typeof one === "number" ? one - other : collator.compare(one, other));
    view.rows.sort((one, other) => (view.rising ? 1 : -1) * compare(key(one), key(other)));
  }
  const start = view.page * ROWS_PER_PAGE;
  const shown = view.rows.slice(start, start + ROWS_PER_PAGE);
  tabs.forEach((tab, at) => (byId("tabs").children[at].ariaCurrent = tab === view.tab));
  bars.forEach((bar, at) => bar.classList.toggle("chosen", at === view.bar));
  byId("list").replaceChildren(
    make("thead", {}, make("tr", {}, view.tab.columns.map(drawHeading))),
    make("tbody", {}, shown.map(drawRow)),
  );
  const span = shown.length ? `${count(start + 1)}–${count(start + shown.length)} of ${count(view.rows.length)}` : "No rows";
  byId("range").textContent = span + (view.bar === null ? "" : " in the chosen bar");
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + shown.length === view.rows.length;
}

function drawHeading(column, at) {
  const isSorted = column === view.column;
  const onclick = () => {
    change({ column, rising: !(isSorted && view.rising) });
    byId("list").querySelectorAll("th button")[at].focus();
  };
  const ariaSort = isSorted ? (view.rising ? "ascending" : "descending") : null;
  return make("th", { className: column.title, ariaSort }, make("button", { onclick }, column.title));
}

function drawRow(row) {
  const line = make("tr", {}, view.tab.columns.map((column) => make("td", {}, column.draw(row))));
  if (row.pair === NONE) return line;
  const toggle = () => {
    const wasOpen = line.ariaExpanded === "true";
    line.ariaExpanded = !wasOpen;
    if (wasOpen) return line.nextSibling.remove();
    const iris = [row.first, row.second].map((number) => make("p", { className: "faint" }, data.iris[number]));
    const cell = make("td", { colSpan: line.cells.length }, iris, drawExplanation(explanationOf(row.pair)));
    line.after(make("tr", { className: "details" }, cell));
  };
  const onkeydown = (event) => event.key === "Enter" && toggle();
  return Object.assign(line, { tabIndex: 0, ariaExpanded: false, onclick: toggle, onkeydown });
}

unpack().then((unpacked) => {
  data = unpacked;
  tabs = makeTabs();
  for (const tab of tabs) {
    const onclick = () => change({ tab, column: null, bar: null });
    byId("tabs").append(make("button", { onclick }, tab.title, faint(` ${count(tab.rows.length)}`)));
  }
  bars.forEach((bar, at) => (bar.onclick = () => change({ tab: tabs[0], column: null, bar: view.bar === at ? null : at })));
  byId("search").oninput = () => change({});
  byId("previous").onclick = () => change({ page: view.page - 1 });
  byId("next").onclick = () => change({ page: view.page + 1 });
  change({ tab: tabs[0] });
});
