const element = (id) => document.getElementById(id);
const cell = (row, column) => facts.rows[row][facts.header.indexOf(column)];
const chosen = new Set();
let names = {}, anchor = 0, isSaved = true;
try {
  names = JSON.parse(localStorage.getItem(facts.key)) ?? {};
} catch {} // a browser may refuse storage to a local page

function make(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const cards = facts.cards.map(({ row, frames }, index) => {
  const seconds = (cell(row, "offset (s)") - cell(row, "onset (s)")).toFixed(1);
  const title = `${cell(row, "recording")}, from ${cell(row, "onset (s)")} s`;
  const card = make(
    "button",
    { type: "button", title, onclick: (event) => choose(index, event.shiftKey) },
    ...frames.map((src) => make("img", { loading: "lazy", src, alt: "" })),
    make("b", {}),
    make("span", {}, `${cell(row, "date").slice(0, 10)}, ${seconds} s`),
  );
  element("cards").append(card);
  return card;
});

function choose(index, isRun) {
  if (isRun) {
    for (let n = Math.min(anchor, index); n <= Math.max(anchor, index); n++) {
      if (!cards[n].hidden) chosen.add(n);
    }
  } else if (!chosen.delete(index)) {
    chosen.add(index);
  }
  anchor = index;
  show();
  element("who").focus({ preventScroll: true });
}

function give(typed) {
  const spelt = typed.trim().replace(/\s+/g, " ");
  const name = Object.values(names).find((own) => own.toLowerCase() === spelt.toLowerCase()) ?? spelt;
  if (/^[=+@-]/.test(name)) {
    element("count").textContent = "A name cannot start with =, +, - or @.";
    return;
  }
  for (const index of chosen) {
    if (name) names[facts.cards[index].row] = name;
    else delete names[facts.cards[index].row];
    isSaved = false;
  }
  try {
    localStorage.setItem(facts.key, JSON.stringify(names));
  } catch {}
  chosen.clear();
  element("who").value = "";
  show();
}

function show() {
  cards.forEach((card, index) => {
    const name = names[facts.cards[index].row];
    card.querySelector("b").textContent = name ?? "?";
    card.classList.toggle("named", Boolean(name));
    card.setAttribute("aria-pressed", chosen.has(index));
    card.hidden = Boolean(name) && element("hide").checked;
    if (card.hidden) chosen.delete(index);
  });
  const known = [...new Set(Object.values(names))].filter((name) => name !== facts.noFace).sort();
  element("known").replaceChildren(
    ...known.map((name) => make("button", { type: "button", onclick: () => give(name) }, name)),
  );
  element("count").textContent =
    `${Object.keys(names).length} of ${cards.length} named, ${chosen.size} chosen`;
}

function table() {
  const rows = facts.rows.map((row, index) => [...row.slice(0, -1), names[index] ?? row.at(-1)]);
  const quoted = (value) => `"${String(value).replaceAll('"', '""')}"`;
  return "\ufeff" + [facts.header, ...rows].map((row) => row.map(quoted).join(",") + "\r\n").join("");
}

element("form").onsubmit = (event) => {
  event.preventDefault();
  if (element("who").value.trim()) give(element("who").value);
};
element("nobody").onclick = () => give(facts.noFace);
element("clear").onclick = () => give("");
element("hide").onchange = show;
element("save").onclick = () => {
  const href = URL.createObjectURL(new Blob([table()], { type: "text/csv" }));
  make("a", { href, download: facts.file }).click();
  isSaved = true;
};
addEventListener("beforeunload", (event) => isSaved || event.preventDefault());
show();
