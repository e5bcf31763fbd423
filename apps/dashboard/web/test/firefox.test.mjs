// Browsers differ most in pointer events and focus, so those tests run in Firefox too.

import { useBrowser } from "./scenario.mjs";
import { launchFirefox } from "./support.mjs";

useBrowser(await launchFirefox());
await import("./pointer.mjs");
