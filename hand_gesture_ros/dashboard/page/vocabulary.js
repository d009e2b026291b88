// The vocabulary in use, and what is spelt with its letters.
import { ask, blank, byId, reconcile, write } from "./dom.js";
import { change } from "./requests.js";

const chooser = byId("vocabulary");
let inUse = null;
let isChanging = false;

/** The chooser is set only when it is wrong, as setting it would disturb its open list. */
export function showVocabularies({ vocabulary, vocabularies }) {
  if (!vocabularies) return;
  reconcile(chooser, vocabularies, (name) => name, blank("option"), (option, name) => {
    if (option.value !== name) option.value = name;
    write(option, name);
  });
  if (vocabulary !== inUse || !(isChanging || chooser.matches(":focus"))) chooser.value = vocabulary;
  inUse = vocabulary;
  byId("delete").ariaDisabled = vocabulary === "default";
}

export function showSpelling({ text }) {
  byId("spelling").hidden = !text;
  if (!text) return;
  write(byId("words"), text.words.map((word) => `${word} `).join(""));
  write(byId("letters"), text.spelling);
}

chooser.onchange = async () => {
  isChanging = true;
  if (!(await change("use", { name: chooser.value }))) chooser.value = inUse;
  isChanging = false;
};

byId("create").onclick = async () => {
  const name = await ask("Name the new vocabulary. It starts empty.", "Create", "");
  if (name !== null) change("create", { name });
};

byId("delete").onclick = async () => {
  const name = inUse;
  if (name === "default") return;
  const question = `Delete “${name}”? Gestures that are only in it go to default, switched off.`;
  if ((await ask(question, "Delete")) !== null) change("delete", { name });
};

byId("clear").onclick = () => change("clear");
