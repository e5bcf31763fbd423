// Form fields from the library's description of a setting.

import type { Setting } from "./api";
import { field, h, offer } from "./dom";

export type Input = HTMLInputElement | HTMLSelectElement;
type Numbers = Pick<Setting, "kind" | "low" | "high" | "range">;

/** Why the text is not one of these numbers, or nothing. */
function numberFault(text: string, { kind, low, high, range }: Numbers): string {
  if (/^[-+]?\d*,[\d,]+$/.test(text)) return "A comma is ambiguous. Write a number like 0.001 or 1000.";
  const number = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : Number.NaN;
  return number >= low && number <= high && (kind === "real" || Number.isInteger(number)) ? "" : `It must be ${range}.`;
}

/** A field of text, since a browser's own field for numbers drops a comma without a word. */
export function numberInput(numbers: Numbers, properties: Partial<HTMLInputElement>): HTMLInputElement {
  const input = h("input", { autocomplete: "off", ...properties });
  const check = () => input.setCustomValidity(input.value === "" ? "" : numberFault(input.value.trim(), numbers));
  input.addEventListener("input", check);
  input.addEventListener("change", check);
  check();
  return input;
}

export function settingInput(setting: Setting, value: string): Input {
  const { kind, range: title } = setting;
  if (kind === "flag") return offer(h("select"), ["false", "true"], value);
  if (kind === "choice") return offer(h("select"), setting.choices, value);
  if (kind === "integer" || kind === "real") return numberInput(setting, { value, required: true });
  if (kind === "text") return h("input", { value, title });
  const pattern = kind === "seed" ? " *[0-9]{1,20} *" : " *[0-9]+ *(, *[0-9]+ *)*";
  return h("input", { value, title, pattern, required: true });
}

export function settingField(setting: Setting, input: Input): HTMLElement {
  const range = input instanceof HTMLInputElement ? ` (${setting.range})` : "";
  return field(setting.name, input, setting.help + range);
}
