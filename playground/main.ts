// Puts the page together.
import { Commands } from "./commands.js";
import { mountEditor } from "./panels/editor.js";
import { mountInput } from "./panels/input.js";
import { mountMenu } from "./panels/menu.js";
import { OutputPanel } from "./panels/output.js";
import { mountStatus } from "./panels/status.js";
import { mountTabs } from "./panels/tabs.js";
import { mountToolbar } from "./panels/toolbar.js";
import { mountWat } from "./panels/wat.js";
import { restorePrograms } from "./programs.js";
import { Store } from "./store.js";
import { CompilerClient } from "./workers/compiler-client.js";

const compiler = new CompilerClient();
compiler.start();

const store = new Store({
  ...restorePrograms(),
  opened: 0,
  view: "output",
  busy: false,
  status: { text: "", failed: false },
  build: null,
  notice: null,
});

mountToolbar(store, new Commands(store, compiler, new OutputPanel()));
mountMenu(store);
mountEditor(store, compiler);
mountTabs(store);
mountInput(store);
mountWat(store, compiler);
mountStatus(store);
