// Runs the unit-test programs named as arguments and every tests/**/*.test.mjs, and ends with one total.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { run } from "node:test";
import { inspect } from "node:util";

// The benchmarks have dependencies of their own, which `make test` does not install.
const SKIPPED_FOLDERS = ["bench", "node_modules"];
// These measure how promptly a page responds, or build and install, so each has the machine to itself.
const RUNS_ALONE = /^tests.(web|embed|offline|package)./;
// It takes so long that, started in its turn, it would end alone.
const STARTS_FIRST = join("tests", "programs", "programs.test.mjs");
// Far longer than any file needs. It turns a hang into a failure that names the file.
const TIMEOUT_MILLISECONDS = 10 * 60 * 1000;

/** @typedef {{ passed: number, failed: number }} Tally */

/** @param {Tally} tally */
function formatTally({ passed, failed }) {
  return `${passed} passed, ${failed} failed`;
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function findTestFiles(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return SKIPPED_FOLDERS.includes(entry.name) ? [] : findTestFiles(path);
    return entry.name.endsWith(".test.mjs") ? [path] : [];
  });
}

/**
 * A program that crashes, leaks or prints no total has failed, whatever it counted.
 * @param {string} program
 * @returns {Tally}
 */
function runUnitProgram(program) {
  const result = spawnSync(program, { encoding: "utf8", timeout: TIMEOUT_MILLISECONDS });
  const total = /(\d+) passed, (\d+) failed\s*$/.exec(result.stdout ?? "");
  const tally = { passed: Number(total?.[1] ?? 0), failed: Number(total?.[2] ?? 0) };
  if (result.status === 0 && total && tally.failed === 0) return tally;
  console.log(`FAILED ${program}\n${result.error ?? result.stdout + result.stderr}`);
  return { ...tally, failed: Math.max(1, tally.failed) };
}

/**
 * What a file prints is shown only if something in it fails.
 * @param {string} file
 * @returns {Promise<Tally>}
 */
async function runTestFile(file) {
  const tally = { passed: 0, failed: 0 };
  let printed = "";
  for await (const { type, data } of run({ files: [file], timeout: TIMEOUT_MILLISECONDS })) {
    if (type === "test:stdout" || type === "test:stderr") printed += data.message;
    if (type === "test:pass" && data.details.type !== "suite" && !data.skip && !data.todo) tally.passed++;
    if (type === "test:fail" && data.details.error.failureType !== "subtestsFailed") {
      tally.failed++;
      console.log(`FAILED ${file}: ${data.name}\n${inspect(data.details.error.cause ?? data.details.error)}\n`);
    }
  }
  if (tally.failed > 0) process.stdout.write(printed);
  return tally;
}

const total = { passed: 0, failed: 0 };

/**
 * @param {string} name
 * @param {Tally} tally
 */
function record(name, { passed, failed }) {
  console.log(failed === 0 ? `ok     ${name} (${passed})` : `FAILED ${name} (${failed} of ${passed + failed})`);
  total.passed += passed;
  total.failed += failed;
}

/** @param {string[]} queue Several callers may share one. */
async function runTestFiles(queue) {
  for (let file = queue.shift(); file; file = queue.shift()) record(file, await runTestFile(file));
}

const files = findTestFiles("tests").sort();
const shared = [STARTS_FIRST, ...files.filter((file) => file !== STARTS_FIRST && !RUNS_ALONE.test(file))];
for (const program of process.argv.slice(2)) record(program, runUnitProgram(program));
await Promise.all(Array.from({ length: availableParallelism() }, () => runTestFiles(shared)));
await runTestFiles(files.filter((file) => RUNS_ALONE.test(file)));

console.log(formatTally(total));
process.exitCode = total.failed === 0 && total.passed > 0 ? 0 : 1;
