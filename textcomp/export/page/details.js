// The panel that a click on a word opens, with its rates and some of its lines.
class DetailsPanel {
  constructor(sets, config) {
    this.sets = sets.map((set) => ({ ...set, values: new Map(set.values) }));
    this.config = config;
    this.dialog = document.querySelector("dialog");
    this.dialog.onclick = (event) => event.target === this.dialog && this.dialog.close();
  }

  // Fills a cell, with a button for each of its values that has details.
  link(cell, text, number) {
    const { separator, values } = this.sets[number];
    (separator ? text.split(separator) : [text]).forEach((value, n, all) => {
      const after = n + 1 < all.length ? separator : "";
      if (!values.has(value)) return cell.append(value + after);
      const onclick = () => this.open(value, this.sets[number]);
      const holder = after ? append(cell, "span", { className: "unbroken" }) : cell;
      append(holder, "button", { textContent: value, className: "word", tabIndex: -1, onclick });
      holder.append(after.trimEnd());
      cell.append(after.slice(after.trimEnd().length));
    });
  }

  setOf(value) {
    return this.sets.find(({ values }) => values.has(value));
  }

  async open(value, set) {
    const [rates, lines] = set.values.get(value);
    const part = (selector) => this.dialog.querySelector(selector);
    part("h2").textContent = value;
    part(".rates-caption").innerHTML = set.rates.caption; // escaped when the report was written
    part(".lines-caption").innerHTML = set.lines.caption;
    part("thead tr").replaceChildren();
    for (const { name } of set.lines.columns) append(part("thead tr"), "th", { textContent: name, className: LINE_PARTS.includes(name) ? name : "" });
    part("tbody").replaceWith(filledBody(set.lines.columns, lines));
    part(".scroll").hidden = !lines.length;
    this.view?.finalize();
    part(".chart").replaceChildren();
    this.dialog.showModal();
    this.dialog.scrollTop = 0;
    fit(part(".scroll"), set.lines.columns);
    if (!rates.length || !window.vegaEmbed) return;
    const spec = this.specification(set.rates, rates, Math.min(part(".chart").clientWidth, 640));
    this.view = await embed(part(".chart"), spec);
  }

  specification({ x, y }, rates, width) {
    const values = rates.map(([at, rate, tip]) => ({ at, rate, tip }));
    const tooltip = { field: "tip" };
    const frame = { data: { values }, width, autosize: "fit-x", config: this.config };
    if (x.type === "quantitative") {
      return { ...frame, height: 170, mark: { type: "line", point: true }, encoding: { x, y, tooltip } };
    }
    return { ...frame, height: { step: 17 }, mark: "bar", encoding: { x: y, y: x, tooltip } };
  }
}
