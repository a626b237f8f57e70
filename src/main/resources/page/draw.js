"use strict";

const byId = (id) => document.getElementById(id);
const sum = (values) => Object.values(values ?? {}).reduce((total, value) => total + value, 0);
const whole = (value) => Math.round(value).toLocaleString("en");
const short = (value) => value.toLocaleString("en", { notation: "compact", maximumFractionDigits: 1 });
const clock = (millis) => new Date(millis).toLocaleTimeString("en-GB");

function duration(seconds) {
  if (seconds < 100) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${whole(seconds / 3600)} h`;
}

// All of the users' text reaches the page through these two, and so stays text.
function fill(node, attributes, children) {
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Each bar is a name, a share of the width, a colour and a figure. */
function drawBars(table, bars) {
  table.replaceChildren(...bars.map(({ name, share, colour, figure }) => {
    const bar = html("div", { style: `width: ${100 * share}%; background: ${colour}` });
    return html("tr", {}, html("td", {}, name), html("td", {}, bar), html("td", {}, figure));
  }));
}

const LINE_COLOURS = ["var(--accent)", "var(--second)", "var(--faint)"];

/** Draws lines of time and value, from zero up to a round number. Where there are several, each has a name. */
function drawChart(chart, lines, format) {
  const headline = chart.previousElementSibling;
  const points = lines.flatMap((line) => line.points ?? []);
  if (!points.length) return headline.replaceChildren("none yet");
  headline.replaceChildren(...lines.flatMap(({ points, name }, index) => [
    format(points.at(-1)[1]),
    ...(name ? [html("small", { style: `color: ${LINE_COLOURS[index]}` }, ` ${name} `)] : []),
  ]));
  const { width, height } = chart.getBoundingClientRect();
  const most = Math.max(0.1, ...points.map((point) => point[1]));
  const power = 10 ** Math.floor(Math.log10(most));
  const top = power * [1, 2, 4, 6, 8, 10].find((step) => step * power >= most - 1e-9);
  const [first, last] = [points[0][0], points.at(-1)[0]];
  const [left, bottom] = [46, height - 20];
  const x = (millis) => left + (width - left - 4) * (last > first ? (millis - first) / (last - first) : 1);
  const y = (value) => bottom - (bottom - 10) * (value / top);
  const draw = ({ points }, index) => {
    const [line, colour] = [points.map(([millis, value]) => `${x(millis)},${y(value)}`).join(" "), LINE_COLOURS[index]];
    return [
      svg("polygon", { points: `${x(first)},${bottom} ${line} ${x(last)},${bottom}`, fill: colour, opacity: index ? 0 : 0.1 }),
      svg("polyline", { points: line, fill: "none", stroke: colour, "stroke-width": 2, "stroke-linejoin": "round" }),
      svg("circle", { cx: x(last), cy: y(points.at(-1)[1]), r: 3, fill: colour }),
    ];
  };
  chart.replaceChildren(
    ...[0, top / 2, top].flatMap((level) => [
      svg("path", { d: `M${left} ${y(level)}H${width}`, stroke: "var(--rule)" }),
      svg("text", { x: left - 6, y: y(level) + 4, "text-anchor": "end" }, level ? format(level) : "0"),
    ]),
    ...lines.flatMap(draw),
    svg("text", { x: left, y: height - 4 }, clock(first)),
    svg("text", { x: width, y: height - 4, "text-anchor": "end" }, clock(last)),
  );
}
