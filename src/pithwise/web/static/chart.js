// The reward of each learning episode, with its running mean.

import { element } from "./dom.js";

const [WIDTH, HEIGHT] = [320, 124];
const PLOT = { left: 34, right: WIDTH - 4, top: 6, bottom: HEIGHT - 20 };
const WINDOW = 20;

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const short = (value) => value.toFixed(2).replace("-", "−");

export function rewardChart(rewards) {
  const [low, high] = [Math.min(...rewards), Math.max(...rewards)];
  const x = (episode) => PLOT.left + ((PLOT.right - PLOT.left) * episode) / Math.max(1, rewards.length - 1);
  const y = (reward) => PLOT.bottom - (PLOT.bottom - PLOT.top) * (high > low ? (reward - low) / (high - low) : 0.5);
  const points = (values) => values.map((value, episode) => `${x(episode).toFixed(1)} ${y(value).toFixed(1)}`);
  const means = rewards.map((_, episode) => {
    const recent = rewards.slice(Math.max(0, episode + 1 - WINDOW), episode + 1);
    return recent.reduce((sum, reward) => sum + reward) / recent.length;
  });
  const label = (text, atX, atY, anchor) => shape("text", { x: atX, y: atY, "text-anchor": anchor }, text);
  const levels = [...new Set([low, (low + high) / 2, high])].flatMap((level) => [
    shape("line", { x1: PLOT.left, x2: PLOT.right, y1: y(level), y2: y(level) }),
    label(short(level), PLOT.left - 5, y(level) + 3, "end"),
  ]);
  const description = `Reward over ${rewards.length} episodes, from ${short(means[0])} to ${short(means.at(-1))}`;
  const plot = shape(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": description },
    ...levels,
    shape("path", { class: "episodes", d: points(rewards).map((point) => `M${point}h0`).join("") }),
    shape("path", { d: `M${points(means).join("L")}` }),
    label("1", PLOT.left, HEIGHT - 4, "start"),
    label(`episode (line: mean of the last ${WINDOW})`, (PLOT.left + PLOT.right) / 2, HEIGHT - 4, "middle"),
    label(String(rewards.length), PLOT.right, HEIGHT - 4, "end"),
  );
  return [element("figcaption", { className: "label" }, "Reward by episode"), plot];
}
