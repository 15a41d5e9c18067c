// Runs the Makefile's set-up on a make-believe machine: a PATH that has only what each test puts there.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

const REAL_TOOLS = ["make", "sh", "env", "dirname", "cmp", "cp", "mkdir", "ln", "getconf", "find", "git"];

const MOCKS = {
  // Installing npm really provides it, because the set-up goes on to use it.
  "apt-get": 'echo "apt-get $*" >> "$LOG"; case "$*" in *npm*) ln -s ../npm "$PATH/npm";; esac',
  sudo: 'echo sudo >> "$LOG"; exec "$@"',
  npm: 'echo "npm $1" >> "$LOG"; mkdir -p node_modules',
  id: "echo 0",
  node: '[ "$1" != --version ] || echo v20.16.0',
  emcc: "",
  chromium: "",
  firefox: "",
  z3: "",
};

/** `tools` maps the name of each tool on the machine to its script. */
function machine(t, tools) {
  const folder = mkdtempSync(join(tmpdir(), "affine-setup-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const path of ["Makefile", "wasm-build", "package-lock.json", "tests/package/package-lock.json"]) {
    cpSync(path, join(folder, path), { recursive: true });
  }
  for (const path of ["bin", "compiler"]) mkdirSync(join(folder, path));
  for (const name of REAL_TOOLS) {
    const path = execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
    symlinkSync(path, join(folder, "bin", name));
  }
  const script = (path, body) => writeFileSync(join(folder, path), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  script("npm", MOCKS.npm);
  for (const [name, body] of Object.entries(tools)) script(join("bin", name), body);

  function make(goal, environment = {}) {
    const env = { PATH: join(folder, "bin"), LOG: join(folder, "log"), ...environment };
    writeFileSync(env.LOG, "");
    // With `:` as the second make, nothing is built.
    const result = spawnSync("make", [goal, "MAKE=sh -c :"], { cwd: folder, env, encoding: "utf8" });
    return { ...result, calls: readFileSync(env.LOG, "utf8").split("\n").filter(Boolean) };
  }
  return { folder, make };
}

const only = (...names) => Object.fromEntries(["id", "node", ...names].map((name) => [name, MOCKS[name]]));
const installs = (packages) => ["apt-get update -qq", `apt-get install -qq --no-install-recommends ${packages}`];

for (const [goal, packages, npmCalls] of [
  ["native", "emscripten npm", ["npm ci"]],
  ["serve", "emscripten npm", ["npm ci"]],
  ["test", "emscripten chromium firefox-esr z3 npm", ["npm ci", "npm ci"]],
  ["lint", "emscripten clang-format clang-tidy npm", ["npm ci"]],
]) {
  test(`make ${goal} installs ${packages}, and says so`, (t) => {
    const { status, stdout, stderr, calls } = machine(t, only("apt-get")).make(goal);
    assert.equal(status, 0, stderr);
    assert.deepEqual(calls, [...installs(packages), ...npmCalls]);
    assert.ok(stdout.includes(`Installing with apt-get: ${packages}\n`), stdout);
  });
}

test("npm packages are installed once, and again when the lock file changes", (t) => {
  const { folder, make } = machine(t, only("emcc", "chromium", "firefox", "z3", "npm"));
  assert.match(make("test").stdout, /Installing the npm packages/);
  const again = make("test");
  assert.deepEqual([again.status, again.stdout, again.calls], [0, "", []]);
  writeFileSync(join(folder, "package-lock.json"), "{}");
  assert.deepEqual(make("test").calls, ["npm ci"]);
});

test("a failed npm install is tried again", (t) => {
  const { make } = machine(t, { ...only("emcc"), npm: `${MOCKS.npm}; exit 1` });
  assert.match(make("serve").stderr, /Cannot install the npm packages/);
  assert.deepEqual(make("serve").calls, ["npm ci"]);
});

test("CHROMIUM and FIREFOX stand in for browsers on PATH", (t) => {
  const browsers = { CHROMIUM: "/opt/one", FIREFOX: "/opt/other" };
  const { status, calls } = machine(t, only("emcc", "z3", "npm", "apt-get")).make("test", browsers);
  assert.deepEqual([status, calls], [0, ["npm ci", "npm ci"]]);
});

test("a user who is not root installs through sudo", (t) => {
  const { stdout, calls } = machine(t, { ...only("apt-get", "sudo"), id: "echo 1000" }).make("native");
  assert.deepEqual(calls, [...installs("emscripten npm").flatMap((call) => ["sudo", call]), "npm ci"]);
  assert.match(stdout, /Installing with sudo apt-get: emscripten/);
});

for (const [reason, tools] of [
  ["this system has no apt-get", only("npm")],
  ["you are not root, and there is no sudo", { ...only("npm", "apt-get"), id: "echo 1000" }],
  ["apt-get failed", { ...only("npm"), "apt-get": "exit 100" }],
]) {
  test(`when ${reason}, the missing tools are named with how to get them`, (t) => {
    const { status, stderr, calls } = machine(t, tools).make("test");
    assert.notEqual(status, 0);
    assert.deepEqual(calls, []);
    for (const part of [reason, "emcc: install", "chromium: install", "apt-get install emscripten chromium"]) {
      assert.ok(stderr.includes(part), stderr);
    }
  });
}

test("Node 18 can serve, and is refused for the tests before anything is installed", (t) => {
  const { make } = machine(t, { ...only("emcc", "npm", "apt-get"), node: "echo v18.20.4" });
  const { stderr, calls } = make("test");
  assert.match(stderr, /node v18\.20\.4 is too old\. Get Node\.js 20\.16 or later/);
  assert.deepEqual(calls, []);
  assert.equal(make("serve").status, 0);
});
