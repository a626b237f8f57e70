
const COLOURS = ["#0a6fb4", "#e07b00", "#12996b", "#c9508f", "#7a5cc7", "#d4b100", "#3db5d8", "#c8402f", "#6b8e23"];
const OTHERS_COLOUR = "#7d6b5d";
const REFRESH_MILLIS = 1000;

let rejectedShown = -1;

/** The largest classes in the order of the config, so that their colours stay, and then all others as one. */
function classesOf(status) {
  const [nodes, rows] = [status.training_nodes, status.training_rows].map((values) => new Map(Object.entries(values)));
  const largest = new Set([...nodes.keys()].sort((one, other) => nodes.get(other) - nodes.get(one)).slice(0, COLOURS.length));
  const classes = status.settings.target.classes
    .filter((name) => largest.has(name))
    .map((name, index) => ({ name, nodes: nodes.get(name), rows: rows.get(name), colour: COLOURS[index] }));
  const rest = (values) => sum([...values].filter(([name]) => !largest.has(name)).map((entry) => entry[1]));
  const others = { name: `${nodes.size - largest.size} others`, nodes: rest(nodes), rows: rest(rows), colour: OTHERS_COLOUR };
  return others.nodes ? [...classes, others] : classes;
}

function showSnapshot(status) {
  const classes = classesOf(status);
  const most = Math.max(1, ...classes.map(({ nodes }) => nodes));
  const rowsPerDot = drawPicture(byId("picture"), status, classes);
  Object.entries({
    age: duration(status.age_seconds),
    epoch: `epoch ${whole(status.epoch)}`,
    nodes: whole(sum(status.nodes)),
    hidden: `${whole(sum(status.hidden_edges))} edges wait for a node`,
    rows: whole(sum(status.rows)),
    ratio: `${((100 * sum(status.rows)) / Math.max(1, sum(status.nodes))).toFixed(1)}% of the nodes, ${whole(sum(status.edges))} edges`,
    scale: `A dot is ${rowsPerDot > 1 ? `${whole(rowsPerDot)} rows` : "a row"}. Coloured ones train, and grey ones support them.`,
  }).forEach(([id, text]) => (byId(id).textContent = text));
  drawBars(byId("classes"), classes.map((entry) => ({ ...entry, share: entry.nodes / most, figure: whole(entry.nodes) })));
  drawBars(byId("quality"), Object.entries(status.explained_variance).map(([name, share]) => ({ name, share, colour: "var(--dot)", figure: `${Math.round(100 * share)}%` })));
}

function show(status) {
  document.title = `${status.name} - Dewpoint`;
  byId("name").textContent = status.name;
  byId("lag").textContent = whole(status.lag);
  byId("rejected").textContent = status.rejected ? `Rejected events: ${whole(status.rejected)}, the newest first` : "No event has been rejected";
  if (status.epoch) showSnapshot(status);
  else byId("age").textContent = "none yet";
  byId("accuracy").parentElement.hidden = !status.accuracy;
  drawChart(byId("freshness"), [{ points: status.freshness }], duration);
  drawChart(byId("throughput"), [{ points: status.throughput }], short);
  byId("measure").textContent = status.accuracy_measure ?? "";
  drawChart(byId("accuracy"), [
    { points: status.accuracy, name: "snapshot alone" },
    { points: status.accuracy_with_samples, name: "with samples" },
    { points: status.accuracy_of_constant, name: "constant answer" },
  ].filter((line) => line.points), short);
}

function showRejections(reports) {
  byId("rejections").replaceChildren(...reports.map((report) => html("li", {},
    html("small", {}, `${clock(report.time)}, ${report.topic}, partition ${report.partition}, offset ${report.offset}`),
    html("span", {}, report.reason),
    html("code", {}, report.value || report.key),
  )));
}

async function ask(path) {
  // Not relative to the address as it was typed, which may have a password in it.
  const reply = await fetch(new URL(path, location.origin + location.pathname), { signal: AbortSignal.timeout(10_000) });
  if (!reply.ok) throw new Error(await reply.text());
  return reply.json();
}

async function refresh() {
  let state = "unreachable";
  try {
    const status = await ask("overview");
    state = status.state;
    show(status);
    if (status.rejected !== rejectedShown) {
      showRejections(status.rejected ? await ask("rejected") : []);
      rejectedShown = status.rejected;
    }
  } catch (error) {
    console.warn(error);
  }
  byId("state").textContent = byId("state").dataset.state = state;
  setTimeout(refresh, REFRESH_MILLIS);
}

refresh();
