// The age slider. Names come from users, so they are only ever set as text.
const lives = JSON.parse(document.getElementById("lives").textContent);
const [arm, slider] = ["arm", "age"].map((id) => document.getElementById(id));

function add(parent, tag, attributes = {}, text = "") {
  const element = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

function emptied(id) {
  const element = document.getElementById(id);
  element.replaceChildren();
  return element;
}

function drawNetwork(life, moment) {
  const svg = emptied("network");
  const places = life.places.map(([x, y]) => [132 * x, -128 * y - 10]);
  const line = ([x1, y1], [x2, y2], stroke, width) =>
    add(svg, "line", { x1, y1, x2, y2, stroke, "stroke-width": width });
  for (const [a, b, strength] of life.ties) line(places[a], places[b], "#E69F00", 0.6 + 5 * strength);
  places.forEach((place, n) => moment.shares[n] && line([0, -10], place, "#0072B2", 0.6 + 14 * moment.shares[n]));
  add(svg, "circle", { cy: -10, r: 23, fill: "#fff", stroke: "#666" });
  add(svg, "text", { y: -6 }, "infant");
  places.forEach(([x, y], n) => {
    const person = add(svg, "g", { opacity: moment.shares[n] ? 1 : 0.3 });
    if (life.portraits.length) add(person, "image", { href: life.portraits[n], x: x - 21, y: y - 21, width: 42, height: 42 });
    else add(person, "circle", { cx: x, cy: y, r: 16, fill: life.colours[n] });
    add(person, "text", { x, y: y + 34 }, `${life.people[n]} ${Math.round(100 * moment.shares[n])}%`);
  });
}

function drawSpace(life, moment) {
  const svg = emptied("space");
  const scale = 165 / Math.max(1e-6, ...life.moments.flatMap((m) => m.points.flat().map(Math.abs)));
  const owned = life.people.map((_, n) => moment.points.filter((_, i) => moment.owners[i] === n));
  owned.forEach((points, n) => {
    for (const [x, y] of points) add(svg, "circle", { cx: scale * x, cy: -scale * y, r: 4, fill: life.colours[n], opacity: 0.75 });
  });
  owned.forEach((points, n) => {
    const mean = (axis) => (scale * points.reduce((sum, point) => sum + point[axis], 0)) / points.length;
    if (points.length) add(svg, "text", { x: mean(0), y: -mean(1) }, life.people[n]);
  });
}

function drawFaces(id, strips, otherwise) {
  const holder = emptied(id);
  if (!strips.length) add(holder, "p", {}, otherwise);
  for (const [name, src] of strips) {
    const strip = add(holder, "div");
    add(strip, "img", { src, alt: `Frames of ${name}` });
    add(strip, "span", {}, name);
  }
}

function draw() {
  const life = lives[arm.selectedIndex];
  slider.max = life.moments.length - 1;
  const moment = life.moments[slider.value];
  document.getElementById("when").textContent = moment.age;
  slider.setAttribute("aria-valuetext", moment.age);
  drawNetwork(life, moment);
  drawSpace(life, moment);
  const hidden = life.portraits.length ? "" : "Photos are private unless faces.show_photos is on.";
  drawFaces("seen", moment.seen, hidden || "Nobody was seen on this day.");
  drawFaces("replayed", moment.replayed, hidden || (life.replays ? "Nobody was replayed on this night." : "This brain does not replay."));
}

for (const life of lives) add(arm, "option", {}, life.name);
slider.max = lives[0].moments.length - 1;
slider.value = slider.max;
arm.oninput = slider.oninput = draw;
draw();
