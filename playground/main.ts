// Puts the page together.
import { Commands } from "./commands.js";
import { element } from "./dom.js";
import { Editor } from "./panels/editor.js";
import { mountEvaluator } from "./panels/evaluator.js";
import { mountFileTabs } from "./panels/file-tabs.js";
import { mountInput } from "./panels/input.js";
import { mountLayout } from "./panels/layout.js";
import { OutputPanel } from "./panels/output.js";
import { mountShare } from "./panels/share.js";
import { mountStatus } from "./panels/status.js";
import { mountThemeSwitch } from "./panels/theme-switch.js";
import { mountToolbar } from "./panels/toolbar.js";
import { mountTouchKeys } from "./panels/touch-keys.js";
import { mountViews } from "./panels/views.js";
import { restorePlace } from "./place.js";
import { firstExample } from "./programs.js";
import { Store } from "./store.js";
import { CompilerClient } from "./workers/compiler-client.js";

const compiler = new CompilerClient();
compiler.start();
mountLayout();
mountThemeSwitch();

const store = new Store(firstExample);
await restorePlace(store);

const editor = new Editor(store, compiler);
const commands = new Commands(store, compiler, new OutputPanel(store, editor));
const page = { store, compiler, editor, commands };

mountToolbar(page);
mountShare(store);
mountFileTabs(page);
mountTouchKeys(editor);
mountViews(page);
mountInput(page);
mountEvaluator(page);
mountStatus(store);
element("page", HTMLDivElement).inert = false;
