"use strict";
// Names are users' text: they only ever reach the page through textContent.
const byId = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
let revision = null;
let outcome = "";

async function change(verb, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(verb, { method: "POST", headers, body: JSON.stringify(body) });
  byId("outcome").textContent = response.ok ? "" : await response.text();
  if (!response.ok) byId("outcome").scrollIntoView({ block: "center" });
  revision = null;
  return response.ok;
}

function card({ name, on, taught }) {
  const item = byId("card").content.firstElementChild.cloneNode(true);
  item.dataset.name = name;
  item.querySelector("img").src = "guide?" + new URLSearchParams({ name });
  item.querySelector("span").textContent = name;
  const box = item.querySelector("input");
  box.checked = on;
  box.onchange = () => change(box.checked ? "on" : "off", { name });
  item.querySelector("div").hidden = !taught;
  item.querySelector(".rename").onclick = () => {
    const to = prompt("New name", name);
    if (to) change("rename", { name, to });
  };
  item.querySelector(".remove").onclick = () => {
    if (confirm(`Remove what was taught as "${name}"?`)) change("remove", { name });
  };
  return item;
}

function show(state) {
  byId("label").textContent = state.label || "–";
  byId("label").className = ["", "none", "unknown"].includes(state.label) ? "idle" : "";
  byId("ranking").replaceChildren(...state.ranking.flatMap(
    ([textContent, value]) => [make("span", { textContent }), make("progress", { value })]));
  byId("hint").textContent = state.prompt || state.hint;
  byId("hint").className = state.prompt ? "lesson" : "";
  byId("picture").className = state.rate ? "" : "stale";
  byId("pace").textContent = state.rate ? `${state.rate.toFixed(0)} Hz · ${state.latency.toFixed(0)} ms` : "";
  byId("motions").replaceChildren(...state.motions.slice(0, 3).map(([name, age]) => {
    const item = make("li", { textContent: name + " " });
    item.append(make("small", { textContent: `${age.toFixed(0)} s ago` }));
    return item;
  }));
  const [teleop, reason] = state.teleop || ["not running", ""];
  Object.assign(byId("teleop"), { textContent: teleop, className: teleop });
  byId("reason").textContent = reason;
  byId("teach").querySelector("button").disabled = Boolean(state.prompt);
  if (state.outcome !== outcome) byId("outcome").textContent = outcome = state.outcome;
  for (const item of byId("gestures").children) {
    item.classList.toggle("current", item.dataset.name === state.label);
  }
}

async function fetchJson(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function refreshState() {
  try {
    const state = await fetchJson("state");
    if (state.revision !== revision) {
      const gestures = await fetchJson("gestures");
      byId("gestures").replaceChildren(...gestures.sort((a, b) => a.built_in - b.built_in).map(card));
      revision = state.revision;
    }
    show(state);
  } catch (error) {
    const hint = error instanceof TypeError ? "The robot does not answer." : error.message;
    show({ label: "", ranking: [], motions: [], teleop: ["unknown", ""], hint, outcome });
  }
}

async function refreshPicture() {
  const response = await fetch("picture").catch(() => null);
  if (response?.status !== 200) return;
  const previous = byId("picture").src;
  byId("picture").src = URL.createObjectURL(await response.blob());
  URL.revokeObjectURL(previous);
}

// A hidden page asks for nothing, so the robot stops drawing for it.
async function repeat(refresh, pause) {
  try {
    if (!document.hidden) await refresh();
  } finally {
    setTimeout(repeat, pause, refresh, pause);
  }
}

byId("teach").onsubmit = async (event) => {
  event.preventDefault();
  if (await change("teach", Object.fromEntries(new FormData(event.target)))) {
    byId("view").scrollIntoView({ block: "nearest" });
  }
};
history.replaceState(null, "", location.pathname); // The token has become a cookie.
repeat(refreshState, 150);
repeat(refreshPicture, 70);
