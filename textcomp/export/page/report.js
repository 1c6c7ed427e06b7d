// Joins the tables and charts to the search box, to printing and to the browser's history.
const data = JSON.parse(document.getElementById("data").textContent);
const box = document.getElementById("search");
const isNarrow = matchMedia("screen and (max-width: 600px)");
const sections = [...document.querySelectorAll("section")];
const details = new DetailsPanel(data.details, data.config);
const tables = data.tables.map((table, n) => new DataTable(sections[n], table, details, remember));
const charts = data.charts.map((specs) => new DrawnChart(document.getElementById("charts"), specs, details));

function remember() {
  const sortings = tables.map((table) => table.sorting);
  history.replaceState({ report: document.body.dataset.report, query: box.value, sortings }, "");
}

function search(parts) {
  const terms = searchTerms(box.value, (term) => [...tables, ...charts].some((part) => part.has(term)));
  for (const part of parts) part.search(terms);
}

async function draw() {
  for (const chart of charts) await chart.draw(isNarrow.matches ? "narrow" : "wide");
  search(box.value ? [...tables, ...charts] : charts);
}

// Another report may have taken this file's name since the view was remembered.
if (history.state?.report === document.body.dataset.report) {
  box.value = history.state.query;
  history.state.sortings.forEach((sorting, n) => sorting && tables[n].sort(sorting));
}
box.oninput = () => {
  search([...tables, ...charts]);
  remember();
};
isNarrow.onchange = draw;
onbeforeprint = () => tables.forEach((table) => table.show(PRINTED_ROWS));
onafterprint = () => tables.forEach((table) => table.show(table.most));
search(tables);
let fitted;
(onresize = () => {
  if (fitted !== innerWidth) tables.forEach((table) => table.fit());
  fitted = innerWidth;
})();
await draw();
document.body.dataset.ready = "yes";
