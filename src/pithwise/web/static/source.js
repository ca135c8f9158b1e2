// One source: its text as paragraphs, with the chosen sentences marked.

import { closeButton, counted, element } from "./dom.js";

// Past this many characters, paragraphs out of sight are not laid out.
const LONG = 100_000;

/** How many items, from the first, pass a test that once false stays false. */
function countWhile(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The server counts code points and JavaScript counts UTF-16 units, of which an emoji is two. */
function offsetConverter(text) {
  const wide = Array.from(text.matchAll(/[\u{10000}-\u{10FFFF}]/gu), (match, before) => match.index - before);
  return (offset) => offset + countWhile(wide, (position) => position < offset);
}

function paragraphSpans(text) {
  const spans = [];
  let start = 0;
  for (const gap of text.matchAll(/\n\s*\n/g)) {
    spans.push([start, gap.index]);
    start = gap.index + gap[0].length;
  }
  return [...spans, [start, text.length]].filter(([from, to]) => text.slice(from, to).trim());
}

/** Whether the line breaks are there only to fit a width, so that the lines should flow. */
function isHardWrapped(paragraph) {
  const lines = paragraph.trim().split("\n").slice(0, -1);
  const open = lines.filter((line) => line.length > 45 && !/\p{Sentence_Terminal}\W?\s*$/u.test(line));
  return open.length > lines.length / 2;
}

export class Source {
  #paragraphs;
  #marked = new Set();

  /** `send` gives the source to the server, again if the server has forgotten it. */
  constructor(name, { id, text, headings, words }, send, onRemove) {
    Object.assign(this, { name, id, text, words, send, toUnits: offsetConverter(text) });
    const headingSpans = new Set(headings.map((span) => span.map(this.toUnits).join()));
    const prose = element("div", { className: text.length > LONG ? "prose long" : "prose" });
    this.#paragraphs = paragraphSpans(text).map(([start, end]) => {
      const content = text.slice(start, end);
      const node = prose.appendChild(element("p", { dir: "auto" }, content));
      node.classList.toggle("heading", headingSpans.has(`${start},${end}`));
      node.classList.toggle("wrapped", isHardWrapped(content));
      return { start, end, node };
    });
    const header = element(
      "header",
      {},
      element("h3", { dir: "auto", title: name }, name),
      element("span", {}, counted(words, "word")),
      closeButton(`Remove ${name}`, () => onRemove(this)),
    );
    this.node = element("article", { className: "source" }, header, prose);
  }

  /** Each highlight is `{span, side, key}`. A mark gets its sides as classes and its keys as `data-keys`. */
  highlight(highlights) {
    const byParagraph = new Map();
    for (const { span, side, key } of highlights) {
      const [start, end] = span.map(this.toUnits);
      const first = countWhile(this.#paragraphs, (paragraph) => paragraph.end <= start);
      const last = countWhile(this.#paragraphs, (paragraph) => paragraph.start < end);
      for (const paragraph of this.#paragraphs.slice(first, last)) {
        const part = { start: Math.max(start, paragraph.start), end: Math.min(end, paragraph.end), side, key };
        byParagraph.set(paragraph, [...(byParagraph.get(paragraph) ?? []), part]);
      }
    }
    for (const paragraph of new Set([...this.#marked, ...byParagraph.keys()])) {
      paragraph.node.replaceChildren(...this.#pieces(paragraph, byParagraph.get(paragraph) ?? []));
    }
    this.#marked = new Set(byParagraph.keys());
  }

  #pieces(paragraph, parts) {
    const cuts = [...new Set([paragraph, ...parts].flatMap(({ start, end }) => [start, end]))].sort((a, b) => a - b);
    return cuts.slice(1).map((end, index) => {
      const text = this.text.slice(cuts[index], end);
      const covering = parts.filter((part) => part.start < end && end <= part.end);
      if (!covering.length) return text;
      const mark = element("mark", { className: covering.map((part) => part.side).join(" "), tabIndex: -1 }, text);
      mark.dataset.keys = covering.map((part) => part.key).join(" ");
      return mark;
    });
  }
}
