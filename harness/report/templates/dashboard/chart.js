// One metric over runs, and one check's or claim's states.
"use strict";

const CHART = { width: 360, height: 150, left: 46, right: 8, top: 18, bottom: 20 };
const MOST_DOTS = 60;

// A divisor that leaves a readable number, and the unit that goes with it.
function scaleFor(value, unit) {
  // A tool's own unit may have a prefix already.
  const isCounted = /^(instructions|events)($|\/)/.test(unit);
  if (!isCounted && !["s", "1/s", "B", "B/s", "cycles", "count", "ratio"].includes(unit)) return [1, unit];
  const scales = unit === "s"
    ? [[1, "s"], [1e-3, "ms"], [1e-6, "µs"], [1e-9, "ns"]]
    : [[1e9, "G"], [1e6, "M"], [1e4, "k", 1e3], [0, "", 1]];
  const [least, prefix, divisor = least] = scales.find((s) => Math.abs(value) >= s[0]) ?? scales.at(-1);
  const name = { s: "", "1/s": "/s", count: "", ratio: "×" }[unit];
  return [divisor, typeof name === "string" ? prefix + name : `${prefix} ${unit}`.trim()];
}

function ticks(low, high) {
  const rough = (high - low) / 3, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough * 0.7);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, n) => (first + n) * step);
}

function pointsOf(line, firstRun) {
  return line.runs.flatMap((run, n) => {
    const value = line.values[n], factor = line.factors[n] || 1;
    const point = { run, value, low: value / factor, high: value * factor, isSure: !!line.factors[n] };
    return run >= firstRun ? [point] : [];
  });
}

// At least 2% high, so that noise looks small. One wide interval must not flatten the rest.
function rangeOf(points) {
  const least = (numbers) => numbers.reduce((a, b) => Math.min(a, b));
  const bottom = least(points.map((p) => Math.max(p.low, p.value - Math.abs(p.value) / 2)));
  const top = -least(points.map((p) => -Math.min(p.high, p.value + Math.abs(p.value) / 2)));
  const middle = (bottom + top) / 2;
  const half = Math.max((top - bottom) * 0.55, Math.abs(middle) * 0.01) || 1;
  return [middle - half, middle + half];
}

// The line breaks where a run of its machine has no such figure.
function stretches(points, runs, host) {
  const found = [];
  points.forEach((point, n) => {
    const skipped = n ? runs.slice(points[n - 1].run + 1, point.run) : [];
    if (!n || skipped.some((run) => !host || run.hosts.includes(host))) found.push([]);
    found.at(-1).push(point);
  });
  return found;
}

function stepMark(step, x, isLabelled) {
  const from = Math.max(x(step.before), CHART.left), to = x(step.after);
  const sign = step.verdict === "worse" ? "▲" : "▼";
  const place = Math.min(Math.max((from + to) / 2, CHART.left + 20), CHART.width - 28);
  return svg("g", { class: `step ${step.verdict}` },
    svg("rect", { x: from, y: CHART.top, width: Math.max(to - from, 2), height: CHART.height - CHART.top - CHART.bottom }),
    svg("text", { x: isLabelled ? place : to, y: 12, "text-anchor": "middle" }, isLabelled ? `${sign} ${percent(step.ratio)}` : sign));
}

function chartCard(line, runs, firstRun) {
  const points = pointsOf(line, firstRun), [low, high] = rangeOf(points);
  const [divisor, unit] = scaleFor(points.findLast((point) => point.value)?.value ?? 0, line.unit);
  const across = CHART.width - CHART.left - CHART.right, floor = CHART.height - CHART.bottom;
  const x = (run) => CHART.left + (across * (run - firstRun + 0.5)) / (runs.length - firstRun);
  const y = (value) => floor - (floor - CHART.top) * Math.min(Math.max((value - low) / (high - low), 0), 1);
  const trace = (part, key) => part.map((p) => `${x(p.run).toFixed(1)},${y(p[key]).toFixed(1)}`).join("L");
  const shown = (value) => String(+(value / divisor).toPrecision(5));
  const parts = stretches(points, runs, line.host), steps = line.steps.filter((step) => step.after >= firstRun);
  const dotted = points.length <= MOST_DOTS ? points : parts.filter((part) => part.length === 1).flat();
  const isAlone = (step) => steps.every((other) => other === step || Math.abs(x(other.after) - x(step.after)) > 75);

  const cursor = svg("circle", { class: "cursor", r: 3.5 });
  const plot = svg("svg", { class: "chart", viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", tabindex: 0, "aria-label": `${line.metric} of ${line.point}` },
    ticks(low, high).flatMap((tick) => [
      svg("line", { class: "grid", x1: CHART.left, x2: CHART.left + across, y1: y(tick), y2: y(tick) }),
      svg("text", { x: CHART.left - 5, y: y(tick) + 3, "text-anchor": "end" }, shown(tick)),
    ]),
    steps.map((step) => stepMark(step, x, isAlone(step))),
    svg("path", { class: "band", d: parts.map((part) => `M${trace(part, "high")}L${trace([...part].reverse(), "low")}Z`).join("") }),
    svg("path", { class: "whiskers", d: parts.map((part) => part.length > 1 ? "" : `M${trace(part, "high")}L${trace(part, "low")}`).join("") }),
    svg("path", { class: "level", d: parts.map((part) => `M${trace(part, "value")}`).join("") }),
    svg("path", { class: "dots", d: dotted.map((p) => `M${trace([p], "value")}h0`).join("") }),
    svg("text", { x: CHART.left, y: CHART.height - 4 }, runName(runs[firstRun]).slice(-22)),
    svg("text", { x: CHART.left + across, y: CHART.height - 4, "text-anchor": "end" }, runName(runs.at(-1)).slice(-22)),
    cursor);

  const reading = html("p", { class: "reading" });
  let picked;
  const pick = (point) => {
    const run = runs[(picked = point).run];
    const interval = point.isSure ? `${shown(point.low)} to ${shown(point.high)}` : "no interval";
    filled(cursor, { cx: x(point.run), cy: y(point.value) }, []);
    reading.replaceChildren(html("b", {}, `${shown(point.value)} ${unit}`), ` (${interval}) at `, runLink(run), ` ${run.subject ?? ""}`);
  };
  plot.onpointermove = plot.onpointerdown = (event) => {
    const box = plot.getBoundingClientRect(), at = ((event.clientX - box.left) * CHART.width) / box.width;
    pick(points.reduce((a, b) => (Math.abs(x(b.run) - at) < Math.abs(x(a.run) - at) ? b : a)));
  };
  plot.onkeydown = ({ key }) => pick(points[points.indexOf(picked) + { ArrowLeft: -1, ArrowRight: 1 }[key]] ?? picked);
  pick(points.find((point) => point.run === steps.at(-1)?.after) ?? points.at(-1));

  const what = line.against ? `cost in ${line.metric} against ${line.against}` : `${line.metric}${unit ? ` (${unit})` : ""}`;
  const direction = line.better === "neither" ? "" : `, ${line.better} is better`;
  const caption = html("figcaption", {}, html("b", {}, line.point), ` on ${line.system}`,
    html("small", { title: line.machine }, `${what}${direction}; ${line.fidelity}`),
    line.host ? html("small", { class: "host" }, line.host) : "");
  return html("figure", { class: "card" }, caption, plot, reading);
}

function stateStrip(spans, runs, firstRun) {
  const box = `${firstRun} 0 ${runs.length - firstRun} 1`;
  return svg("svg", { class: "strip", viewBox: box, preserveAspectRatio: "none" },
    spans.map(([first, last, state]) => svg("a", { href: runs[first].page },
      svg("title", {}, `${state}, from ${runName(runs[first])} to ${runName(runs[last])}`),
      svg("rect", { class: TONES[state], x: first, width: last - first + 1, height: 1 }))));
}
