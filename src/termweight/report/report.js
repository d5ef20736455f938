// The list of documents. listing.py describes the data. Text reaches the page only as text nodes.
const PAGE = 20;
const HEAVIEST = 8;
const OPENING = 200;

const byId = (id) => document.getElementById(id);
const { documents, terms, idf } = JSON.parse(byId("listing").textContent);
const list = byId("list");
const formulas = list.dataset;
const menus = ["cluster", "group"].map(byId).filter(Boolean);
let matches = [];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const number = (value) => Number(value).toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count == 1 ? "" : "s"}`;
const operand = (value) => (value < 0 ? `(${value})` : value);
const fold = (text) =>
  text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f]/g, "").replaceAll("’", "'");

function filter() {
  const words = fold(byId("query").value).split(/\s+/).filter(Boolean);
  const searched = (doc) => (doc.folded ??= fold([doc.id, ...doc.keywords, doc.text].join("\n")));
  show(
    documents.filter(
      (doc) =>
        menus.every((menu) => menu.value === "" || menu.value === String(doc[menu.id])) &&
        words.every((word) => searched(doc).includes(word)),
    ),
  );
}

function show(chosen) {
  matches = chosen;
  const all = counted(documents.length, "document");
  byId("matches").value = chosen.length < documents.length ? `${number(chosen.length)} of ${all}` : all;
  list.replaceChildren();
  showMore();
}

function showMore() {
  list.append(...matches.slice(list.children.length, list.children.length + PAGE).map(item));
  byId("more").hidden = list.children.length === matches.length;
}

function item(doc) {
  const name = element("div", "name", element("bdi", "", doc.id));
  if (doc.cluster) {
    const badge = element("span", "badge", doc.cluster);
    const card = document.querySelector(`[data-cluster="${doc.cluster}"]`);
    badge.style.setProperty("--colour", card?.style.getPropertyValue("--colour") ?? "");
    badge.title = `Cluster ${doc.cluster}`;
    name.prepend(badge);
  }
  if (doc.groupName !== null) name.append(element("bdi", "group", doc.groupName));
  const opening = element("div", "opening", doc.text.trim().slice(0, OPENING) || "(empty)");
  opening.dir = "auto";
  const keywords = element("div", "chips", ...doc.keywords.map((word) => element("bdi", "", word)));
  const details = element("details", "", element("summary", "", element("div", "", name, opening), keywords));
  details.addEventListener("toggle", () => details.append(reader(doc)), { once: true });
  return details;
}

function reader(doc) {
  const weightOf = (entry) => doc.entries[entry][2];
  const ranked = [...doc.entries.keys()].sort((a, b) => weightOf(b) - weightOf(a));
  const word = (tag, entry, written) => {
    const made = element(tag, "word", written);
    const share = weightOf(entry) > 0 ? weightOf(entry) / weightOf(ranked[0]) : 0;
    made.style.setProperty("--shade", 0.9 * share);
    made.dataset.entry = entry;
    return made;
  };
  const view = element("div", "reader", shadedText(doc, word));
  if (!ranked.length) return view;

  const working = element("div", "working");
  working.ariaLive = "polite";
  const heaviest = ranked.slice(0, HEAVIEST).map((entry) => word("button", entry, terms[doc.entries[entry][0]][0]));
  view.append(element("aside", "", working, element("div", "chips", ...heaviest)));
  const choose = (entry) => {
    working.replaceChildren(...arithmetic(doc, ...doc.entries[entry]));
    for (const other of view.querySelectorAll(".word")) {
      other.classList.toggle("chosen", other.dataset.entry === entry);
    }
  };
  view.addEventListener("click", ({ target }) => {
    if (target.dataset.entry) choose(target.dataset.entry);
    if (target.matches("button")) view.querySelector(".text .chosen").scrollIntoView({ block: "nearest" });
  });
  choose(String(ranked[0]));
  return view;
}

function shadedText(doc, word) {
  const characters = Array.from(doc.text); // Marks count code points, as Python does.
  let cursor = 0;
  const take = (length) => characters.slice(cursor, (cursor += length)).join("");
  const text = element("div", "text");
  text.dir = "auto";
  for (let at = 0; at < doc.marks.length; at += 3) {
    const [gap, length, entry] = doc.marks.slice(at, at + 3);
    text.append(take(gap), word("span", entry, take(length)));
  }
  text.append(take(characters.length));
  if (doc.cut) text.append(element("span", "cut", " … (the rest is not shown)"));
  return text;
}

function arithmetic(doc, termNumber, count, weight) {
  const [term, df] = terms[termNumber];
  const step = (name, formula, result, written) => [
    element("dt", "", name),
    element(
      "dd",
      "",
      written && written !== result ? `${written} = ` : "",
      element("b", "", result),
      element("span", "formula", formula),
    ),
  ];
  // A fraction is exact, where its rounded value would not multiply out to the weight.
  const factor = doc.tf[count].find((form) => /^\d+\/\d+$/.test(form)) ?? doc.tf[count][0];
  const product = `${factor} × ${operand(idf[df][0])}`;
  const divided = (top, norm) => (formulas.norm && doc.norm !== "0" ? `${top} / ${norm}` : top);
  const steps = [
    ...step("tf", formulas.tf, ...doc.tf[count]),
    ...step("idf", formulas.idf, ...idf[df]),
    ...(formulas.norm ? step("norm", formulas.norm, doc.norm) : []),
    ...step("weight", divided("tf × idf", "norm"), String(weight), divided(product, doc.norm)),
  ];
  const facts =
    `${counted(count, "time")} in ${counted(doc.length, "term")} here, ` +
    `and in ${number(df)} of ${counted(formulas.total, "document")}.`;
  return [element("h3", "", element("bdi", "", term)), element("p", "", facts), element("dl", "steps", ...steps)];
}

// A card's buttons lead to its documents, or to one of them.
function follow(card, button) {
  byId("query").value = "";
  for (const menu of menus) menu.value = card.dataset[menu.id] ?? "";
  filter();
  const first = matches.find((doc) => String(doc.row) === button.dataset.row);
  if (first) {
    show([first, ...matches.filter((doc) => doc !== first)]);
    list.firstChild.open = true;
  }
  byId("documents").scrollIntoView();
}

for (const control of [byId("query"), ...menus]) control.addEventListener("input", filter);
for (const button of document.querySelectorAll(".card button")) {
  button.addEventListener("click", () => follow(button.closest(".card"), button));
}
byId("more").addEventListener("click", showMore);
filter();
