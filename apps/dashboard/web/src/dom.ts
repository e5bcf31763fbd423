// Elements are built from text nodes and never from markup, so names and tags stay text.

import type { Status } from "./api";

type Child = Node | string;

export interface Page {
  element: HTMLElement;
  /** Called when the page is opened. */
  open?(): Promise<void>;
  /** Called with each status while the page is open. */
  update?(status: Status | null): void;
}

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function div(className: string, ...children: Child[]): HTMLDivElement {
  return h("div", { className }, ...children);
}

export function card(title: Child, ...children: Child[]): HTMLElement {
  return h("section", { className: "card" }, h("h2", {}, title), ...children);
}

export function empty(...children: Child[]): HTMLElement {
  return h("p", { className: "empty" }, ...children);
}

let fields = 0;

export function field(label: string, input: HTMLElement, help: Child = ""): HTMLElement {
  input.id = `field-${++fields}`;
  input.setAttribute("aria-describedby", `help-${fields}`);
  return div("field", h("label", { htmlFor: input.id }, label), input, h("small", { id: `help-${fields}` }, help));
}

/** Replaces the options, which are values or pairs of value and label, and keeps the choice if it can. */
export function offer(select: HTMLSelectElement, options: (string | [string, string])[]): HTMLSelectElement {
  const chosen = select.selectedIndex < 0 ? null : select.value;
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  select.replaceChildren(...pairs.map(([value, label]) => new Option(label, value, false, value === chosen)));
  return select;
}

export function showProblem(message: string): void {
  const banner = document.getElementById("problem");
  if (!banner) return;
  banner.hidden = message === "";
  banner.replaceChildren(h("span", {}, message), h("button", { onclick: () => showProblem("") }, "Dismiss"));
}

/** Runs what the user asked for, and shows why if it fails. */
export async function attempt(work: () => unknown): Promise<void> {
  showProblem("");
  try {
    await work();
  } catch (error) {
    showProblem(error instanceof Error ? error.message : String(error));
  }
}

export function button(label: string, work: () => unknown): HTMLButtonElement {
  return h("button", { type: "button", onclick: () => attempt(work) }, label);
}

export function form(work: () => unknown, ...children: Child[]): HTMLFormElement {
  const element = h("form", {}, ...children);
  element.onsubmit = (event) => {
    event.preventDefault();
    attempt(work);
  };
  return element;
}
