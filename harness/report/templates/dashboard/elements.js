// Builds the page's elements. Text only ever goes in as text, never as markup.
"use strict";

const TONES = {
  ok: "good", reproduced: "good", better: "good", complete: "good",
  FAILED: "bad", differs: "bad", worse: "bad", failed: "bad",
  "not-comparable": "unsure",
};

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.flat());
  return node;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function toned(state, text = state) {
  return html("span", { class: TONES[state] ?? "" }, text);
}

function runName(run) {
  return run.commit ? run.commit.slice(0, 10) + (run.hasChanges ? "+" : "") : run.name;
}

function runLink(run, text = runName(run)) {
  return html("a", { href: run.page }, text);
}

function onHost(what, host) {
  return html("span", {}, what, host ? html("small", { class: "host" }, host) : "");
}

function percent(ratio) {
  if (!ratio) return ratio === null ? "from zero" : "to zero";
  if (ratio >= 1000) return `${ratio.toPrecision(3)}×`;
  return `${ratio > 1 ? "+" : "−"}${Math.abs(100 * (ratio - 1)).toFixed(1)}%`;
}

// Adds to `holder` a page at a time, since a history may have thousands of anything.
function paged(holder, outer, items, pageSize, draw) {
  if (!items.length) return [html("p", { class: "quiet" }, "None.")];
  const more = html("button", { type: "button" });
  let shown = 0;
  more.onclick = () => {
    holder.append(...items.slice(shown, (shown += pageSize)).map(draw));
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown >= items.length;
  };
  more.onclick();
  return [outer, more];
}

function pagedTable(columns, items, pageSize, cells) {
  const body = html("tbody");
  const head = html("thead", {}, html("tr", {}, columns.map((name) => html("th", {}, name))));
  const outer = html("div", { class: "scroll" }, html("table", { class: "named" }, head, body));
  const row = (item) => html("tr", {}, cells(item).map((cell, n) => html("td", { "data-name": columns[n] }, cell)));
  return paged(body, outer, items, pageSize, row);
}
