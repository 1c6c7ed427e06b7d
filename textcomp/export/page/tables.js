// A table sorts and searches all its rows, and puts a part of them on the page.
const PAGE_ROWS = 1000;
const PRINTED_ROWS = 5000;
const alphabet = new Intl.Collator(undefined, { numeric: true });
const counted = (number) => number.toLocaleString("en");

class DataTable {
  constructor(section, data, onSort) {
    Object.assign(this, data, { section, terms: [], sorting: null, most: PAGE_ROWS });
    this.order = Array.from({ length: this.held }, (_, row) => row);
    this.headers = [...section.querySelectorAll("th")];
    this.headers.forEach((header, column) => {
      header.tabIndex = 0;
      header.onclick = () => {
        this.sort([column, header.ariaSort === "ascending" ? -1 : 1]);
        onSort();
      };
      header.onkeydown = (event) => event.key === "Enter" && header.click();
    });
    section.querySelector(".first-rows")?.remove();
    this.more = section.appendChild(document.createElement("button"));
    this.more.textContent = "Show more rows";
    this.more.onclick = () => this.show((this.most *= 2));
  }

  keys(column) {
    return (column.keys ??= column.texts.map(fold));
  }

  has(term) {
    return this.columns.some((column) => this.keys(column).some((key) => key.includes(term)));
  }

  sort([number, sign]) {
    const { numbers, texts, codes } = this.columns[number];
    const places = [];
    if (!numbers) {
      const sorted = [...texts.keys()].sort((a, b) => alphabet.compare(texts[a], texts[b]));
      sorted.forEach((code, place) => (places[code] = place));
    }
    const values = numbers?.map((value) => Number(value ?? NaN)) ?? codes.map((code) => places[code]);
    const undefinedLast = (a, b) => isNaN(values[a]) - isNaN(values[b]);
    this.order.sort((a, b) => undefinedLast(a, b) || sign * (values[a] - values[b]) || 0);
    for (const header of this.headers) header.ariaSort = null;
    this.headers[number].ariaSort = sign > 0 ? "ascending" : "descending";
    this.sorting = [number, sign];
  }

  search(terms) {
    this.isSearched = terms.length > 0;
    this.found = this.order;
    for (const term of terms) {
      const hits = this.columns.map((column) => this.keys(column).map((key) => key.includes(term)));
      this.found = this.found.filter((row) => this.columns.some(({ codes }, n) => hits[n][codes[row]]));
    }
    this.show(this.most);
  }

  show(most) {
    const rows = this.found.slice(0, most);
    const body = document.createElement("tbody");
    for (const row of rows) {
      const line = body.appendChild(document.createElement("tr"));
      for (const { texts, codes, numbers } of this.columns) {
        const cell = line.appendChild(document.createElement("td"));
        cell.textContent = texts[codes[row]];
        if (numbers && numbers[row] !== null) cell.dataset.value = numbers[row];
      }
    }
    this.section.querySelector("tbody").replaceWith(body);
    this.more.hidden = rows.length === this.found.length;
    const all = this.length === 1 ? "1 row" : `${counted(this.length)} rows`;
    const parts = [this.isSearched ? `${counted(this.found.length)} of ${all} match` : all];
    if (!this.more.hidden) parts.push(`the first ${counted(rows.length)} are shown`);
    if (this.held < this.length) {
      parts.push(`this page holds, sorts and searches only the first ${counted(this.held)}`);
    }
    this.section.querySelector("output").value = parts.join("; ");
  }
}
