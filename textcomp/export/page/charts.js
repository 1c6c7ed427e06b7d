// A chart is drawn for the window's width. A search fades other marks and names the points found.
const MOST_NAMED = 60;
const NAME_HEIGHT = 13;
const ruler = document.createElement("canvas").getContext("2d");

// The data of a chart's layers, each datum with the text that a search looks at.
function searchable(view) {
  const { rows, columns } = view.usermeta ?? {};
  const own = (view.data?.values ?? []).map((datum) => [datum, datum.names ?? datum.tip ?? ""]);
  const data = [...own, ...[...(view.vconcat ?? []), ...(view.layer ?? [])].flatMap(searchable)];
  if (!rows) return data;
  return data.map(([datum, text]) => [datum, "value" in datum ? `${rows[datum.y]} / ${columns[datum.x]}` : text]);
}

// Names for points, each in the nearest free place inside the plot, with a line to its point.
function named(points, { width, height }, font) {
  ruler.font = `bold 10px ${font}`;
  const taken = points.slice(0, MOST_NAMED).map(({ place: [, x, y] }) => ({ left: x - 4, right: x + 4, y }));
  const names = [];
  for (const { key, tip, place: [name, pointX, pointY] } of points.slice(0, MOST_NAMED)) {
    const length = ruler.measureText(name).width;
    const isFree = ({ left, right, y }) =>
      left >= 0 && right <= width && y >= 5 && y <= height - 5 &&
      !taken.some((other) => Math.abs(other.y - y) < NAME_HEIGHT && other.left < right + 4 && left < other.right + 4);
    let best;
    for (let y = pointY % 4; y < height; y += 4) {
      for (let left = (pointX + 10) % 8; left < width; left += 8) {
        const isRight = left + length / 2 > pointX;
        const x = isRight ? left : left + length;
        const spot = { left, right: left + length, x, y, isRight, distance: Math.hypot(x - pointX, y - pointY) };
        if (!(best?.distance <= spot.distance) && isFree(spot)) best = spot;
      }
    }
    if (!best) continue;
    taken.push(best);
    names.push({ key, tip, name, x: best.x, y: best.y, pointX, pointY, right: best.isRight });
  }
  return names;
}

class DrawnChart {
  constructor(parent, specs, details) {
    Object.assign(this, { specs, details, data: [], texts: [] });
    const figure = append(parent, "div");
    this.holder = append(figure, "div", { className: "chart" });
    const buttons = append(figure, "p", { className: "saving" });
    for (const kind of ["png", "svg"]) {
      append(buttons, "button", { textContent: `Save as ${kind.toUpperCase()}`, onclick: () => this.save(kind) });
    }
  }

  async draw(size) {
    this.spec = this.specs[size];
    const found = searchable(this.spec);
    this.data = found.map(([datum], key) => Object.assign(datum, { key }));
    this.texts = found.map(([, text]) => new Searched(text));
    this.view?.finalize();
    this.view = await embed(this.holder, this.spec, ({ word }) => {
      const set = this.details.setOf(word);
      if (set) this.details.open(word, set);
    });
  }

  async save(kind) {
    const href = await this.view.toImageURL(kind, kind === "png" ? 2 : 1);
    const download = `${loose(this.specs.title).slice(0, 60).replaceAll(" ", "-") || "chart"}.${kind}`;
    Object.assign(document.createElement("a"), { href, download }).click();
  }

  has(term) {
    return this.texts.some(term);
  }

  search(terms) {
    if (!this.view) return;
    const isFound = terms.length ? this.texts.map((text) => terms.every((term) => term(text))) : "";
    const points = this.data.filter(({ place, key }) => place && isFound[key]);
    if (this.data.some(({ place }) => place)) {
      this.view.data("searched", named(points, this.spec.vconcat[0], this.spec.config.font));
    }
    this.view.signal("found", isFound).runAsync();
  }
}
