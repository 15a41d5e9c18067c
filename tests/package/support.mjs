// The npm bin of this build.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { REPOSITORY } from "../programs/support/native.mjs";

export const BUILD = resolve(REPOSITORY, process.env.BUILD ?? "build");
export const BIN = resolve(BUILD, "package/bin.js");

export function execute(command, args, options) {
  const { status, stdout, stderr, error } = spawnSync(command, args, {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    ...options,
  });
  // A command need not read the input that it is given.
  if (error?.code !== "EPIPE") assert.ifError(error);
  return { status, stdout, stderr };
}

export function bin(cwd, args, input = "") {
  return execute(process.execPath, [BIN, ...args], { cwd, input });
}
