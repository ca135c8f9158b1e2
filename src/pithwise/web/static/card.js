// One summary: its sentences with their citations, and what can be done with it.

import { rewardChart } from "./chart.js";
import { announce, byId, counted, element, notice } from "./dom.js";

const METHOD_LABELS = {
  policy: "Trained policy", asrl: "ASRL", reinforce: "REINFORCE", lead: "Lead", greedy: "Greedy", ilp: "ILP", mckp: "MCKP",
};

function citation({ source, location: { page, line, heading, time, speaker }, shortened }) {
  const place = page ? `page ${page}` : (time ?? (line && `line ${line}`));
  const parts = [source, place, speaker, heading, shortened && "shortened"].filter(Boolean);
  // Each part is isolated, or a right-to-left name would reorder its neighbours.
  return element("cite", {}, ...parts.flatMap((part, index) => [index ? " · " : "", element("bdi", {}, part)]));
}

export class Card {
  summary = null;

  /** `side` is "a" or "b". */
  constructor(side, { onMethod, onJump, onPrefer }) {
    Object.assign(this, { side, onJump, node: byId("card").content.firstElementChild.cloneNode(true) });
    const letter = side.toUpperCase();
    this.node.classList.add(side);
    this.node.ariaLabel = `Summary ${letter}`;
    this.#part(".letter").textContent = letter;
    this.#part("select").onchange = onMethod;
    this.#part(".copy").onclick = () => this.#copy();
    this.#part(".download").onclick = () => this.#download();
    this.#part(".prefer").textContent = `${letter} is better`;
    // The next pair comes so fast that the second click of a double click would judge it unseen.
    this.#part(".prefer").onclick = ({ detail }) => detail <= 1 && onPrefer();
    this.show(null);
  }

  #part(selector) {
    return this.node.querySelector(selector);
  }

  get method() {
    return this.#part("select").value || null;
  }

  offer(methods, chosen) {
    const options = methods.map((name) => new Option(METHOD_LABELS[name] ?? name, name, false, name === chosen));
    this.#part("select").replaceChildren(...options);
  }

  /** By document, the spans to mark in the sources. */
  highlights(document) {
    return (this.summary?.sentences ?? []).flatMap((sentence, index) =>
      sentence.document === document
        ? sentence.spans.map((span) => ({ span, side: this.side, key: this.side + index }))
        : [],
    );
  }

  /** Sentences that a `rival` summary has too are greyed, so that the differences stand out. */
  show(summary, rival = null) {
    this.summary = summary;
    const sentences = summary?.sentences ?? [];
    const count = summary ? `${counted(sentences.length, "sentence")}, ${counted(summary.length.used, "word")}` : "";
    const unmatched = "No word of your question occurs in the sources.";
    this.#part(".count").textContent = count;
    this.#part(".card-notices").replaceChildren(...(summary?.query_matched === false ? [notice("info", unmatched)] : []));
    this.#part(".sentences").replaceChildren(...sentences.map((sentence, index) => this.#item(sentence, index)));
    const shared = new Set(rival?.sentences.map((sentence) => sentence.text));
    for (const shown of this.node.querySelectorAll(".sentence")) {
      shown.classList.toggle("shared", shared.has(shown.textContent));
    }
    if (rival) this.#part(".sentences").scrollTop = 0;
    this.#part(".chart").hidden = !summary?.rewards.length;
    if (summary?.rewards.length) this.#part(".chart").replaceChildren(...rewardChart(summary.rewards));
    for (const button of this.node.querySelectorAll("footer button")) button.disabled = !summary;
    if (summary) announce(`Summary ready: ${count}`);
  }

  fail(error, retry) {
    this.show(null);
    const message = error.message[0].toUpperCase() + error.message.slice(1);
    const again = element("button", { type: "button", onclick: retry }, "Try again");
    this.#part(".card-notices").append(notice("error", message, again));
  }

  #item(sentence, index) {
    const onclick = (event) => {
      event.preventDefault();
      this.onJump(link, this.side + index);
    };
    const text = element("span", { className: "sentence", lang: this.summary.language }, sentence.text);
    const link = element("a", { href: "#sources", dir: "auto", draggable: false, onclick }, text, citation(sentence));
    return element("li", {}, link);
  }

  async #copy() {
    const button = this.#part(".copy");
    // The clipboard API is absent on a page served over plain HTTP to another machine.
    const copied = await navigator.clipboard?.writeText(this.summary.summary).then(() => true, () => false);
    button.textContent = copied || this.#copyBySelection() ? "Copied" : "Cannot copy";
    announce(button.textContent);
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  #copyBySelection() {
    const holder = document.body.appendChild(element("textarea", { className: "offscreen", value: this.summary.summary }));
    holder.select();
    const copied = document.execCommand("copy");
    holder.remove();
    this.#part(".copy").focus();
    return copied;
  }

  #download() {
    const href = URL.createObjectURL(new Blob([this.summary.markdown], { type: "text/markdown;charset=utf-8" }));
    element("a", { href, download: "summary.md" }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }
}
