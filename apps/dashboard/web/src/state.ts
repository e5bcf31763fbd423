// Where the pages' state lives. A page is built anew for each visit, from what the server says now and from what the
// user has chosen, which is a `Memory`. All that it starts ends with a signal, so nothing stale can be shown.

import { address, type Catalog, get, type Status } from "./api";

export interface Visit {
  catalog: Catalog;
  feed: Feed;
  /** What follows the page's name in the link that led here. */
  query: URLSearchParams;
  /** Aborted when the user leaves the page. */
  signal: AbortSignal;
}

export type Page = (visit: Visit) => HTMLElement;

/** The status of the current run, as the server sends it. */
export class Feed extends EventTarget {
  online = true;
  private events?: EventSource;

  constructor(public status: Status | null) {
    super();
    document.addEventListener("visibilitychange", () => this.connect());
    this.connect();
  }

  /** Calls the listener now, and with each piece of news. */
  listen(listener: () => void, signal?: AbortSignal): void {
    this.addEventListener("news", listener, { signal });
    listener();
  }

  /** A browser allows few connections to one server, so a page that is out of sight gives up its own. */
  private connect(): void {
    this.events?.close();
    if (document.hidden) return;
    this.events = new EventSource(address("events"));
    this.events.onmessage = (event) => this.announce(true, JSON.parse(event.data));
    this.events.onerror = () => {
      this.events?.close();
      setTimeout(() => this.connect(), 1000);
      this.announce(false, this.status);
    };
  }

  private announce(online: boolean, status: Status | null): void {
    [this.online, this.status] = [online, status];
    this.dispatchEvent(new Event("news"));
  }
}

/** Asks for a route now and every two seconds, and passes on each answer that is new. Call the result to ask at once. */
export function follow<T>(route: string, signal: AbortSignal, onChange: (answer: T) => void): () => void {
  const asking = new Latest(signal);
  let known = "";
  let timer = 0;
  async function ask(): Promise<void> {
    clearTimeout(timer);
    const mine = asking.next();
    // The next try may succeed, and until then a banner says that the server is away.
    const answer = known && document.hidden ? undefined : await get<T>(route, {}, mine).catch(() => undefined);
    if (mine.aborted) return;
    timer = setTimeout(ask, 2000);
    if (answer === undefined || JSON.stringify(answer) === known) return;
    known = JSON.stringify(answer);
    onChange(answer);
  }
  ask();
  return ask;
}

/** For work of which only the newest piece matters. */
export class Latest {
  private controller = new AbortController();

  constructor(private readonly owner: AbortSignal) {}

  /** Aborts the last piece, and gives the signal of the next. */
  next(): AbortSignal {
    this.controller.abort();
    this.controller = new AbortController();
    return AbortSignal.any([this.owner, this.controller.signal]);
  }
}

/** Keeps one thing alive for each key that is wanted. When a key is no longer wanted, its thing's signal is aborted. */
export class Keyed<T> {
  private readonly alive = new Map<string, { thing: T; life: Latest }>();

  constructor(private readonly owner: AbortSignal) {}

  /** The things for these items, in their order. Only those with a new key are made. */
  keep<Item>(items: Item[], keyOf: (item: Item) => unknown, make: (item: Item, signal: AbortSignal) => T): T[] {
    const wanted = new Map(items.map((item) => [JSON.stringify(keyOf(item)), item]));
    for (const [key, { life }] of this.alive) {
      if (wanted.has(key)) continue;
      life.next();
      this.alive.delete(key);
    }
    return [...wanted].map(([key, item]) => {
      const life = new Latest(this.owner);
      const entry = this.alive.get(key) ?? { thing: make(item, life.next()), life };
      this.alive.set(key, entry);
      return entry.thing;
    });
  }
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Puts the changes into the values. A record gains the entries of its change, and keeps its others. */
function merge<T extends object>(values: T, changes: Partial<T>): T {
  const own = values as Record<string, unknown>;
  for (const [key, change] of Object.entries(changes)) {
    const before = own[key];
    own[key] = isRecord(before) && isRecord(change) ? { ...before, ...change } : change;
  }
  return values;
}

/**
 * The user's choices, which outlast a visit and a reload. Each tab has its own. A new tab starts with the latest
 * change to each, from whichever tab made it.
 */
export class Memory<T extends object> {
  readonly value: T;

  constructor(
    private readonly name: string,
    usual: T,
  ) {
    this.value = { ...usual, ...JSON.parse(sessionStorage.getItem(name) ?? localStorage.getItem(name) ?? "{}") };
  }

  set(changes: Partial<T>): void {
    sessionStorage.setItem(this.name, JSON.stringify(merge(this.value, changes)));
    localStorage.setItem(
      this.name,
      JSON.stringify(merge(JSON.parse(localStorage.getItem(this.name) ?? "{}"), changes)),
    );
  }
}
