// The command line without sanitizers, for inputs that they would slow down and limits that they could not start under.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { REPOSITORY } from "./native.mjs";

export const built = (path) => resolve(REPOSITORY, process.env.BUILD ?? "build", path);

/** `limit` is what `ulimit` takes. Past a limit on file size, a write fails, as it does on a full disk. */
export function runLimited(folder, limit, command, env = {}) {
  const { status, stdout, stderr, error } = spawnSync(
    "sh",
    ["-c", `trap "" XFSZ; ulimit ${limit}; exec "$@"`, "sh", ...command],
    {
      cwd: folder,
      encoding: "utf8",
      env: { ...process.env, ...env },
    },
  );
  assert.ifError(error);
  return { status, stdout, stderr };
}

// In KiB, which is the unit of `ulimit -v`.
export const MEMORY_ALLOWED = 256 * 1024;
