// The embed and offline.html in Firefox, whose rules for workers and files are its own.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { serveFolder } from "../../playground/server.mjs";
import { example, listen } from "../embed/hosts.mjs";
import { eventually, SITE } from "../web/browser.mjs";
import { launchFirefox } from "../web/firefox.mjs";

test("in Firefox, an embed from another origin runs under its policy, and so does offline.html", async (t) => {
  const { server, url } = await serveFolder(SITE, { port: 0, sharesAcrossOrigins: true });
  const [policy] = /script-src https:.*/.exec(readFileSync("docs/embedding.md", "utf8"));
  const docs = await listen(() => ({
    body: `<!doctype html><meta name="color-scheme" content="dark"><script type="module" src="${url}embed.js"></script>
      ${example("println(6 * 7);", "autorun")}`,
    headers: { "Content-Security-Policy": `default-src 'none'; ${policy.replaceAll("https://example.org", url)}` },
  }));
  t.after(() => [server, docs].map((host) => host.close()));
  const tab = await launchFirefox(t);

  await tab.open(docs.origin);
  const find = (selector) => document.querySelector("affine-example").shadowRoot?.querySelector(selector)?.textContent;
  await eventually(() => tab.evaluate(find, ".dark [role=log]"), "42\n");

  await tab.open(pathToFileURL(resolve(SITE, "offline.html")).href);
  await eventually(() => tab.textsOf("#page:not([inert]) #status"), ["Ready"]);
  await tab.click("#run");
  await eventually(() => tab.textsOf("#output"), ["Hello, world!\nHello, AffineScript!\n"]);
});
