// Sorts and filters the tables. Without it, the page still shows everything.
"use strict";

const PREFIXES = { n: 1e-9, "µ": 1e-6, m: 1e-3, k: 1e3, M: 1e6, G: 1e9 };
const NUMBER = /^[*±]?([-+−]?[\d,]*\.?\d+(?:e[-+]?\d+)?)(?: ([nµm](?=s$)|[kMG](?=$| |B|\/)))?/;
const collator = new Intl.Collator("en", { numeric: true });
const tables = [...document.querySelectorAll(".table table")];

function numberIn(text) {
  const [, digits, prefix] = NUMBER.exec(text) ?? [];
  return digits && Number(digits.replaceAll(",", "").replace("−", "-")) * (PREFIXES[prefix] ?? 1);
}

// Numbers start with the largest. A cell that has none goes last either way.
function sortBy(heading) {
  const isNumeric = heading.classList.contains("number");
  const was = heading.ariaSort;
  const falls = was ? was === "ascending" : isNumeric;
  for (const other of heading.parentNode.children) other.ariaSort = null;
  heading.ariaSort = falls ? "descending" : "ascending";

  const body = heading.closest("table").tBodies[0];
  const text = (row) => row.cells[heading.cellIndex].textContent;
  const rows = [...body.rows].map((row) => ({ row, key: isNumeric ? numberIn(text(row)) : text(row) }));
  const known = rows.filter(({ key }) => key !== undefined);
  const compare = isNumeric ? (a, b) => a - b : collator.compare;
  known.sort((a, b) => compare(a.key, b.key) * (falls ? -1 : 1));
  for (const { row } of [...known, ...rows.filter(({ key }) => key === undefined)]) body.append(row);
}

function matches(row, words, verdict) {
  const cells = [...row.cells];
  const text = cells.map((cell) => cell.textContent).join(" ").toLowerCase();
  const has = (cell) => (cell.dataset.verdict ?? cell.textContent) === verdict;
  // A matrix leaves out `test=`, and the same words should find a benchmark in every table.
  const says = (word) => text.includes(word) || text.includes(word.replace(/^test=/, ""));
  return words.every(says) && (!verdict || cells.some(has));
}

function filter() {
  const { words: { value: typed }, verdict: { value: verdict } } = form.elements;
  const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
  const isOn = Boolean(words.length || verdict);
  let total = 0;
  for (const table of tables) {
    const [box, fold] = [table.closest(".table"), table.closest("details")];
    const title = (box.querySelector("h3") ?? fold?.querySelector("summary"))?.textContent ?? "";
    const rest = words.filter((word) => !title.toLowerCase().split(/[\s,:()]+/).includes(word));
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) row.hidden = !matches(row, rest, verdict);
    const count = rows.filter((row) => !row.hidden).length;
    total += count;
    box.hidden = !count;
    if (table.tFoot) table.tFoot.hidden = isOn; // Its means are over the hidden rows too.
    if (fold && isOn && count) fold.open = true;
  }
  document.body.classList.toggle("filtered", isOn);
  form.querySelector("output").value = isOn ? `Rows that match: ${total}` : hint;
}

for (const heading of tables.flatMap((table) => [...table.tHead.rows[0].cells])) {
  const button = document.createElement("button");
  button.append(...heading.childNodes);
  button.onclick = () => sortBy(heading);
  heading.append(button);
}
const form = document.getElementById("filter");
const hint = form.querySelector("output").value;
form.hidden = !tables.length;
form.oninput = form.onchange = filter;
form.onsubmit = () => false;
