// The file operations that compiler/cli/cli.h asks of a host.
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const PERMISSIONS = 0o7777;
const OWNER_ONLY = 0o600;

function keepOwnerIfAllowed(descriptor: number, { uid, gid }: fs.Stats): void {
  try {
    fs.fchownSync(descriptor, uid, gid);
  } catch (error) {
    if (!["EPERM", "EINVAL"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
  }
}

function writeSuccessor(path: string, old: fs.Stats, bytes: Uint8Array): void {
  const descriptor = fs.openSync(path, "wx", OWNER_ONLY);
  try {
    fs.writeFileSync(descriptor, bytes);
    keepOwnerIfAllowed(descriptor, old);
    fs.fchmodSync(descriptor, old.mode & PERMISSIONS);
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Leaves either the old bytes or all of the new ones. A symbolic link stays one. */
export function replaceFile(path: string, bytes: Uint8Array): void {
  const realPath = fs.realpathSync(path);
  const old = fs.statSync(realPath);
  fs.accessSync(realPath, fs.constants.W_OK);
  if (!old.isFile()) throw new Error("it is not a regular file");
  const successor = join(dirname(realPath), `.affinescript-${randomUUID()}`);
  try {
    writeSuccessor(successor, old, bytes);
    fs.renameSync(successor, realPath);
  } finally {
    fs.rmSync(successor, { force: true });
  }
}

export function saveFile(path: string, bytes: Uint8Array): void {
  if (fs.lstatSync(path, { throwIfNoEntry: false })?.isFile()) replaceFile(path, bytes);
  else fs.writeFileSync(path, bytes);
}

/** Gives a descriptor to read the bytes from. There is nothing to clean up, however the process ends. */
export function openUnnamedFile(bytes: Uint8Array): number {
  const path = join(tmpdir(), `affinescript-${randomUUID()}`);
  try {
    fs.writeFileSync(path, bytes, { flag: "wx", mode: OWNER_ONLY });
    return fs.openSync(path, "r");
  } finally {
    fs.rmSync(path, { force: true });
  }
}
