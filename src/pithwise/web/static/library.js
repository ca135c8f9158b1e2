// The open sources, and every way to add one: the text box, pasting, choosing, dropping and the sample.

import { byId, closeButton, counted, notice } from "./dom.js";
import { call } from "./server.js";
import { Source } from "./source.js";

const SAMPLE = ["council-report.md", "harbour-news.txt", "residents-meeting.txt"];
const GONE = 410;

export class Library {
  sources = [];
  maxBytes = Infinity;
  #pasted = 0;
  #adding = Promise.resolve();

  constructor(onChange) {
    this.onChange = onChange;
    this.#watchComposer();
    this.#watchFiles();
  }

  get words() {
    return this.sources.reduce((sum, source) => sum + source.words, 0);
  }

  /** Call the server about these sources. After a restart it is given them again first. */
  async ask(path, settings, signal) {
    const sources = this.sources;
    const attempt = () => call(path, { ids: sources.map((source) => source.id), ...settings }, signal);
    try {
      return await attempt();
    } catch (error) {
      if (error.status !== GONE) throw error;
      for (const source of sources) source.id = (await source.send()).id;
      return attempt();
    }
  }

  clear() {
    this.#pasted = 0;
    byId("notices").replaceChildren();
    this.#become([]);
  }

  #become(sources) {
    for (const source of this.sources) if (!sources.includes(source)) source.node.remove();
    for (const source of sources) if (!source.node.isConnected) byId("sources").append(source.node);
    this.sources = sources;
    document.body.classList.toggle("is-empty", !sources.length);
    byId("totals").textContent = `${counted(sources.length, "document")}, ${counted(this.words, "word")}`;
    byId("submit").textContent = sources.length ? "Add" : "Summarize";
    if (!sources.length) byId("text").focus();
    this.onChange();
  }

  #remove = (removed) => {
    byId("sources").focus();
    this.#become(this.sources.filter((source) => source !== removed));
  };

  /** Inputs are `{name, send}`. One that fails gets a notice and the rest are added. Tells whether any was. */
  #add(inputs) {
    for (const old of byId("notices").querySelectorAll(".error")) old.remove();
    return (this.#adding = this.#adding.then(async () => {
      const added = [];
      for (const { name, send } of inputs) {
        const busy = byId("notices").appendChild(notice("busy", `Reading ${name}…`));
        try {
          added.push(new Source(name, await send(), send, this.#remove));
        } catch (error) {
          const message = error.message.startsWith(name) ? error.message : `${name}: ${error.message}`;
          const failed = notice("error", message, closeButton("Dismiss", () => failed.remove()));
          busy.before(failed);
        }
        busy.remove();
      }
      if (added.length) this.#become([...this.sources, ...added]);
      return added.length > 0;
    }));
  }

  async #addText(text) {
    const name = ++this.#pasted > 1 ? `Pasted text ${this.#pasted}` : "Pasted text";
    const wasAdded = await this.#add([{ name, send: () => call("text", { name, text: text.toWellFormed() }) }]);
    if (!wasAdded) this.#pasted--;
    return wasAdded;
  }

  #addFiles(files) {
    this.#add(Array.from(files, (file) => ({ name: file.name, send: () => this.#sendFile(file.name, file) })));
  }

  async #sendFile(name, file) {
    if (file.size > this.maxBytes) throw new Error(`it is larger than the limit of ${counted(this.maxBytes, "byte")}`);
    const content = await file.arrayBuffer().catch(() => {
      throw new Error("it cannot be opened; if it is a folder, add the files inside it");
    });
    return call(`file?name=${encodeURIComponent(name)}`, new Blob([content]));
  }

  #showComposer(isShown) {
    document.body.classList.toggle("is-adding", isShown);
    byId("add-text").ariaExpanded = isShown;
    if (isShown) byId("text").focus();
  }

  #watchComposer() {
    const [text, submit] = [byId("text"), byId("submit")];
    text.oninput = () => (submit.disabled = !text.value.trim());
    text.oninput();
    text.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) submit.click();
    };
    byId("composer").onsubmit = async (event) => {
      event.preventDefault();
      submit.disabled = true;
      if (await this.#addText(text.value)) {
        text.value = "";
        this.#showComposer(false);
      }
      text.oninput();
    };
    byId("add-text").onclick = () => this.#showComposer(!document.body.classList.contains("is-adding"));
    byId("clear").onclick = () => this.clear();
    byId("sample").onclick = async () => {
      const fetched = (name) => fetch(`static/sample-${name}`).then((response) => response.blob());
      byId("sample").disabled = true;
      await this.#add(SAMPLE.map((name) => ({ name, send: async () => this.#sendFile(name, await fetched(name)) })));
      byId("sample").disabled = false;
    };
    document.onpaste = ({ target, clipboardData }) => {
      const pasted = clipboardData.getData("text/plain");
      if (!pasted && clipboardData.files.length) this.#addFiles(clipboardData.files);
      else if (pasted.trim() && !target.closest?.("textarea, [type=search]")) this.#addText(pasted);
    };
  }

  #watchFiles() {
    const picker = byId("files");
    byId("choose").onclick = byId("add-files").onclick = () => picker.click();
    picker.onchange = () => {
      this.#addFiles(picker.files);
      picker.value = "";
    };
    let depth = 0;
    const onFileDrag = (type, act) =>
      document.addEventListener(type, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        act(event);
        document.body.classList.toggle("is-dragging", depth > 0);
      });
    onFileDrag("dragenter", () => depth++);
    onFileDrag("dragleave", () => depth--);
    onFileDrag("dragover", () => {});
    onFileDrag("drop", (event) => {
      depth = 0;
      this.#addFiles(event.dataTransfer.files);
    });
  }
}
