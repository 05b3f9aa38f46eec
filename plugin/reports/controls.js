// What every page with a script needs. Text only ever enters a page through `make`, as text nodes.

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const range = (start, length) => Array.from({ length }, (_, at) => start + at);

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.flat().filter(Boolean));
  return element;
}

// <bdi> keeps a right-to-left label from reordering the text around it.
const label = (entity) => make("bdi", { title: entity.iri }, entity.label);
const faint = (...children) => make("span", { className: "faint" }, ...children);

// Reads what Python's `embedded` wrote into the page.
function embeddedData() {
  const letters = atob(byId("data").textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

// Calls the server that the page came from. The path is relative, so it keeps the page's secret.
async function ask(method, path, fields = {}) {
  const form = new URLSearchParams(fields);
  const sent = method === "GET" ? fetch(`${path}?${form}`) : fetch(path, { method, body: form });
  const reply = await sent.catch(() => {
    throw new Error("the server does not answer; start it again, and open the address that it prints");
  });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}
