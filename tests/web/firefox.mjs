// Drives the system's Firefox over WebDriver BiDi. Playwright works only with a Firefox of its own making.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { WebSocket } from "ws";
import { findBrowser } from "./browser.mjs";

/** WebDriver's characters for the keys that type none. */
export const KEYS = { control: "\uE009", enter: "\uE007" };

function addressOf(firefox) {
  return new Promise((resolve, reject) => {
    let printed = "";
    firefox.stderr.on("data", (text) => {
      printed += text;
      const [, address] = /listening on (ws:\S+)\s/.exec(printed) ?? [];
      if (address) resolve(address);
    });
    firefox.on("error", reject).on("exit", () => reject(new Error(`Firefox ended:\n${printed}`)));
  });
}

async function connect(address) {
  const socket = new WebSocket(`${address}/session`);
  const replies = new EventEmitter();
  socket.on("message", (text) => {
    const reply = JSON.parse(text);
    replies.emit(String(reply.id), reply);
  });
  socket.on("close", () => replies.listenerCount("error") > 0 && replies.emit("error", new Error("Firefox has gone")));
  await once(socket, "open");
  let lastId = 0;
  return async (method, params) => {
    socket.send(JSON.stringify({ id: ++lastId, method, params }));
    const [{ error, message, result }] = await once(replies, String(lastId));
    if (error) throw new Error(`${method}: ${error}: ${message}`);
    return result;
  };
}

class Tab {
  #send;
  #context;

  constructor(send, context) {
    this.#send = send;
    this.#context = context;
  }

  open(url) {
    return this.#send("browsingContext.navigate", { context: this.#context, url, wait: "complete" });
  }

  /** Calls a function in the page. Its arguments and its result travel as JSON. */
  async evaluate(action, ...operands) {
    const expression = `JSON.stringify((${action})(...${JSON.stringify(operands)}) ?? null)`;
    const target = { context: this.#context };
    const { result, exceptionDetails } = await this.#send("script.evaluate", {
      expression,
      target,
      awaitPromise: false,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
    return JSON.parse(result.value);
  }

  textsOf(selector) {
    return this.evaluate((wanted) => Array.from(document.querySelectorAll(wanted), (it) => it.textContent), selector);
  }

  async click(selector) {
    const point = await this.evaluate((wanted) => {
      const { x, y, width, height } = document.querySelector(wanted).getBoundingClientRect();
      return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
    }, selector);
    const presses = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
    await this.#perform("pointer", [{ type: "pointerMove", ...point }, ...presses]);
  }

  /** Holds the keys down together. */
  press(...keys) {
    const strokes = (type, values) => values.map((value) => ({ type, value }));
    return this.#perform("key", [...strokes("keyDown", keys), ...strokes("keyUp", keys.toReversed())]);
  }

  type(text) {
    const strokes = (value) => ["keyDown", "keyUp"].map((type) => ({ type, value }));
    return this.#perform("key", [...text].flatMap(strokes));
  }

  #perform(type, actions) {
    return this.#send("input.performActions", { context: this.#context, actions: [{ type, id: type, actions }] });
  }
}

/** Gives the one tab of a Firefox with a new profile, which ends with the test. */
export async function launchFirefox(t) {
  const profile = mkdtempSync(join(tmpdir(), "affine-firefox-"));
  const flags = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"];
  const firefox = spawn(findBrowser("FIREFOX", ["firefox-esr", "firefox"]), flags, {
    stdio: ["ignore", "ignore", "pipe"],
    env: { ...process.env, HOME: profile },
  });
  const closed = once(firefox, "close");
  t.after(async () => {
    firefox.kill();
    await closed;
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });
  const send = await connect(await addressOf(firefox));
  await send("session.new", { capabilities: {} });
  const { context } = await send("browsingContext.create", { type: "tab" });
  await send("browsingContext.activate", { context });
  await send("browsingContext.setViewport", { context, viewport: { width: 1280, height: 720 } });
  return new Tab(send, context);
}
