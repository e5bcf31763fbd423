// Form fields from the library's description of a setting.

import type { Setting } from "./api";
import { field, h, offer } from "./dom";

export type Input = HTMLInputElement | HTMLSelectElement;

export function settingInput(setting: Setting, value: string): Input {
  const { kind, low, high } = setting;
  let input: Input;
  if (kind === "flag" || kind === "choice") {
    input = offer(h("select"), kind === "flag" ? ["false", "true"] : setting.choices);
  } else if (kind === "integer" || kind === "real") {
    const step = kind === "integer" ? "1" : "any";
    input = h("input", { type: "number", min: String(low), max: String(high), step, required: true });
  } else if (kind === "text") {
    input = h("input", { title: setting.range });
  } else {
    const pattern = kind === "seed" ? "[0-9]{1,20}" : " *[0-9]+ *(, *[0-9]+ *)*";
    input = h("input", { pattern, title: setting.range, required: true });
  }
  input.value = value;
  return input;
}

export function settingField(setting: Setting, input: Input): HTMLElement {
  const range = input instanceof HTMLInputElement ? ` (${setting.range})` : "";
  return field(setting.name, input, setting.help + range);
}
