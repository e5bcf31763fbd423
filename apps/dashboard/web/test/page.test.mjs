// The uses of the page, in Chromium.

import { useBrowser } from "./scenario.mjs";
import { launchChromium } from "./support.mjs";

useBrowser(await launchChromium());
await Promise.all(
  ["./runs.mjs", "./compare.mjs", "./play.mjs", "./pointer.mjs", "./keeping.mjs", "./studies.mjs"].map(
    (tests) => import(tests),
  ),
);
