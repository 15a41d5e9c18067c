// A client of `affinescript lsp`, or of the page's server, made with the protocol's own library.
import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { createProtocolConnection, PortMessageReader, PortMessageWriter } from "vscode-languageserver-protocol/node";
import { compiler } from "./marked.mjs";

export const BIN = JSON.parse(readFileSync("package.json", "utf8")).bin.affinescript;

async function clientOf(connection, folder, offered = {}) {
  const waiting = new Map();
  const uri = (name) => folder + name;
  const notify = (method, name, document, rest) =>
    connection.sendNotification(`textDocument/${method}`, { textDocument: { uri: uri(name), ...document }, ...rest });
  connection.onNotification("textDocument/publishDiagnostics", (found) => waiting.get(found.uri)?.(found));
  connection.listen();
  const { capabilities } = await connection.sendRequest("initialize", {
    processId: null,
    rootUri: folder,
    capabilities: offered,
  });
  await connection.sendNotification("initialized", {});
  return {
    connection,
    capabilities,
    uri,
    open: (name, text) => notify("didOpen", name, { languageId: "affinescript", version: 1, text }),
    change: (name, version, ...contentChanges) => notify("didChange", name, { version }, { contentChanges }),
    close: (name) => notify("didClose", name),
    ask: (method, name, rest) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uri(name) }, ...rest }),
    diagnosticsAfter(name, action) {
      const published = new Promise((resolve) => waiting.set(uri(name), resolve));
      action();
      return published;
    },
  };
}

export async function startBin(t, files = {}, capabilities = {}) {
  const folder = mkdtempSync(join(tmpdir(), "affine lsp é#"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const server = spawn(process.execPath, [BIN, "lsp", "--stdio"], { stdio: ["pipe", "pipe", "inherit"] });
  const connection = createProtocolConnection(server.stdout, server.stdin);
  t.after(() => {
    connection.dispose();
    server.kill();
    rmSync(folder, { recursive: true });
  });
  return { server, ...(await clientOf(connection, `${pathToFileURL(folder)}/`, capabilities)) };
}

export async function startPort(t) {
  const { outputFiles } = await build({
    entryPoints: ["web/server-port.ts"],
    bundle: true,
    format: "esm",
    write: false,
  });
  const { serveLanguage } = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  const { port1, port2 } = new MessageChannel();
  serveLanguage(port1, compiler);
  t.after(() => port2.close());
  return clientOf(createProtocolConnection(new PortMessageReader(port2), new PortMessageWriter(port2)), "file:///");
}
