// The simulated robot and its trail, seen from above. Its first heading is up the page.
import { byId, write } from "./dom.js";

const LONGEST_TRAIL = 600;
const LEAST_STEP = 0.01; // Metres.
const JUMP = 0.5; // A longer step is another run's start.
let trail = [];

export function showRobot({ robot }) {
  byId("robot").hidden = !robot;
  if (!robot) return;
  const { x, y, heading } = robot;
  const step = trail.length ? Math.hypot(x - trail.at(-1).x, y - trail.at(-1).y) : Infinity;
  if (step > JUMP) trail = [];
  if (step > LEAST_STEP) trail = [...trail.slice(-LONGEST_TRAIL), { x, y }];
  const reach = 0.3 + Math.max(0.5, ...trail.flatMap((at) => [Math.abs(at.x), Math.abs(at.y)]));
  const degrees = (heading * 180) / Math.PI;
  const map = byId("robot").querySelector("svg");
  map.setAttribute("viewBox", `${-reach} ${-reach} ${2 * reach} ${2 * reach}`);
  map.querySelector("polyline").setAttribute("points", trail.map((at) => `${-at.y},${-at.x}`).join(" "));
  map.querySelector("polygon").setAttribute("transform", `translate(${-y} ${-x}) rotate(${-degrees}) scale(${reach / 7})`);
  write(byId("robot").querySelector("figcaption"), `Robot: ${Math.hypot(x, y).toFixed(1)} m from its start`);
}
