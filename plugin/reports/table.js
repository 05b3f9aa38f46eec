// A page's one long table. It sorts, and only one page of its rows is ever in the document.
// A column is { title, key, draw }, whose two functions take a row. `details` opens a row.

const ROWS_PER_PAGE = 100;
const collator = new Intl.Collator(undefined, { numeric: true });
const table = { rows: [], columns: [], details: null, empty: "No rows", sorted: null, rising: true, page: 0 };

function showTable(changes) {
  if (changes.columns && changes.columns !== table.columns) table.sorted = null;
  Object.assign(table, { page: 0 }, changes);
  const compare = (one, other) => (typeof one === "number" && typeof other === "number" ? one - other : collator.compare(one, other));
  const { sorted, rising, columns } = table;
  const rows = sorted ? table.rows.toSorted((one, other) => (rising ? 1 : -1) * compare(sorted.key(one), sorted.key(other))) : table.rows;
  const start = table.page * ROWS_PER_PAGE;
  const shown = rows.slice(start, start + ROWS_PER_PAGE);
  byId("list").replaceChildren(make("thead", {}, make("tr", {}, columns.map(drawHeading))), make("tbody", {}, shown.map(drawRow)));
  byId("range").textContent = shown.length ? `${count(start + 1)}–${count(start + shown.length)} of ${count(rows.length)}` : table.empty;
  byId("previous").disabled = start === 0;
  byId("next").disabled = start + shown.length === rows.length;
  byId("previous").hidden = byId("next").hidden = rows.length <= ROWS_PER_PAGE;
}

function drawHeading(column, at) {
  const isSorted = column === table.sorted;
  const onclick = () => {
    showTable({ sorted: column, rising: !(isSorted && table.rising) });
    byId("list").querySelectorAll("th button")[at].focus();
  };
  const ariaSort = isSorted ? (table.rising ? "ascending" : "descending") : null;
  return make("th", { className: column.className ?? "", ariaSort }, make("button", { onclick }, column.title));
}

function drawRow(row) {
  const line = make("tr", {}, table.columns.map((column) => make("td", {}, column.draw(row))));
  if (!table.details) return line;
  const toggle = async (event) => {
    if (event.target.closest("input")) return;
    const wasOpen = line.ariaExpanded === "true";
    line.ariaExpanded = !wasOpen;
    if (wasOpen) return line.nextSibling.remove();
    const cell = make("td", { colSpan: line.cells.length });
    line.after(make("tr", { className: "details" }, cell));
    cell.append(...(await table.details(row)));
  };
  const onkeydown = (event) => event.key === "Enter" && toggle(event);
  return Object.assign(line, { tabIndex: 0, ariaExpanded: false, onclick: toggle, onkeydown });
}

// Returns a test for rows that hold all the typed words. GO:0000001 finds an IRI with GO_0000001.
function searchFor(typed, textOf) {
  const folded = (text) => text.toLowerCase().replaceAll(":", "_");
  const words = folded(typed).split(/\s+/).filter(Boolean);
  return (row) => words.every((word) => (row.searched ??= folded(textOf(row))).includes(word));
}

byId("previous").onclick = () => showTable({ page: table.page - 1 });
byId("next").onclick = () => showTable({ page: table.page + 1 });
