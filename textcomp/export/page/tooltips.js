// A mark's values, under the mouse or where a finger has tapped.
const FINGER = 24; // pixels by which a tap may miss its mark
const tooltip = append(document.body, "div", { id: "vg-tooltip-element", role: "status" });

function showTip(event, text) {
  tooltip.classList.toggle("visible", Boolean(text));
  if (!text) return;
  (document.querySelector("dialog[open]") ?? document.body).append(tooltip);
  Object.assign(tooltip.style, { left: 0, top: 0 });
  tooltip.textContent = text;
  const { width, height } = tooltip.getBoundingClientRect();
  const left = Math.max(4, Math.min(event.clientX + 12, document.documentElement.clientWidth - width - 4));
  const top = event.clientY > height + 70 ? event.clientY - height - 14 : event.clientY + 20;
  Object.assign(tooltip.style, { left: `${left}px`, top: `${top}px` });
}

function nearestMark({ clientX, clientY }) {
  for (let radius = 3; radius <= FINGER; radius += 3) {
    for (let angle = 0; angle < 2 * Math.PI; angle += 3 / radius) {
      const element = document.elementFromPoint(clientX + radius * Math.cos(angle), clientY + radius * Math.sin(angle));
      if (element?.parentElement?.matches(".role-mark:not(.mark-group)")) return element;
    }
  }
}

// Draws a chart whose marks show their values. `onClick` gets the datum of a clicked mark.
async function embed(holder, spec, onClick) {
  const { view } = await vegaEmbed(holder, spec, { renderer: "svg", actions: false, tooltip: () => {} });
  view.addEventListener("pointermove", (event, item) => event.pointerType === "touch" || showTip(event, item?.tooltip));
  view.addEventListener("click", (event, item) => {
    showTip(event, item?.tooltip);
    const { clientX, clientY } = event;
    if (item?.tooltip) onClick?.(item.datum);
    else if (event.isTrusted) nearestMark(event)?.dispatchEvent(new MouseEvent("click", { bubbles: true, clientX, clientY }));
  });
  holder.onpointerleave = (event) => event.pointerType === "touch" || showTip(event);
  return view;
}

for (const type of ["pointerdown", "keydown", "close"]) addEventListener(type, (event) => showTip(event), true);
for (const type of ["wheel", "touchmove"]) addEventListener(type, (event) => showTip(event), { passive: true });
