// Draws HISTORY under the filters. They live in the address, so that a view can be linked to.
"use strict";

const filters = document.getElementById("filters");
const fill = (id, nodes) => document.getElementById(id).replaceChildren(...nodes);
const option = (value, text = value) => html("option", { value }, text);
const lastStarted = (experiment) => experiment.runs.reduce((a, run) => (run.started > a ? run.started : a), "");

function readFilters() {
  const wanted = new URLSearchParams(location.hash.slice(1));
  const newest = HISTORY.experiments.reduce((a, b) => (lastStarted(b) > lastStarted(a) ? b : a));
  const experiment = HISTORY.experiments.find((e) => e.title === wanted.get("experiment")) ?? newest;
  const systems = new Set([...experiment.lines, ...experiment.states].map((one) => one.system).filter(Boolean));
  filters.system.replaceChildren(option("", "all"), ...[...systems].map((name) => option(name)));
  wanted.set("experiment", experiment.title);
  for (const field of filters.elements) {
    const value = wanted.get(field.name) ?? "";
    if (field.value !== value) field.value = value;
    if (field.selectedIndex < 0) field.selectedIndex = 0;
  }
  return experiment;
}

// Each check, claim or workload counts once, as it is on the machine where it does worst.
function drawVerdict({ runs, lines, states }) {
  const badness = (state) => ["good", "unsure", "bad"].indexOf(TONES[state]);
  const tally = (kind) => {
    const worst = new Map(), counts = new Map();
    for (const row of states.filter((one) => one.kind === kind && one.now)) {
      const key = JSON.stringify([row.name, row.system]);
      if (badness(row.now) > badness(worst.get(key))) worst.set(key, row.now);
    }
    for (const state of worst.values()) counts.set(state, (counts.get(state) ?? 0) + 1);
    return [...counts].flatMap(([state, count], n) => [n ? ", " : "", toned(state, `${count} ${state}`)]);
  };
  const steps = lines.filter((line) => !line.against).flatMap((line) => line.steps);
  const worse = steps.filter((step) => step.verdict === "worse").length, newest = runs.at(-1);
  const rows = {
    "Newest run": [runLink(newest), ` ${newest.subject ?? ""}: `, toned(newest.status)],
    "Checks now": tally("check"),
    "Claims now": tally("claim"),
    "Workloads now": tally("workload"),
    "Change points": [toned(worse ? "worse" : "", `${worse} worse`),
      `, ${steps.length - worse} better, of ${HISTORY.leastPercent}% or more, over ${runs.length} run${runs.length > 1 ? "s" : ""}`],
  };
  fill("verdict", Object.entries(rows).flatMap(([name, parts]) => parts.length ? [html("dt", {}, name), html("dd", {}, parts)] : []));
}

function drawChanges(lines, runs, firstRun) {
  const changes = lines.flatMap((line) => line.steps.filter((step) => step.after >= firstRun).map((step) => ({ line, ...step })));
  const size = (change) => (change.ratio ? Math.abs(Math.log(change.ratio)) : Number.MAX_VALUE);
  changes.sort((a, b) => b.after - a.after || size(b) - size(a));
  fill("changes", pagedTable(["Change", "Workload", "System", "Commits", "Metric", "Last commit in the range"], changes, 10, (change) => [
    toned(change.verdict, `${percent(change.ratio)}${change.ratio ? "" : ","} ${change.verdict}`), change.line.point, onHost(change.line.system, change.line.host),
    html("code", {}, runLink(runs[change.before]), "..", runLink(runs[change.after])),
    change.line.metric, runs[change.after].subject ?? "",
  ]));
}

function drawStates(rows, runs, firstRun) {
  const urgency = (row) => 2 * (TONES[row.now] === "bad") + (row.spans.length > 1);
  rows.sort((a, b) => urgency(b) - urgency(a));
  fill("states", pagedTable(["Name", "Now", "Over commits"], rows, 12, (row) => [
    onHost(`${row.kind} ${row.name}${row.system && ` on ${row.system}`}`, row.host),
    toned(row.now), stateStrip(row.spans, runs, firstRun),
  ]));
}

function draw() {
  const experiment = readFilters(), { runs } = experiment;
  const chosen = Object.fromEntries(new FormData(filters));
  const firstRun = Math.max(runs.length - (+chosen.last || runs.length), 0);
  const words = chosen.search.toLowerCase().split(/\s+/);
  const matches = (system, text) => (!chosen.system || !system || system === chosen.system)
    && words.every((word) => `${text} ${system}`.toLowerCase().includes(word));
  const hasStep = (line) => line.steps.some((step) => step.after >= firstRun);
  const lines = experiment.lines.filter((line) => !line.against === (chosen.view === "values")
    && line.runs.at(-1) >= firstRun && matches(line.system, `${line.point} ${line.metric} ${line.host}`)
    && { all: true, headline: line.headline, changed: hasStep(line) }[chosen.metrics]);
  lines.sort((a, b) => hasStep(b) - hasStep(a) || b.headline - a.headline);

  document.title = `${experiment.title}: harness dashboard`;
  fill("title", [experiment.title]);
  drawVerdict(experiment);
  drawChanges(lines, runs, firstRun);
  const cards = html("div", { class: "cards" });
  fill("charts", paged(cards, cards, lines, 12, (line) => chartCard(line, runs, firstRun)));
  drawStates(experiment.states.filter((row) => matches(row.system, `${row.kind} ${row.name} ${row.host}`)), runs, firstRun);
  fill("runs", pagedTable(["Run", "Status", "Commit", "Subject", "Started"], runs.slice(firstRun).reverse(), 15, (run) => [
    onHost(runLink(run, run.name), run.hosts.join(", ")), toned(run.status), html("code", {}, run.commit ? runName(run) : ""), run.subject ?? "", run.started,
  ]));
}

filters.experiment.append(...HISTORY.experiments.map((experiment) => option(experiment.title)));
filters.onsubmit = (event) => event.preventDefault();
filters.oninput = filters.onchange = () => location.replace(`#${new URLSearchParams(new FormData(filters))}`);
window.onhashchange = draw;
if (HISTORY.leftOut.length) {
  fill("left-out", [html("details", { class: "warning", ...(HISTORY.leftOut.length < 4 && { open: "" }) },
    html("summary", {}, `Left out: ${HISTORY.leftOut.length}`), HISTORY.leftOut.map((reason) => html("p", {}, reason)))]);
}
draw();
