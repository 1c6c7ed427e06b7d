// Joins the tables and charts to the search box, to printing and to the browser's history.
const data = JSON.parse(document.getElementById("data").textContent);
const box = document.getElementById("search");
const isNarrow = matchMedia("screen and (max-width: 600px)");
const sections = [...document.querySelectorAll("section")];
const tables = data.tables.map((table, n) => new DataTable(sections[n], table, update));
const holder = () => document.getElementById("charts").appendChild(document.createElement("div"));
const charts = data.charts.map((specs) => new DrawnChart(holder(), specs));

function update() {
  const parts = [...tables, ...charts];
  const terms = searchTerms(box.value, (term) => parts.some((part) => part.has(term)));
  for (const part of parts) part.search(terms);
  history.replaceState({ query: box.value, sortings: tables.map((table) => table.sorting) }, "");
}

async function draw() {
  for (const chart of charts) await chart.draw(isNarrow.matches ? "narrow" : "wide");
  update();
}

if (history.state) {
  box.value = history.state.query;
  history.state.sortings.forEach((sorting, n) => sorting && tables[n]?.sort(sorting));
}
box.oninput = update;
isNarrow.onchange = draw;
onbeforeprint = () => tables.forEach((table) => table.show(Math.max(table.most, PRINTED_ROWS)));
onafterprint = update;
update();
await draw();
document.body.dataset.ready = "yes";
