// The page's state: what is asked for, and which view shows it.

import { Card } from "./card.js";
import { announce, byId, counted, notice } from "./dom.js";
import { Library } from "./library.js";
import { Latest, call } from "./server.js";

const MAX_WORDS = 500;
const TYPING_PAUSE_MS = 250;

const [query, slider] = [byId("query"), byId("words")];
const tabs = [...byId("tabs").children];
let mode = "summary";
let words = null; // until the slider is moved, the server picks the length
let choices = null; // how many the feedback file holds; null without one
let pair = null; // the id of the two summaries on offer
let lastJump = null;

const library = new Library(onSourcesChanged);
const cards = ["a", "b"].map(
  (side, index) => new Card(side, { onMethod: () => summarize(index), onJump: jump, onPrefer: () => prefer(index) }),
);
const markBusy = (busyCards) => (isBusy) => busyCards.forEach((card) => (card.node.ariaBusy = isBusy));
const cardRequests = cards.map((card) => new Latest(markBusy([card])));
const pairRequests = new Latest(markBusy(cards));

const settings = () => ({ query: query.value.toWellFormed(), words });

function refresh() {
  if (!library.sources.length) return;
  if (mode !== "teach") summarize(0);
  if (mode === "compare") summarize(1);
  if (mode === "teach" && choices !== null) offerPair();
}

function reset() {
  for (const requests of [...cardRequests, pairRequests]) requests.cancel();
  for (const card of cards) card.show(null);
  pair = null;
  showHighlights();
  refresh();
}

/** Ask about the sources, and show the answer or the error on `shownOn`. */
function request(requests, shownOn, path, extra, show) {
  requests.run(async (signal) => {
    try {
      const answer = await library.ask(path, { ...settings(), ...extra }, signal);
      if (signal.aborted) return;
      show(answer);
    } catch (error) {
      if (signal.aborted) return;
      for (const card of shownOn) card.show(null);
      shownOn[0].fail(error, refresh);
    }
    if (words === null && cards[0].summary) showLength(cards[0].summary.length.limit ?? cards[0].summary.length.used);
    showHighlights();
  });
}

function summarize(index) {
  const card = cards[index];
  request(cardRequests[index], [card], "summary", { method: card.method }, (summary) => card.show(summary));
}

function offerPair() {
  pair = null;
  request(pairRequests, cards, "pair", { seed: Math.floor(Math.random() * 2 ** 31) }, (answer) => {
    pair = answer.id;
    cards.forEach((card, index) => card.show(answer.summaries[index], answer.summaries[1 - index]));
  });
}

async function prefer(better) {
  const judged = pair;
  if (judged === null) return;
  pair = null;
  try {
    showChoices((await call("choice", { pair: judged, better })).choices);
    announce("Choice saved");
    if (mode === "teach") refresh();
  } catch (error) {
    cards[better].fail(new Error(`Your choice was not saved: ${error.message}`), refresh);
  }
}

function showChoices(count) {
  choices = count;
  const isOff = count === null;
  byId("teach").hidden = isOff;
  byId("teach-off").hidden = !isOff;
  if (!isOff) byId("teach-count").textContent = `${counted(count, "choice")} saved. Sentences in both are grey. Skip if neither is better.`;
}

function showLength(value) {
  slider.value = value ?? slider.max / 5;
  slider.ariaValueText = byId("words-shown").textContent = value ? `up to ${counted(value, "word")}` : "automatic";
}

function showHighlights() {
  library.sources.forEach((source, index) => source.highlight(cards.flatMap((card) => card.highlights(index))));
  byId("back").hidden = true;
}

function jump(link, key) {
  for (const old of document.querySelectorAll("mark.current")) old.classList.remove("current");
  lastJump?.removeAttribute("aria-current");
  (lastJump = link).ariaCurrent = "location";
  const marks = byId("sources").querySelectorAll(`mark[data-keys~="${key}"]`);
  for (const mark of marks) mark.classList.add("current");
  marks[0].scrollIntoView({ block: "center" });
  marks[0].focus({ preventScroll: true });
  byId("back").hidden = false;
}

function jumpBack() {
  byId("back").hidden = true;
  lastJump?.focus();
}

function onSourcesChanged() {
  if (!library.sources.length) [query.value, words] = ["", null];
  const step = Number(slider.step);
  slider.max = Math.min(MAX_WORDS, Math.max(2, Math.ceil(library.words / step)) * step);
  showLength((words &&= Math.min(words, Number(slider.max))));
  reset();
}

function selectTab(chosen) {
  for (const tab of tabs) Object.assign(tab, { ariaSelected: tab === chosen, tabIndex: tab === chosen ? 0 : -1 });
  chosen.focus();
  if (mode === chosen.dataset.mode) return;
  mode = document.body.dataset.mode = chosen.dataset.mode;
  byId("cards").hidden = mode === "teach" && choices === null;
  reset();
}

function toggleTheme() {
  const root = document.documentElement.dataset;
  const isDark = root.theme ? root.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.theme = isDark ? "light" : "dark";
}

let typing;
query.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(refresh, TYPING_PAUSE_MS);
};
slider.oninput = () => {
  showLength((words = slider.valueAsNumber));
  refresh();
};
tabs.forEach((tab, index) => {
  tab.onclick = () => selectTab(tab);
  tab.onkeydown = ({ key }) => {
    const move = { ArrowRight: 1, ArrowLeft: -1 }[key];
    if (move) selectTab(tabs.at((index + move) % tabs.length));
  };
});
byId("sources").onkeydown = ({ key }) => {
  if (key === "Escape") jumpBack();
};
byId("back").onclick = jumpBack;
byId("skip").onclick = refresh;
byId("theme").onclick = toggleTheme;
byId("cards").append(...cards.map((card) => card.node));

try {
  const setup = await call("setup");
  cards[0].offer(setup.methods, setup.methods[0]);
  cards[1].offer(setup.methods, "asrl");
  library.maxBytes = setup.max_body;
  showChoices(setup.choices);
} catch (error) {
  byId("notices").append(notice("error", error.message));
}
