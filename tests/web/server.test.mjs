// Tests the server behind `make serve`.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";

const folder = mkdtempSync(join(tmpdir(), "affine-serve-"));
const site = join(folder, "site");
mkdirSync(site);
writeFileSync(join(site, "index.html"), "the page");
writeFileSync(join(folder, "site-notes.txt"), "beside the site");

const server = spawn(process.execPath, ["playground/serve.mjs", site, "0"]);
const [announcement] = await once(server.stdout, "data");
const [url, port] = /http:\/\/localhost:(\d+)\//.exec(announcement);

after(() => {
  server.kill();
  rmSync(folder, { recursive: true });
});

test("the address that it prints serves the page", async () => {
  const response = await fetch(`${url}?query`);
  assert.equal(response.headers.get("content-type"), "text/html; charset=utf-8");
  assert.equal(await response.text(), "the page");
});

test("missing files, malformed addresses and files outside the site are not found", async () => {
  for (const path of ["missing.js", "%zz", "%00", "..%2Fsite-notes.txt"]) {
    assert.equal((await fetch(url + path)).status, 404, path);
  }
});

test("a port that is taken gets advice", () => {
  const { status, stderr } = spawnSync(process.execPath, ["playground/serve.mjs", site, port], { encoding: "utf8" });
  assert.equal(status, 1);
  assert.match(stderr, /already in use.*\n.*make serve PORT=/);
});
