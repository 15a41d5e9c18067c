// The package as its users get it: installed outside the checkout, and used from Node, Vite and VitePress. The code that
// is run is that of the manual.
import assert from "node:assert/strict";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { createServer, build as viteBuild } from "vite";
import { serveFolder } from "../../playground/server.mjs";
import { Embed, example } from "../embed/hosts.mjs";
import { folderWith, REPOSITORY } from "../programs/support/native.mjs";
import { launch, PATIENCE_MILLISECONDS } from "../web/browser.mjs";
import { BUILD, execute } from "./support.mjs";

const NAME = "affinescript-playground";
const TOOLS = join(REPOSITORY, "tests/package/node_modules");
const NPM_OPTIONS = ["--no-audit", "--no-fund", "--prefer-offline"];
// A make that npm starts is no part of the one that runs the tests. It is spared minutes of compiling the same C again.
const ENVIRONMENT = { ...process.env, MAKEFLAGS: "", MAKELEVEL: "", PREBUILT: BUILD };

function succeed(cwd, command, args, env = ENVIRONMENT) {
  const { status, stdout, stderr } = execute(command, args, { cwd, env });
  assert.equal(status, 0, `${command} ${args.join(" ")}\n${stdout}${stderr}`);
  return stdout;
}

function blockOf(page, words) {
  const blocks = readFileSync(join(REPOSITORY, "docs", page), "utf8").match(/(?<=^```js\n).*?(?=^```$)/gms);
  return blocks.find((block) => block.includes(words)) ?? assert.fail(`${page} has no block with ${words}`);
}

// Uncommitted work counts too, so the repository is a new one.
function commitSources() {
  const folder = folderWith({});
  const sources = readdirSync(REPOSITORY).filter((name) => ![".git", "build", "node_modules", "tests"].includes(name));
  for (const name of sources) cpSync(join(REPOSITORY, name), join(folder, name), { recursive: true });
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Sources"]]) succeed(folder, "git", args);
  return folder;
}

function newProject() {
  return folderWith({
    "package.json": '{ "type": "module" }',
    "hello.affine": 'println("hello");',
    "first.js": blockOf("api.md", "stdin:"),
    "limits.js": blockOf("api.md", "timeLimit:"),
  });
}

// Nothing is on its PATH but Node and a shell.
function withoutToolchain() {
  const folder = folderWith({});
  for (const tool of ["npm", "sh"])
    symlinkSync(succeed(".", "sh", ["-c", `command -v ${tool}`]).trim(), join(folder, tool));
  symlinkSync(process.execPath, join(folder, "node"));
  return { ...ENVIRONMENT, PATH: folder };
}

function assertWorks(folder) {
  const env = withoutToolchain();
  assert.equal(succeed(folder, "node_modules/.bin/affinescript", ["run", "hello.affine"], env), "hello\n");
  assert.equal(succeed(folder, "node", ["first.js"], env), 'Ok("hello")\n\n');
  assert.equal(succeed(folder, "node", ["limits.js"], env), "124 time\n");
}

const project = newProject();
const installed = join(project, "node_modules", NAME);
let session;

before(async () => {
  const copy = folderWith({ "package.json": readFileSync(join(REPOSITORY, "package.json")) });
  for (const part of ["package", "site"]) cpSync(join(BUILD, part), join(copy, "build", part), { recursive: true });
  // The build is done, so `prepare` is given nothing to do. The install from git tries the real one.
  writeFileSync(join(copy, "Makefile"), "package:\n");
  const [{ filename }] = JSON.parse(succeed(copy, "npm", ["pack", "--json"]));
  succeed(project, "npm", ["install", join(copy, filename), ...NPM_OPTIONS], withoutToolchain());
  session = await launch();
});
after(() => session?.close());

async function visit(t, url) {
  const page = await session.browser.newPage({ serviceWorkers: "block" });
  page.setDefaultTimeout(PATIENCE_MILLISECONDS);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  t.after(async () => {
    await page.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(url);
  return page;
}

async function serve(t, folder, prefix) {
  const { server, url } = await serveFolder(folder, { port: 0, prefix });
  t.after(() => server.close());
  return url;
}

test("from a tarball, with no C toolchain, the bin and the library work", () => assertWorks(project));

test("from a git URL, the bin and the library work", () => {
  const folder = newProject();
  succeed(folder, "npm", ["install", `git+${pathToFileURL(commitSources())}`, ...NPM_OPTIONS]);
  assertWorks(folder);
  assert.ok(existsSync(join(folder, "node_modules", NAME, "build/site/offline.html")));
});

test("the types are complete, and catch a mistake", () => {
  const source = `import { loadCompiler, run } from "${NAME}";
    import { configure } from "${NAME}/embed";
    configure({ markdown: true });
    const { wasm } = (await loadCompiler()).compile("");
    // @ts-expect-error: It may be null.
    await run(wasm);
    export const limit: "time" | "output" | undefined = wasm ? (await run(wasm, { timeLimit: 1 })).limit : undefined;`;
  writeFileSync(join(project, "typed.ts"), source);
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.ts"];
  succeed(project, join(REPOSITORY, "node_modules/.bin/tsc"), options);
});

test("the package and the site carry the licences of what they bundle", () => {
  const inCompiler = ["musl, ", "Emscripten, ", "The Unicode Character Database"];
  for (const [part, packages] of Object.entries({
    package: ["markdown-it", "htmlparser2", "entities", "vscode-languageserver"],
    site: ["@codemirror/view", "style-mod", "web-tree-sitter", "binaryen", "fflate", "vscode-jsonrpc"],
  })) {
    const notices = readFileSync(join(installed, "build", part, "licences.txt"), "utf8");
    for (const start of inCompiler) assert.ok(notices.includes(`\n${start}`), start);
    for (const name of packages)
      assert.match(notices, new RegExp(`^${name} [\\d.]+\n\n[^=]*(Copyright|Apache License)`, "m"));
  }
});

async function assertAppWorks(page) {
  await page.getByText('Ok("hello") 124 time A', { exact: false }).waitFor();
  const embed = new Embed(page);
  await embed.edit("println(42);");
  assert.equal(await embed.run(), "42\n");
  assert.equal(await embed.link.count(), 0, "a bundle has no playground beside it");
}

test("the library and the embed work in a Vite app, built and in development", async (t) => {
  const main = `import { explain } from "${NAME}";
    import "${NAME}/embed";
    console.log = (...words) => document.body.append(words.join(" "), " ");
    await import("./first.js");
    await import("./limits.js");
    console.log((await explain("E0205")).title);`;
  writeFileSync(join(project, "main.js"), main);
  writeFileSync(join(project, "index.html"), `<script type="module" src="/main.js"></script>${example("1")}`);
  const config = { root: project, configFile: false, logLevel: "error" };
  await viteBuild({ ...config, base: "/app/" });
  await assertAppWorks(await visit(t, await serve(t, join(project, "dist"), "/app/")));

  const server = await createServer({ ...config, server: { port: 0, host: "127.0.0.1", watch: null } });
  t.after(() => server.close());
  await server.listen();
  await assertAppWorks(await visit(t, server.resolvedUrls.local[0]));
});

test("in VitePress, examples are checked, run, follow dark mode, and come with each page", async (t) => {
  const second = /^````markdown\n(.*?)^````$/ms.exec(readFileSync(join(REPOSITORY, "docs/embedding.md"), "utf8"))[1];
  const folder = folderWith({
    ".vitepress/config.mjs": blockOf("embedding.md", "head:"),
    "index.md": '# One\n\n```affine\nprintln("{{ 1 < 2 }}"); // out: {{ 1 < 2 }}\n```\n\n[Onward](./two)\n',
    "two.md": `# Two\n\n${second}`,
  });
  symlinkSync(TOOLS, join(folder, "node_modules"));
  cpSync(join(installed, "build/site"), join(folder, "public/affine"), { recursive: true });
  const report = succeed(folder, join(project, "node_modules/.bin/affinescript"), ["docs", "index.md", "two.md"]);
  assert.equal(report, "3 passed, 0 failed\n");
  succeed(folder, join(TOOLS, ".bin/vitepress"), ["build"]);

  const page = await visit(t, await serve(t, join(folder, ".vitepress/dist"), "/"));
  await page.waitForFunction(() => document.querySelector("#app").__vue_app__);
  assert.equal(await new Embed(page).run(), "{{ 1 < 2 }}\n");
  await page.getByRole("switch").first().click();
  await page.locator(".frame.dark").waitFor();
  await page.evaluate(() => Object.assign(window, { isSameLoad: true }));
  await page.getByRole("link", { name: "Onward" }).click();
  assert.equal(await new Embed(page, 1).run(), "4\n");
  assert.equal(await new Embed(page).listing.textContent(), "fn square(n: Int) -> Int = n * n;");
  assert.ok(await page.evaluate(() => window.isSameLoad));
});
