// A cell is { text, name, iri, isNumber }, or null where its variable is unbound.

const box = byId("query");
const CONTEXT = 60; // characters shown on each side of a wrong word

function drawCell(cell) {
  if (!cell) return faint("unbound");
  const isFraction = cell.isNumber && /[.e]/.test(cell.text);
  const text = isFraction ? String(Number(Number(cell.text).toPrecision(4))) : cell.text;
  const title = cell.iri ?? cell.text;
  return [make("bdi", { title }, text), cell.name && make(text ? "small" : "span", { title }, ` ${cell.name}`)];
}

function showResult({ columns, rows, total, hints }) {
  const keyOf = (cell) => (cell?.isNumber ? Number(cell.text) : cell?.text || cell?.name || "");
  showTable({ rows, empty: "No rows", columns: columns.map((title, at) => ({ title, key: (row) => keyOf(row[at]), draw: (row) => drawCell(row[at]) })) });
  if (total > rows.length) hints.push(`These are the first ${count(rows.length)} of ${count(total)} rows; /sparql gives them all.`);
  byId("message").replaceChildren(...hints.map((hint) => make("p", { className: "hint" }, hint)));
}

// The server counts code points, and JavaScript UTF-16 units.
function showError(cause, query, span) {
  showTable({ rows: [], columns: [], empty: "" });
  byId("message").replaceChildren(make("p", { className: "failed" }, cause));
  if (!span) return;
  const [start, end] = span.map((at) => [...query].slice(0, at).join("").length);
  const before = query.slice(0, start).split("\n").at(-1).slice(-CONTEXT);
  const after = query.slice(end).split("\n")[0].slice(0, CONTEXT);
  byId("message").append(make("pre", {}, before, make("mark", {}, query.slice(start, end) || " "), after));
  if (box.value !== query) return;
  box.focus();
  box.setSelectionRange(start, end);
}

async function run() {
  if (byId("run").disabled) return;
  const query = box.value;
  byId("run").disabled = document.body.ariaBusy = true;
  byId("range").textContent = "Running…";
  const reply = await ask("POST", "table", { query }).catch((error) => ({ error: error.message }));
  if (reply.error) showError(reply.error, query, reply.span);
  else showResult(reply);
  byId("run").disabled = document.body.ariaBusy = false;
  byId("message").scrollIntoView({ block: "nearest" });
}

byId("run").onclick = run;
box.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) run();
};
for (const example of byId("examples").children) {
  example.onclick = () => {
    box.value = example.value;
    run();
  };
}
box.value ||= byId("examples").firstChild.value;
