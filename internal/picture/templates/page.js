"use strict";
const byId = (id) => document.getElementById(id);
const graph = byId("graph"), view = graph.parentElement, details = byId("details"), search = byId("search");
const boxes = [...graph.querySelectorAll(".box")], edges = [...graph.querySelectorAll(".edge")];
const size = graph.viewBox.baseVal;
let scale = 1, turn = 0;

function zoom(to) {
  const x = (view.scrollLeft + view.clientWidth / 2) / scale, y = (view.scrollTop + view.clientHeight / 2) / scale;
  scale = Math.min(Math.max(to, 0.02), 3);
  graph.setAttribute("width", size.width * scale);
  graph.setAttribute("height", size.height * scale);
  view.scrollTo(x * scale - view.clientWidth / 2, y * scale - view.clientHeight / 2);
}

const fitWidth = () => Math.min((view.clientWidth - 34) / size.width, 1.25);

function reveal(box) {
  if (scale < 0.7) zoom(1);
  box.querySelector(".name").scrollIntoView({ block: "center", inline: "center" });
}

// Fades all but the given boxes and edges; null fades nothing.
function highlight(kept, chosen) {
  for (const part of [...boxes, ...edges]) {
    part.classList.toggle("faded", kept !== null && !kept.has(part));
    part.classList.toggle("chosen", part === chosen);
  }
}

function append(parent, tag, text) {
  const child = parent.appendChild(document.createElement(tag));
  child.textContent = text;
  return child;
}

function choose(box) {
  details.replaceChildren();
  details.hidden = !box;
  if (!box) return highlight(null);
  append(details, "h2", box.dataset.name);
  append(details, "p", box.dataset.type);
  append(details, "p", box.querySelector(".note")?.textContent);
  const along = (near, far) => edges.filter((edge) => edge.dataset[near] === box.id).map((edge) => [byId(edge.dataset[far]), edge]);
  const sections = {
    "Contained in": boxes.filter((other) => other.id === box.dataset.parent).map((other) => [other]),
    "Depends on": along("from", "to"),
    "Needed by": along("to", "from"),
    "Contains": boxes.filter((other) => other.dataset.parent === box.id).map((other) => [other]),
  };
  for (const [title, links] of Object.entries(sections)) {
    if (links.length) append(details, "h3", title);
    for (const [other, edge] of links) {
      const button = append(details, "button", other.dataset.name);
      if (edge) append(button, "small", edge.textContent);
      button.onclick = () => { choose(other); reveal(other); };
    }
  }
  highlight(new Set([box, ...Object.values(sections).flat(2)]), box);
}

// Shows what matches the search, and goes to the match whose turn it is.
function find() {
  const text = search.value.trim().toLowerCase();
  const matches = text ? boxes.filter((box) => box.textContent.toLowerCase().includes(text)) : [];
  const current = matches[turn % matches.length];
  details.hidden = true;
  highlight(text ? new Set(matches) : null, current);
  byId("found").value = current ? (turn % matches.length) + 1 + " of " + matches.length : text && "none";
  if (current) reveal(current);
}

for (const box of boxes) box.tabIndex = 0;
view.onclick = (event) => choose(event.target.closest(".box"));
view.onkeydown = (event) => { if (event.key === "Enter") choose(event.target.closest(".box")); };
document.onkeydown = (event) => { if (event.key === "Escape") choose(null); };
search.oninput = () => { turn = 0; find(); };
search.onkeydown = (event) => { if (event.key === "Enter") { turn++; find(); } };
byId("in").onclick = () => zoom(scale * 1.25);
byId("out").onclick = () => zoom(scale / 1.25);
byId("fit").onclick = () => zoom(Math.min(fitWidth(), (view.clientHeight - 34) / size.height));
zoom(Math.max(fitWidth(), 0.7));
view.scrollTo(0, 0);
