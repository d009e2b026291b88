// A card for each gesture. A switch moves only when the server says that it has.
import { ask, byId, copyOf, reconcile, write } from "./dom.js";
import { Refusal, change, get } from "./requests.js";

const guide = byId("guide");
const pictures = new Map(); // Addresses by name; null for one that is on its way.
let known = new Map();
let loading = Promise.resolve();

export const isSwitchedOff = (name) => known.get(name)?.on === false;

export const isLeftOut = (name) => known.get(name)?.member === false;

export function showGestures(gestures, vocabulary) {
  const hadFocus = guide.contains(document.activeElement);
  const before = known;
  known = new Map(gestures.map((gesture) => [gesture.name, gesture]));
  for (const [name, { built_in, taught }] of before) {
    if (!built_in && known.get(name)?.taught !== taught) pictures.delete(name);
  }
  const hadFocusOn = document.activeElement.closest("#guide li")?.dataset.key;
  const update = (card, gesture) => fill(card, gesture, vocabulary);
  for (const group of guide.children) {
    const members = gestures.filter((gesture) => groupOf(gesture) === group.id);
    group.hidden = !members.length;
    reconcile(group.querySelector("ul"), members, ({ name }) => name, copyOf("card"), update);
  }
  if (hadFocus && !guide.contains(document.activeElement)) {
    const cards = [...guide.querySelectorAll("li")];
    const renamed = cards.find((card) => !before.has(card.dataset.key));
    const moved = cards.find((card) => card.dataset.key === hadFocusOn);
    const next = renamed?.querySelector(".rename") ?? (moved ?? guide).querySelector("input");
    next?.focus({ preventScroll: Boolean(moved) });
  }
}

function groupOf({ member, built_in, kind }) {
  if (!member) return "elsewhere";
  return built_in ? `built-in-${kind}` : "taught";
}

export function showCurrent({ label, motions }) {
  const [motion, age] = motions[0] ?? [];
  for (const card of guide.querySelectorAll("li")) {
    const name = card.dataset.key;
    card.classList.toggle("current", name === label || (name === motion && age < 2));
    illustrate(card.querySelector("img"), name);
  }
}

/** One at a time: a browser has few connections to a host, and the state must not wait for one. */
export function illustrate(image, name) {
  if (!known.has(name)) return;
  const address = pictures.get(name);
  if (address && image.src !== address) image.src = address;
  if (pictures.has(name) || !isNear(image)) return;
  pictures.set(name, null);
  loading = loading.then(async () => {
    try {
      const response = await get(`guide?${new URLSearchParams({ name })}`, 20000);
      pictures.set(name, URL.createObjectURL(await response.blob()));
    } catch (error) {
      if (!(error instanceof Refusal)) setTimeout(() => pictures.delete(name), 2000);
    }
  });
}

function isNear(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top < 1.5 * innerHeight && bottom > -0.5 * innerHeight;
}

function fill(card, { name, on, taught, built_in, words, member }, vocabulary) {
  write(card.querySelector("h3"), name);
  write(card.querySelector("p"), words);
  card.classList.toggle("off", !on);
  const toggle = card.querySelector("input");
  toggle.checked = on;
  toggle.ariaLabel = name;
  toggle.onclick = (event) => {
    event.preventDefault();
    change(on ? "off" : "on", { name });
  };
  const membership = card.querySelector(".membership");
  membership.hidden = member && vocabulary === "default";
  write(membership, member ? "Take out" : "Put in");
  membership.title = `${member ? "Take it out of" : "Put it in"} the vocabulary “${vocabulary}”`;
  membership.onclick = () => change(member ? "exclude" : "include", { name, vocabulary });
  card.querySelector(".tools").hidden = !taught && membership.hidden;
  card.querySelector(".remove").hidden = !taught;
  card.querySelector(".rename").hidden = built_in;
  card.querySelector(".rename").onclick = async () => {
    const to = await ask(`Give “${name}” a new name.`, "Rename", name);
    if (to !== null) change("rename", { name, to });
  };
  card.querySelector(".remove").onclick = async () => {
    const answer = await ask(`Remove what was taught as “${name}”? It cannot be undone.`, "Remove");
    if (answer !== null) change("remove", { name });
  };
}
