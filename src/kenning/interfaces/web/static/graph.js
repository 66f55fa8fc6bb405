// Draws the neighbours that the page lists: incoming on the left, outgoing on the right.
// The list stays the way in for a keyboard or a screen reader, and its focus shows in the picture.

const ROW = 48;
const NODE = { width: 290, height: 40, characters: 37 };
const COLUMN = 450;
const MARGIN = 20;

const container = document.getElementById("graph");
const links = [...document.querySelectorAll("[data-way]")];
const sides = ["in", "out"].map((way) => links.filter((link) => link.dataset.way === way));

function clipped(text, length = NODE.characters) {
  const half = Math.floor((length - 1) / 2);
  return text.length > length ? `${text.slice(0, half)}…${text.slice(-half)}` : text;
}

function foremost(list) {
  return list.length > NODE.characters ? `${list.slice(0, NODE.characters - 1).replace(/,[^,]*$/, ", ")}…` : list;
}

function neighbour(link, row, column) {
  const { way, kind, relations } = link.dataset;
  const id = String(links.indexOf(link));
  const node = {
    data: { id, kind, address: link.href, label: `${clipped(link.textContent)}\n${foremost(relations)}` },
    position: { x: way === "in" ? -COLUMN : COLUMN, y: (row - (column.length - 1) / 2) * ROW },
  };
  const [source, target] = way === "in" ? [id, "centre"] : ["centre", id];
  const drawn = ["certain", "guess"].filter((certainty) => Number(link.dataset[certainty]));
  const edges = drawn.map((certainty, at) => {
    // Two edges of one neighbour leave it apart, and all fan out along the centre's side.
    const far = (at - (drawn.length - 1) / 2) * 14;
    const near = (node.position.y + far) / 10;
    const [from, to] = way === "in" ? [far, near] : [near, far];
    const width = 1.25 + Math.log10(link.dataset[certainty]);
    return { data: { source, target, width, from: `50% ${from}px`, to: `-50% ${to}px` }, classes: certainty };
  });
  return [node, ...edges];
}

function colour(name) {
  container.style.color = `var(--${name})`; // A canvas cannot read `light-dark()`, so the browser resolves it.
  return getComputedStyle(container).color;
}

function style() {
  const painted = (fill, border) => ({ "background-color": colour(fill), "border-color": colour(border) });
  const stroked = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  return Object.entries({
    node: {
      ...painted("card", "edge"),
      shape: "round-rectangle",
      width: NODE.width,
      height: NODE.height,
      "border-width": 1,
      label: "data(label)",
      color: colour("text"),
      "font-family": getComputedStyle(container).fontFamily,
      "font-size": 12,
      "line-height": 1.3,
      "text-valign": "center",
      "text-wrap": "wrap",
    },
    'node[kind = "group"]': { ...painted("tint", "edge"), "border-style": "double", "border-width": 4 },
    'node[kind = "note"], node[kind = "section"]': painted("good-tint", "good"),
    "#centre": { ...painted("accent", "accent"), color: colour("card"), width: 240, height: 68, "font-weight": "bold" },
    edge: {
      ...stroked("edge"),
      width: "data(width)",
      "curve-style": "straight",
      "source-endpoint": "data(from)",
      "target-endpoint": "data(to)",
      "target-arrow-shape": "vee",
    },
    "edge.guess": { ...stroked("warn"), "line-style": "dashed" },
    "node.lit": { "border-color": colour("accent"), "border-width": 3 },
    "edge.lit": { ...stroked("accent"), "z-index": 1 },
  }).map(([selector, style]) => ({ selector, style }));
}

const centre = { id: "centre", label: clipped(container.dataset.label, 30), address: container.dataset.address };
container.style.height = `${Math.max(4, ...sides.map((side) => side.length)) * ROW + 2 * MARGIN}px`;
const graph = cytoscape({
  container,
  elements: [{ data: centre, position: { x: 0, y: 0 } }, ...sides.flatMap((side) => side.flatMap(neighbour))],
  style: style(),
  layout: { name: "preset", fit: false },
  userZoomingEnabled: false, // The wheel scrolls the page; the buttons and their keys zoom.
  autounselectify: true,
});

function zoom(factor) {
  if (factor === "fit") {
    graph.fit(MARGIN);
    graph.zoom(Math.min(graph.zoom(), 1.1)).center();
  } else {
    graph.zoom({ level: graph.zoom() * factor, renderedPosition: { x: graph.width() / 2, y: graph.height() / 2 } });
  }
}

function light(node, isLit) {
  node.union(node.connectedEdges()).toggleClass("lit", isLit);
}

graph.on("tap", "node", (event) => location.assign(event.target.data("address")));
graph.on("mouseover mouseout", "node", ({ type, target }) => {
  const isOver = type === "mouseover";
  light(target, isOver);
  container.style.cursor = isOver ? "pointer" : "";
  container.title = isOver ? (links[target.id()]?.closest("li").innerText ?? "") : "";
});
links.forEach((link, id) => {
  link.addEventListener("focus", () => light(graph.$id(String(id)), true));
  link.addEventListener("blur", () => light(graph.$id(String(id)), false));
});
for (const button of document.querySelectorAll("[data-zoom]")) {
  button.addEventListener("click", () => zoom(button.dataset.zoom));
}
// The library also reports a resize shortly after it starts, which must not undo a zoom made by then.
let width = container.clientWidth;
graph.on("resize", () => {
  if (container.clientWidth !== width) zoom("fit");
  width = container.clientWidth;
});
addEventListener("themechange", () => graph.style(style()));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => graph.style(style()));
zoom("fit");
