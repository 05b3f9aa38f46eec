// The view of all mappings, in which a selection is accepted or rejected as one answer.

const listing = { rows: [], revision: 0, selected: new Set() };

const LIST_COLUMNS = [
  { title: "Source", key: (row) => row.source.label, draw: (row) => make("span", { className: "ticked" }, drawTick(row), label(row.source)) },
  { title: "Target", key: (row) => row.target.label, draw: (row) => label(row.target) },
  { title: "Evidence", key: (row) => row.names + row.neighbours, draw: (row) => faint(`${row.names}; ${row.neighbours}`) },
  { title: "Confidence", className: "narrow", key: (row) => row.confidence ?? -1, draw: (row) => meter(row.confidence) },
  { title: "Status", className: "narrow", key: (row) => row.status, draw: (row) => badge(row.status) },
];

async function loadList() {
  const { rows, revision, nameEvidence } = await ask("GET", "list");
  Object.assign(listing, { rows, revision });
  if (byId("names").length === 1) byId("names").append(...nameEvidence.map((kind) => make("option", {}, kind)));
  filterList();
}

// Rows that a filter hides leave the selection, so that no answer falls on one of them.
function filterList() {
  const hasWords = searchFor(byId("words").value, ({ source, target }) => `${source.label} ${source.iri} ${target.label} ${target.iri}`);
  const choices = ["status", "names", "neighbours"].map((name) => [name, byId(name).value]).filter(([, value]) => value);
  const [least, most] = ["least", "most"].map((name) => byId(name).valueAsNumber);
  const isInRange = ({ confidence }) => (confidence === null ? isNaN(least) && isNaN(most) : !(confidence < least || confidence > most));
  const rows = listing.rows.filter((row) => choices.every(([name, value]) => row[name] === value) && isInRange(row) && hasWords(row));
  listing.selected = new Set(rows.map((row) => row.numbers).filter((numbers) => listing.selected.has(numbers)));
  showTable({ rows, columns: LIST_COLUMNS, details: drawListDetails });
  draw();
}

function drawTick(row) {
  const onchange = (event) => {
    listing.selected[event.target.checked ? "add" : "delete"](row.numbers);
    draw();
  };
  const ariaLabel = `Select ${row.source.label} = ${row.target.label}`;
  return make("input", { type: "checkbox", checked: listing.selected.has(row.numbers), ariaLabel, onchange });
}

async function drawListDetails(row) {
  try {
    const [{ why }] = (await ask("GET", "case", irisOf(row))).options;
    const open = make("button", { onclick: () => clicked(() => goTo(irisOf(row))) }, "Show side by side");
    return [make("p", { className: "faint" }, why.reason), drawExplanation(why), open];
  } catch (error) {
    return [make("p", { className: "failed" }, error.message)];
  }
}

function drawSelection() {
  const [selected, all] = [listing.selected.size, table.rows.length];
  Object.assign(byId("all"), { checked: selected > 0 && selected === all, indeterminate: selected > 0 && selected < all, disabled: !all });
  byId("all").nextSibling.textContent = `Select all ${count(all)}`;
}

byId("filters").oninput = filterList;
byId("all").onchange = (event) => {
  listing.selected = new Set(event.target.checked ? table.rows.map((row) => row.numbers) : []);
  showTable({ page: table.page });
  draw();
};
