// Remakes the README's picture from the built site: node tests/web/screenshot.mjs
import { launch, Playground } from "./browser.mjs";

const { browser, url, close } = await launch();
const context = await browser.newContext({ viewport: { width: 1440, height: 720 } });
const playground = await Playground.open(context, url);
await playground.menu.selectOption("mandelbrot.affine");
await playground.runButton.click();
await playground.result();
await playground.page.screenshot({ path: "docs/images/playground.png" });
await close();
