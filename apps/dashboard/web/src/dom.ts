// Elements are built from text nodes and never from markup, so names and tags stay text.

type Child = Node | string;

export function h<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function svg(tag: string, attributes: Record<string, string | number>, ...children: Child[]): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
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

export function link(label: string, page: string, query: Record<string, string> = {}): HTMLAnchorElement {
  return h("a", { href: `#${page}?${new URLSearchParams(query)}`.replace(/\?$/, "") }, label);
}

/** Leaves the element alone if it has this text, so that a screen reader does not say it again. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Makes these the element's children, and leaves in place those that are there, with their focus. */
export function setChildren(element: HTMLElement, children: HTMLElement[]): void {
  for (const child of [...element.children]) if (!children.includes(child as HTMLElement)) child.remove();
  children.forEach((child, i) => {
    if (element.children[i] !== child) element.insertBefore(child, element.children[i] ?? null);
  });
}

/** Sets the options, which are values or pairs of value and label. It keeps the choice, or makes `wanted`, if it can. */
export function offer(select: HTMLSelectElement, options: (string | string[])[], wanted?: string): HTMLSelectElement {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  const chosen = wanted === undefined ? [...select.selectedOptions].map(({ value }) => value) : [wanted];
  const offered = [...select.options].map(({ value, textContent }) => [value, textContent]);
  if (JSON.stringify(offered) !== JSON.stringify(pairs)) {
    select.replaceChildren(...pairs.map(([value, label]) => new Option(label, value)));
  }
  for (const option of select.options) if (chosen.includes(option.value)) option.selected = true;
  return select;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function wasAborted(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

export function showProblem(message: string): void {
  const banner = document.getElementById("problem");
  if (!banner) return;
  banner.hidden = message === "";
  banner.replaceChildren(h("span", {}, message), h("button", { onclick: () => showProblem("") }, "Dismiss"));
}

/** Runs what the user asked for, after which an earlier problem no longer matters. */
export function attempt(work: () => unknown): Promise<void> {
  showProblem("");
  return reporting(work);
}

/** Runs the work, and shows why if it fails. */
export async function reporting(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!wasAborted(error)) showProblem(messageOf(error));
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
