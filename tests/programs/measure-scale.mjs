// Prints the wasm compiler's processor time on each huge shape, and how many times that of a quarter the size it is.
import { LanguageService, loadCompiler, workspaceOf } from "affinescript-playground";
import { PLACES, SHAPES } from "./support/shapes.mjs";

const compiler = await loadCompiler();
const file = "main.affine";

function askEverything(source) {
  const service = new LanguageService(compiler, workspaceOf({ [file]: source }));
  const line = source.slice(0, source.indexOf("for n in")).split("\n").length;
  const place = { file, line, column: "for n".length };
  for (const question of ["diagnostics", "symbols", "hints"]) service[question](file);
  for (const question of ["hover", "completions", "references"]) service[question](place);
  service.rename(place, "renamed");
}

const TASKS = {
  build: (source) => compiler.compile(source),
  format: (source) => compiler.format(source),
  "seven editor's questions": askEverything,
};

function secondsFor(task, source) {
  const before = process.cpuUsage();
  task(source);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

for (const [name, [size, generate]] of Object.entries(SHAPES)) {
  const sources = [size, size / 4].map((count) => PLACES["in a loop"](generate(count)));
  const figures = Object.entries(TASKS).map(([doing, task]) => {
    const [whole, quarter] = sources.map((source) => secondsFor(task, source));
    return `${doing} ${whole.toFixed(2)} s (${(whole / quarter).toFixed(1)}x)`;
  });
  console.log(`${size} ${name}: ${figures.join(", ")}`);
}
