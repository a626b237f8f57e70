
const MOST_DOTS = 260;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A disc of dots for each node type, coloured by class among the target's, and a band for each relation. */
function drawPicture(picture, status, classes) {
  const { width, height } = picture.getBoundingClientRect();
  const target = status.settings.target.type;
  const types = [target, ...Object.keys(status.nodes).filter((type) => type !== target)];
  const largest = Math.max(1, ...Object.values(status.rows));
  const rowsPerDot = Math.ceil(largest / MOST_DOTS);
  const radius = Math.min(width / 6.4, height / 4.2) * Math.min(1, 3.2 / types.length);
  const spacing = Math.min(11, (radius - 7) / Math.sqrt(largest / rowsPerDot));

  const angles = types.map((_, index) => Math.PI + (2 * Math.PI * index) / types.length);
  const span = 1 + Math.max(...angles.map(Math.cos));
  const margin = Math.max(radius + 4, 58, width * 0.22 - 40);

  const discs = new Map(types.map((type, index) => {
    const dots = Math.ceil(status.rows[type] / rowsPerDot);
    return [type, {
      dots,
      radius: spacing * Math.sqrt(dots) + 7,
      x: span ? margin + ((1 + Math.cos(angles[index])) / span) * (width - 2 * margin) : width / 2,
      y: height / 2 - 16 + Math.sin(angles[index]) * (height / 2 - radius * 0.85),
    }];
  }));

  const bands = drawBands(status, discs);
  picture.replaceChildren(
    ...bands.map((band) => band.path),
    ...types.flatMap((type) => drawDisc(type, discs.get(type), spacing, status, type === target ? classes : [])),
    ...bands.map((band) => band.label),
  );
  return rowsPerDot;
}

function drawBands(status, discs) {
  const seen = new Map();
  const most = Math.max(1, ...Object.values(status.edges));
  return Object.entries(status.settings.relations).map(([name, { from, to }]) => {
    const pair = JSON.stringify([from, to].sort());
    const rank = seen.get(pair) ?? 0;
    seen.set(pair, rank + 1);
    const [one, other] = JSON.parse(pair).map((type) => discs.get(type));
    let [d, x, y] = ["", (one.x + other.x) / 2, (one.y + other.y) / 2];
    if (from === to) {
      const lift = one.radius + 26 + 18 * rank;
      d = `M${x} ${y}c${-lift} ${-lift / 0.75} ${lift} ${-lift / 0.75} 0 0`;
      y -= lift + 8;
    } else {
      const bend = 34 * Math.ceil(rank / 2) * (-1) ** rank;
      d = `M${one.x} ${one.y}Q${x} ${y + 2 * bend} ${other.x} ${other.y}`;
      // Half way between the rims, not the centres.
      const shift = (one.radius - other.radius) / 2 / Math.hypot(other.x - one.x, other.y - one.y);
      x += shift * (other.x - one.x);
      y += shift * (other.y - one.y) + bend + 4;
    }
    const thickness = 1.5 + 8 * Math.sqrt(status.edges[name] / most);
    return {
      path: svg("path", { d, fill: "none", stroke: "var(--rule)", "stroke-width": thickness }),
      label: svg("text", { x, y }, `${name} ${short(status.edges[name])}`),
    };
  });
}

function drawDisc(type, disc, spacing, status, classes) {
  const rowsPerDot = status.rows[type] / Math.max(1, disc.dots);
  let covered = 0;
  const ends = classes.map(({ rows }) => (covered += rows / rowsPerDot));
  const spots = Array.from({ length: disc.dots }, (_, index) => ({
    angle: (index * GOLDEN_ANGLE) % (2 * Math.PI),
    distance: disc.dots > 1 ? spacing * Math.sqrt(index + 0.5) : 0,
  }));
  // By angle, so that each class is one slice.
  spots.sort((one, other) => one.angle - other.angle);
  const below = disc.y + disc.radius;
  return [
    svg("circle", { cx: disc.x, cy: disc.y, r: disc.radius, fill: "var(--card)", stroke: "var(--rule)" }),
    ...spots.map(({ angle, distance }, index) => svg("circle", {
      cx: disc.x + distance * Math.cos(angle),
      cy: disc.y + distance * Math.sin(angle),
      r: spacing * 0.68,
      fill: classes[ends.findIndex((end) => index + 0.5 < end)]?.colour ?? "var(--dot)",
    })),
    svg("text", { x: disc.x, y: below + 15, class: "type" }, type),
    svg("text", { x: disc.x, y: below + 29 }, `${short(status.nodes[type])} in ${whole(status.rows[type])} rows`),
  ];
}
