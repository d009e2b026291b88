// Keeps the page equal to the server's state, or says plainly that it is not.
import { byId, sentence, write } from "./dom.js";
import { showCurrent, showGestures } from "./guide.js";
import { showLesson } from "./lesson.js";
import { refreshPicture, showLive } from "./live.js";
import { Refusal, getJson } from "./requests.js";
import { showRobot } from "./robot.js";
import { showTeleop } from "./teleop.js";
import { showSpelling, showVocabularies } from "./vocabulary.js";

const LOST_AFTER = 1500; // Milliseconds from asking for the latest state that came.
const SILENCE = "Nothing here is live, because the robot does not answer.";
const NOTHING = { label: "", ranking: [], people: [], motions: [], problems: [], hint: "" };
const controls = byId("controls");
let asked = performance.now();
let latest = NOTHING;
let revision = null;
let refusal = "";
let focusedBeforeLoss = null;

function show(state) {
  showTeleop(state);
  showRobot(state);
  showLive(state);
  showLesson(state);
  showVocabularies(state);
  showSpelling(state);
  showCurrent(state);
}

function setLost(lost) {
  write(byId("lost-why"), refusal || (latest.teleop ? `${SILENCE} It may be moving.` : SILENCE));
  if (lost === controls.disabled) return;
  if (lost) {
    byId("question").close();
    focusedBeforeLoss = document.activeElement;
    const { vocabulary, vocabularies, text } = latest;
    show({ ...NOTHING, vocabulary, vocabularies, text, teleop: latest.teleop && { ...latest.teleop, mode: "lost" } });
  }
  controls.disabled = lost;
  byId("lost").hidden = !lost;
  document.title = lost ? "Connection lost" : "Hand gestures";
  if (!lost) {
    focusedBeforeLoss?.focus({ preventScroll: true });
    offerLink();
  }
}

const isOld = (moment) => performance.now() - moment > LOST_AFTER;

async function refreshState() {
  const now = performance.now();
  let state, gestures;
  try {
    state = await getJson("state");
    if (state.revision !== revision) gestures = await getJson("gestures");
  } catch (error) {
    refusal = error instanceof Refusal ? `${sentence(error.message)}.` : "";
    return;
  }
  if (gestures) showGestures(gestures, state.vocabulary);
  revision = state.revision;
  refusal = "";
  if (isOld(now)) return;
  setLost(false);
  show(state);
  latest = state;
  asked = now;
}

// A hidden page asks for nothing, so the robot stops drawing for it.
async function repeat(refresh, pause) {
  try {
    if (!document.hidden) await refresh();
  } finally {
    setTimeout(repeat, pause, refresh, pause);
  }
}

async function offerLink() {
  const link = await getJson("link").catch(() => null);
  const dialog = byId("phone");
  byId("share").hidden = !link;
  byId("share").onclick = () => {
    dialog.querySelector("img").src = "qr";
    dialog.querySelector("p").textContent = link;
    dialog.showModal();
  };
}

history.replaceState(null, "", location.pathname); // The token has become a cookie.
setInterval(() => isOld(asked) && setLost(true), 100);
repeat(refreshState, 120);
repeat(refreshPicture, 70);
offerLink();
