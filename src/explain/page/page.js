// Shows the data that page.c puts before this script. Whatever came from the program goes into the page as text.
"use strict";

const ROWS_IN_A_RUN = 100;
const POINTS_IN_AN_INCH = 72;
const LOOP_MARGIN = 9;

const byId = (id) => document.getElementById(id);
const index = JSON.parse(byId("index").textContent);
const stored = document.querySelectorAll("script.function");
const state = { number: 0, data: null, view: "code", left: 0, level: index.chosen, steps: [] };

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
  made.append(...children);
  return made;
}

// ---- Listings

// Rows with the same key, in any listing of the view, light one another.
function row(text, mark, key, className = "") {
  const made = element("div", { className: `row ${className}` }, text);
  made.dataset.mark = mark || "";
  made.key = key;
  return made;
}

function fill(listing, rows, whenEmpty = "") {
  const runs = [];
  for (let first = 0; first < rows.length; first += ROWS_IN_A_RUN) {
    const run = element("div", { className: "run" }, ...rows.slice(first, first + ROWS_IN_A_RUN));
    run.style.containIntrinsicHeight = `auto ${1.5 * run.childElementCount}em`;
    runs.push(run);
  }
  if (listing.role === "listbox") {
    rows.forEach((each, place) => Object.assign(each, { role: "option", id: `${listing.id}-${place}` }));
  }
  listing.replaceChildren(...(rows.length ? runs : [element("p", {}, whenEmpty)]));
  Object.assign(listing, { rows, current: -1, scrollTop: 0 });
}

function reveal(listing, item) {
  const outer = listing.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    listing.scrollTop += inner.top - outer.top - outer.height / 3;
  }
}

function light(key, origin) {
  document.querySelectorAll(".lit").forEach((item) => item.classList.remove("lit"));
  for (const listing of byId(state.view).querySelectorAll(".listing")) {
    const matches = key ? (listing.rows ?? []).filter((item) => item.key === key) : [];
    matches.forEach((item) => item.classList.add("lit"));
    if (matches.length && listing !== origin) reveal(listing, matches[0]);
  }
}

function moveTo(listing, place) {
  listing.rows[listing.current]?.classList.remove("current");
  listing.current = Math.max(0, Math.min(place, listing.rows.length - 1));
  const item = listing.rows[listing.current];
  if (!item) return;
  item.classList.add("current");
  listing.setAttribute("aria-activedescendant", item.id);
  item.scrollIntoView({ block: "nearest", inline: "start" });
  light(item.key, listing);
}

function listenTo(listing) {
  listing.addEventListener("pointermove", (event) => {
    const item = event.target.closest(".row, .block");
    if (item && !item.classList.contains("lit")) light(item.key, listing);
  });
  if (listing.role !== "listbox") return;
  listing.addEventListener("click", (event) => {
    const item = event.target.closest(".row");
    if (item) moveTo(listing, listing.rows.indexOf(item));
  });
  listing.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, PageDown: 20, PageUp: -20, Home: -Infinity, End: Infinity }[event.key];
    if (!step) return;
    event.preventDefault();
    moveTo(listing, listing.current + step);
  });
}

// ---- Source and assembly

function bodiesAt(level) {
  return state.data.levels[level].bodies.map(([symbol, ...numbers]) => {
    const [assembly, graph, ...steps] = numbers.map((number) => state.data.pieces[number]);
    return { symbol, assembly, steps, ...graph };
  });
}

const noBodyAt = (level) => `No body of its own at ${index.levels[level]}: it is inlined wherever it is used, or unused.`;

function sourceRows() {
  const firstLine = index.functions[state.number][2];
  const rows = state.data.source.map((text, place) => row(text, firstLine + place, firstLine + place));
  for (const [line, kind, text] of state.data.levels[state.level].notes) {
    const note = element("span", { className: `note ${kind}` }, text);
    const indent = state.data.source[line - firstLine].match(/^\s*/)[0].replaceAll("\t", "    ").length;
    note.style.marginLeft = `${indent + 7}ch`;
    rows[line - firstLine].append(note);
  }
  return rows;
}

function assemblyRows(level) {
  return bodiesAt(level).filter((body) => body.assembly.length).flatMap((body) => [
    row(`${body.symbol}:`, "", 0, "label"),
    ...body.assembly.map(([text, line, isInlined]) => {
      const spaced = text.replace(/^\t(\S+)\t?/, (all, mnemonic) => ` ${mnemonic.padEnd(7)} `);
      return row(spaced, line, line, isInlined ? "inlined" : text.endsWith(":") ? "label" : "");
    }),
  ]);
}

function showCode() {
  byId("noted-level").textContent = index.levels[state.level];
  byId("code").classList.toggle("wide", index.functions[state.number][2] + state.data.source.length > 9999);
  fill(byId("source"), sourceRows());
  fill(byId("left"), assemblyRows(state.left), noBodyAt(state.left));
  fill(byId("right"), assemblyRows(state.level), noBodyAt(state.level));
}

// ---- Passes

// An edit is a line to add, a number of lines to keep, or minus the number to drop.
function applyEdits(before, edits) {
  const lines = [];
  let next = 0;
  for (const edit of edits) {
    if (typeof edit === "string") {
      lines.push([edit, "added"]);
    } else {
      for (const end = next + Math.abs(edit); next < end; next++) lines.push([before[next], edit < 0 ? "removed" : ""]);
    }
  }
  return lines;
}

const remaining = (lines) => lines.filter(([, change]) => change !== "removed").map(([text]) => text);

function replay(body) {
  let text = [];
  return body.steps.map(([pass, ...edits]) => {
    const step = { pass, edits, before: text, symbol: body.symbol };
    step.after = text = remaining(applyEdits(text, edits));
    return step;
  });
}

function describeStep({ pass, edits, before }) {
  if (!before.length) return pass === "lower" ? "as lowered" : "as copied";
  if (!pass) return "(between passes)";
  const added = edits.filter((edit) => typeof edit === "string").length;
  const removed = edits.reduce((sum, edit) => (typeof edit === "number" && edit < 0 ? sum - edit : sum), 0);
  return `${pass}  +${added} \u2212${removed}`;
}

function showStep() {
  const step = state.steps[byId("steps").value];
  const lines = step ? applyEdits(step.before, step.edits) : [];
  const isMarked = step?.pass && step.before.length;
  const rows = isMarked
    ? lines.map(([text, change]) => row(text, { added: "+", removed: "\u2212" }[change], 0, change))
    : remaining(lines).map((text) => row(text, "", 0));
  byId("step-name").textContent = step ? `${step.symbol}: ${describeStep(step)}` : "";
  fill(byId("changes"), rows, "The function is not compiled at this level.");
  const first = rows.find((each) => each.dataset.mark);
  if (first) reveal(byId("changes"), first);
}

function showPasses() {
  state.steps = bodiesAt(state.level).flatMap(replay);
  byId("steps").replaceChildren(...state.steps.map((step, place) => new Option(describeStep(step), place)));
  byId("steps").selectedIndex = 0;
  showStep();
}

// ---- The graph

const isHot = (frequency) => frequency > 1.01;
const times = (frequency) => `\u00d7${frequency}`;

// Graphviz's plain format is in inches, from the bottom left.
function readLayout(layout) {
  const records = layout.trim().split("\n").map((line) => line.split(" "));
  const [width, height] = records[0].slice(2).map((inches) => inches * POINTS_IN_AN_INCH);
  const point = (x, y) => [x * POINTS_IN_AN_INCH, height - y * POINTS_IN_AN_INCH];
  const boxes = new Map();
  const curves = new Map();
  for (const [kind, ...fields] of records) {
    if (kind === "node") {
      const [x, y] = point(fields[1], fields[2]);
      const [across, down] = [fields[3] * POINTS_IN_AN_INCH, fields[4] * POINTS_IN_AN_INCH];
      boxes.set(Number(fields[0]), { x: x - across / 2, y: y - down / 2, width: across, height: down });
    } else if (kind === "edge") {
      const points = Array.from({ length: fields[2] }, (unused, i) => point(fields[3 + 2 * i], fields[4 + 2 * i]));
      const name = `${fields[0]} ${fields[1]}`;
      curves.set(name, [...(curves.get(name) ?? []), points]);
    }
  }
  return { width, height, boxes, curves };
}

function enclose(boxes) {
  const x = Math.min(...boxes.map((box) => box.x)) - LOOP_MARGIN;
  const y = Math.min(...boxes.map((box) => box.y)) - LOOP_MARGIN;
  const right = Math.max(...boxes.map((box) => box.x + box.width)) + LOOP_MARGIN;
  const bottom = Math.max(...boxes.map((box) => box.y + box.height)) + LOOP_MARGIN;
  return { x, y, width: right - x, height: bottom - y };
}

// A loop comes before those around it.
function drawLoops(body, boxes) {
  const frames = [];
  body.loops.forEach((parent, place) => {
    const own = body.nodes.filter(([, loop]) => loop === place + 1).map(([block]) => boxes.get(block));
    frames.push(enclose([...own, ...frames.filter((frame, inner) => body.loops[inner] === place + 1)]));
  });
  return frames.map((frame) => shape("rect", { class: "loop", rx: 8, ...frame }));
}

function drawEdge([from, to, frequency], points) {
  const [[x0, y0], [x, y]] = points.slice(-2);
  const turn = (Math.atan2(y - y0, x - x0) * 180) / Math.PI;
  const thickness = Math.min(4, Math.max(0.8, 1.2 + Math.log10(frequency)));
  return shape("g", { class: isHot(frequency) ? "edge hot" : "edge" },
    shape("title", {}, `b${from} to b${to}, ${times(frequency)}`),
    shape("path", { d: `M${points[0]} C${points.slice(1).join(" ")}`, "stroke-width": thickness }),
    shape("polygon", { points: "-1,-4.5 10,0 -1,4.5", transform: `translate(${x} ${y}) rotate(${turn})` }));
}

function drawBlock([block, , line, frequency], box) {
  const x = box.x + box.width / 2;
  const group = shape("g", { class: "block" }, shape("rect", { rx: 4, ...box }),
    shape("text", { x, y: box.y + 15 }, `b${block}${line ? `, line ${line}` : ""}`),
    shape("text", { x, y: box.y + 29, class: "detail" }, times(frequency)));
  group.key = block;
  return group;
}

function drawGraph(body) {
  const { width, height, boxes, curves } = readLayout(body.layout);
  const blocks = body.nodes.map((node) => drawBlock(node, boxes.get(node[0])));
  const edges = body.edges.map((edge) => drawEdge(edge, curves.get(`${edge[0]} ${edge[1]}`).pop()));
  const [across, down] = [width + 2 * LOOP_MARGIN, height + 2 * LOOP_MARGIN];
  const picture = shape("svg", { width: across, height: down, viewBox: `${-LOOP_MARGIN} ${-LOOP_MARGIN} ${across} ${down}` },
    ...drawLoops(body, boxes), ...edges, ...blocks);
  byId("drawing").replaceChildren(picture);
  byId("drawing").rows = blocks;
}

function listEdges(body) {
  fill(byId("drawing"), body.edges.map(([from, to, frequency]) => row(`b${from} \u2192 b${to}  ${times(frequency)}`, "", from)));
  byId("drawing").prepend(element("p", {}, index.hasGraphviz
    ? "This graph is too large to draw. These are its edges."
    : "Drawing needs the program dot, from the package graphviz. These are the edges."));
}

function showGraph() {
  const body = bodiesAt(state.level).find((each) => each.nodes.length);
  let block = 0;
  const rows = (body ? replay(body).at(-1).after : []).map((text) => {
    const label = text.match(/^b(\d+):/);
    block = label ? Number(label[1]) : text === "}" ? 0 : block;
    return row(text, "", block, label ? "label" : "");
  });
  fill(byId("blocks"), rows, noBodyAt(state.level));
  if (!body) fill(byId("drawing"), [], noBodyAt(state.level));
  else if (body.layout) drawGraph(body);
  else listEdges(body);
}

// ---- The frame

function showFigures() {
  const head = element("tr", {}, element("td"), ...index.figures.map((name) => element("th", { scope: "col" }, name)));
  const rows = state.data.levels.map(({ figures }, level) =>
    element("tr", { className: level === state.level ? "chosen" : "" },
      element("th", { scope: "row" }, index.levels[level]),
      ...index.figures.map((name, place) => element("td", {}, figures[place] ?? "\u2013"))));
  byId("figures").replaceChildren(head, ...rows);
}

function show() {
  for (const tab of document.querySelectorAll("[role=tab]")) {
    const view = tab.getAttribute("aria-controls");
    tab.ariaSelected = view === state.view;
    tab.tabIndex = view === state.view ? 0 : -1;
    byId(view).hidden = view !== state.view;
  }
  document.querySelectorAll("select.level").forEach((select) => (select.value = state.level));
  if (!state.data) return;
  showFigures();
  ({ code: showCode, passes: showPasses, graph: showGraph })[state.view]?.();
}

function chooseFunction(number) {
  const [name, file, line] = index.functions[number];
  Object.assign(state, { number, data: JSON.parse(stored[number].textContent) });
  byId("functions").value = number;
  byId("name").textContent = name;
  byId("place").textContent = `${index.files[file]}:${line}`;
  document.title = `${name} \u2013 hone --explain`;
  history.replaceState(null, "", `#${encodeURIComponent(name)}`);
  show();
}

function listFunctions() {
  const wanted = byId("filter").value.toLowerCase();
  const groups = new Map();
  index.functions.forEach(([name, file], number) => {
    if (!name.toLowerCase().includes(wanted)) return;
    if (!groups.has(file)) groups.set(file, element("optgroup", { label: index.files[file].split("/").at(-1) }));
    groups.get(file).append(new Option(name, number, false, number === state.number));
  });
  byId("functions").replaceChildren(...groups.values());
}

function listenToTabs() {
  const tabs = [...document.querySelectorAll("[role=tab]:not([hidden])")];
  tabs.forEach((tab, place) => {
    tab.addEventListener("click", () => {
      state.view = tab.getAttribute("aria-controls");
      show();
      tab.focus();
    });
    tab.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (step) tabs.at((place + step) % tabs.length).click();
    });
  });
}

function listenToLevels() {
  for (const select of document.querySelectorAll("select.level, #left-level")) {
    select.append(...index.levels.map((name, level) => new Option(name, level)));
    select.addEventListener("change", () => {
      state[select.id === "left-level" ? "left" : "level"] = Number(select.value);
      show();
    });
  }
}

function listenToFunctions() {
  byId("functions").addEventListener("change", (event) => chooseFunction(Number(event.target.value)));
  byId("filter").addEventListener("input", listFunctions);
  byId("filter").addEventListener("keydown", (event) => {
    const first = byId("functions").options[0];
    if (!first || !["Enter", "ArrowDown"].includes(event.key)) return;
    event.preventDefault();
    chooseFunction(Number(first.value));
    byId("functions").focus();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === byId("filter")) return;
    event.preventDefault();
    byId("filter").select();
  });
}

function start() {
  byId("timings").textContent = index.timings;
  byId("time-tab").hidden = !index.timings;
  byId("steps").addEventListener("change", showStep);
  document.querySelectorAll(".listing").forEach(listenTo);
  listenToTabs();
  listenToLevels();
  listenToFunctions();
  listFunctions();
  const named = index.functions.findIndex(([name]) => `#${encodeURIComponent(name)}` === location.hash);
  if (index.functions.length) chooseFunction(Math.max(named, 0));
  else show();
}

start();
