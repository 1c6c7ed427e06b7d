// A table sorts and searches all its rows, and puts a part of them on the page.
const PAGE_ROWS = 1000;
const PRINTED_ROWS = 20;
const LONG_CELL = 30; // characters, from which a column wraps
const MOST_STACKED = 16; // columns; a wider table is a matrix, and scrolls
const SMALL_SCREEN = 800; // pixels
const LINE_PARTS = ["before", "hit", "after"]; // the columns of a concordance
const CLOSING = /^[.,;:!?\p{Pe}\p{Pf}。、]/u;
const alphabet = new Intl.Collator(undefined, { numeric: true });

function cellClass({ name, texts }, columns) {
  if (LINE_PARTS.includes(name) && columns.some((column) => column.name === "hit")) return name;
  if (texts.every((text) => /^[ │░▒▓█]+$/.test(text))) return "drawing";
  return texts.some((text) => text.length > LONG_CELL) ? "long" : "";
}

// The lines of a concordance as one more column, so that a phrase is found across their hits.
function wholeLines(columns) {
  const parts = LINE_PARTS.map((name) => columns.find((column) => column.name === name));
  if (!parts.every(Boolean)) return [];
  const lines = parts[0].codes.map((_, row) => parts.map(({ texts, codes }) => texts[codes[row]]).join(" "));
  return [{ texts: lines, codes: [...lines.keys()] }];
}

function markUp(cell, text, pattern) {
  text.split(new RegExp(`(${pattern})`)).forEach((part, n) => (n % 2 ? append(cell, "mark", { textContent: part }) : cell.append(part)));
}

// Puts rows into a body. A column has `texts`, and `codes` that say which one each row has.
function filledBody(columns, rows, details) {
  const body = document.createElement("tbody");
  for (const row of rows) {
    const line = append(body, "tr");
    for (const column of columns) {
      const { name, texts, codes, numbers } = column;
      const cell = append(line, "td", { className: (column.kind ??= cellClass(column, columns)) });
      cell.dataset.name = name;
      if (texts[codes[row]] === "-" && (numbers || texts.length === 1)) cell.className = "undefined";
      if (numbers && numbers[row] !== null) cell.dataset.value = numbers[row];
      if (details && column.details !== undefined) details.link(cell, texts[codes[row]], column.details);
      else if (column.marked) markUp(cell, texts[codes[row]], column.marked);
      else if (["before", "after"].includes(cell.className)) append(cell, "span", { textContent: (cell.title = texts[codes[row]]) });
      else cell.textContent = texts[codes[row]];
      if (cell.className === "after" && CLOSING.test(cell.title)) cell.dataset.attached = "";
    }
  }
  return body;
}

// Where the columns do not fit a small screen, each row becomes a block of labelled values.
function fit(scroller, columns) {
  scroller.classList.remove("stacked");
  const isTooWide = innerWidth < SMALL_SCREEN && scroller.scrollWidth > scroller.clientWidth + 1;
  scroller.classList.toggle("stacked", isTooWide && columns.length <= MOST_STACKED);
}

class DataTable {
  constructor(section, data, details, onSort) {
    Object.assign(this, data, { section, details, sorting: null, most: PAGE_ROWS });
    this.searchable = [...this.columns, ...wholeLines(this.columns)];
    this.scroller = section.querySelector(".scroll");
    this.order = Array.from({ length: this.held }, (_, row) => row);
    this.headers = [...section.querySelectorAll("th")];
    this.headers.forEach((header, column) => {
      header.replaceChildren(append(header, "button", { textContent: header.textContent }));
      if (LINE_PARTS.includes(cellClass(this.columns[column], this.columns))) header.className = this.columns[column].name;
      header.onclick = () => {
        this.sort([column, header.getAttribute("aria-sort") === "ascending" ? -1 : 1]);
        this.search(this.terms);
        onSort();
      };
    });
    this.scroller.onkeydown = (event) => this.step(event);
    section.querySelector(".first-rows")?.remove();
    this.more = append(section, "button", { textContent: "Show more rows", className: "more" });
    this.more.onclick = () => this.show((this.most *= 2));
  }

  searched(column) {
    return (column.searched ??= column.texts.map((text) => new Searched(text)));
  }

  has(term) {
    return this.searchable.some((column) => this.searched(column).some(term));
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
    for (const header of this.headers) header.removeAttribute("aria-sort");
    this.headers[number].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    this.sorting = [number, sign];
  }

  search(terms) {
    this.terms = terms;
    this.found = this.order;
    for (const term of terms) {
      const hits = this.searchable.map((column) => this.searched(column).map(term));
      this.found = this.found.filter((row) => this.searchable.some(({ codes }, n) => hits[n][codes[row]]));
    }
    this.show((this.most = PAGE_ROWS));
    this.scroller.scrollTop = 0;
  }

  show(most) {
    const rows = this.found.slice(0, most);
    const body = filledBody(this.columns, rows, this.details);
    body.querySelector("button")?.setAttribute("tabindex", 0);
    this.section.querySelector("tbody").replaceWith(body);
    this.more.hidden = rows.length === this.found.length;
    const all = this.length === 1 ? "1 row" : `${counted(this.length)} rows`;
    const parts = [this.terms.length ? `${counted(this.found.length)} of ${all} match` : all];
    if (!this.more.hidden) parts.push(`the first ${counted(rows.length)} are shown`);
    if (this.held < this.length) {
      parts.push(`this page holds, sorts and searches only the first ${counted(this.held)}`);
    }
    this.section.querySelector("output").value = parts.join("; ");
  }

  fit() {
    fit(this.scroller, this.columns);
  }

  // Tab enters a table's words once, and the arrow keys move among them.
  step(event) {
    const words = [...this.scroller.querySelectorAll("tbody button")];
    const move = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    const next = words.includes(event.target) && words[words.indexOf(event.target) + move];
    if (!next) return;
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
    event.preventDefault();
  }
}
