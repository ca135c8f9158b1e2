// Talking to the server.

// A request that has run this long is given up for a newer one.
const PATIENCE_MS = 1200;

export class ServerError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** GET without a body; otherwise POST a file as it is, or anything else as JSON. */
export async function call(path, body, signal) {
  const isFile = body instanceof Blob;
  const post = body && {
    method: "POST",
    headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json" },
    body: isFile ? body : JSON.stringify(body),
  };
  let response;
  try {
    response = await fetch(`page/${path}`, { ...post, signal });
  } catch {
    throw new ServerError(0, "The server does not answer. Check that pithwise serve is still running.");
  }
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  throw new ServerError(response.status, answer?.error ?? `The server answered with status ${response.status}.`);
}

/** One request at a time, then only the newest that is waiting: a dragged slider never builds a queue. */
export class Latest {
  #waiting = null;
  #running = null;

  constructor(onBusy) {
    this.onBusy = onBusy;
  }

  /** `task` gets an AbortSignal, handles its own errors, and shows nothing once that is aborted. */
  run(task) {
    this.#waiting = task;
    const running = this.#running;
    if (!running) this.#drain();
    else setTimeout(() => running.control.abort(), running.since + PATIENCE_MS - performance.now());
  }

  cancel() {
    this.#waiting = null;
    this.#running?.control.abort();
  }

  async #drain() {
    this.onBusy(true);
    while (this.#waiting) {
      const task = this.#waiting;
      this.#waiting = null;
      this.#running = { control: new AbortController(), since: performance.now() };
      await task(this.#running.control.signal).catch(reportError);
    }
    this.#running = null;
    this.onBusy(false);
  }
}
