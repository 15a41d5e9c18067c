// The gallery's programs, which build.mjs gathers from examples/.
import { fetchAsset, onDemand } from "./assets.js";
import type { Program } from "./programs.js";

export interface Example {
  category: string;
  summary: string;
  program: Program;
}

export const loadExamples = onDemand<Example[]>(async () => (await fetchAsset("examples.json")).json());
