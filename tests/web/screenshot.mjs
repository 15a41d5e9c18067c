// Takes pictures of the built site.
//
//   screenshot.mjs          remakes the README's picture
//   screenshot.mjs FOLDER   puts every scene there, light and dark, wide and narrow, to be looked over
import { join } from "node:path";
import { launch, PHONE, Playground } from "./browser.mjs";
import { SCENES } from "./scenes.mjs";

const WIDE = { viewport: { width: 1360, height: 720 } };

const [folder] = process.argv.slice(2);
const { browser, url, close } = await launch();

async function takeEveryScene(size, options) {
  const playground = await Playground.open(await browser.newContext(options), url);
  for (const [scene, play] of Object.entries(SCENES)) {
    await play(playground, async (name = scene) => {
      for (const colorScheme of ["dark", "light"]) {
        await playground.page.emulateMedia({ colorScheme });
        await playground.page.screenshot({ path: join(folder, `${name}-${size}-${colorScheme}.png`) });
      }
    });
  }
}

try {
  if (folder) {
    await takeEveryScene("wide", WIDE);
    await takeEveryScene("narrow", PHONE);
  } else {
    const playground = await Playground.open(await browser.newContext({ ...WIDE, deviceScaleFactor: 1.5 }), url);
    await playground.run("println(1);");
    await playground.page.locator(".parsed").waitFor();
    await SCENES.ownership(playground, async () => {
      await playground.source.locator(".inlay").first().waitFor();
      await playground.page.screenshot({ path: "docs/images/playground.png" });
    });
  }
} finally {
  await close();
}
