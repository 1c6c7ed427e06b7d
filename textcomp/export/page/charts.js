// A chart is drawn for the window's width. A search fades other marks and names the points found.
const MOST_NAMED = 40;
const NAME_HEIGHT = 12;
const ACTIONS = { export: true, source: false, compiled: false, editor: false };

// Gives each datum the `key` that a search looks at, and returns the data.
function keyed(view) {
  const { rows, columns } = view.usermeta ?? {};
  const own = view.data?.values ?? [];
  const parts = [...(view.vconcat ?? []), ...(view.layer ?? [])];
  for (const datum of own) datum.key = fold(datum.names ?? datum.tip ?? "");
  const data = [...own, ...parts.flatMap(keyed)];
  if (rows) {
    const [rowKeys, columnKeys] = [rows.map(fold), columns.map(fold)];
    for (const cell of data) if ("value" in cell) cell.key = rowKeys[cell.y] + columnKeys[cell.x];
  }
  return data;
}

// Names for points, each at the nearest free height, with a line to its point.
function named(points, width) {
  const names = [];
  for (const { key, tip, unnamed: [name, pointX, pointY] } of points.slice(0, MOST_NAMED)) {
    const right = pointX < width / 2;
    const x = pointX + (right ? 14 : -14);
    const isTaken = (y) => names.some((other) => other.right === right && Math.abs(other.y - y) < NAME_HEIGHT && Math.abs(other.x - x) < 200);
    let y = pointY;
    for (let step = 1; isTaken(y); step++) y += (step % 2 ? step : -step) * 4;
    names.push({ key, tip, name, x, y, pointX, pointY, right });
  }
  return names;
}

class DrawnChart {
  constructor(holder, specs) {
    Object.assign(this, { holder, specs, data: [] });
  }

  async draw(size) {
    const spec = this.specs[size];
    this.data = keyed(spec);
    this.width = spec.vconcat[0].width;
    this.view?.finalize();
    this.view = (await vegaEmbed(this.holder, spec, { renderer: "svg", actions: ACTIONS })).view;
  }

  has(term) {
    return this.data.some((datum) => datum.key.includes(term));
  }

  search(terms) {
    const points = this.data.filter((datum) => datum.unnamed);
    const found = points.filter(({ key }) => terms.length && terms.every((term) => key.includes(term)));
    if (points.length) this.view?.data("searched", named(found, this.width));
    // Folded terms hold only letters, digits and spaces, so they are safe in a pattern.
    this.view?.signal("query", terms.map((term, n) => `${n ? "" : "^"}(?=.*${term})`).join("")).runAsync();
  }
}
