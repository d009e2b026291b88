// What the robot is doing, large enough to read across a room.
import { byId, byPlace, copyOf, reconcile, sentence, write } from "./dom.js";
import { illustrate, isLeftOut, isSwitchedOff } from "./guide.js";

const HEADLINES = {
  disengaged: "Not in control",
  engaging: "Taking control",
  still: "Standing still",
  moving: "Moving",
  hindered: "In control",
  stopping: "Stopping",
  silent: "Unknown",
  lost: "Unknown",
};
const REASONS = {
  moving: "",
  silent: "Teleoperation does not report. It has ended, or it hangs.",
  lost: "The robot may be moving.",
};

/** Every vocabulary keeps the gestures that stop the robot. */
function whyUnread({ gesture, key }) {
  if (isSwitchedOff(gesture)) return "switched off";
  return isLeftOut(gesture) && key !== "stop" ? "not in this vocabulary" : "";
}

export function showTeleop({ teleop, label }) {
  byId("teleop").hidden = !teleop;
  if (!teleop) return;
  const { mode, roles } = teleop;
  const held = roles.find(({ gesture }) => gesture === label);
  const reason = mode === "moving" && held ? held.effect : (REASONS[mode] ?? teleop.reason);
  const engage = roles.find(({ key }) => key === "engage");
  const barred = mode === "disengaged" && engage && whyUnread(engage);
  byId("banner").className = mode;
  write(byId("mode"), HEADLINES[mode]);
  write(byId("reason"), barred ? `${engage.gesture} takes control, but is ${barred}` : sentence(reason));
  reconcile(byId("mapping"), roles, byPlace, copyOf("role"), (item, role) => {
    const off = whyUnread(role);
    illustrate(item.querySelector("img"), role.gesture);
    write(item.querySelector("b"), role.gesture);
    write(item.querySelector("span"), off || role.effect);
    item.classList.toggle("off", Boolean(off));
    item.classList.toggle("current", role.gesture === label);
  });
}
