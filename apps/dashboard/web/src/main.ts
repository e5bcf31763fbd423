import { address, type Catalog, get, type Status } from "./api";
import { comparePage } from "./compare";
import { attempt, type Page } from "./dom";
import { playPage } from "./play";
import { startPage } from "./start";
import { watchPage } from "./watch";

function setUpTheme(): void {
  const root = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = localStorage.getItem("theme") ?? usual;
  document.getElementById("theme")?.addEventListener("click", () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  });
}

/** A browser allows few connections to one server, so a page that is out of sight gives up its own. */
function listen(onStatus: (status: Status | null) => void): void {
  const offline = document.getElementById("offline");
  let events: EventSource | undefined;
  function connect(): void {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(address("events"));
    events.onmessage = (event) => {
      offline?.toggleAttribute("hidden", true);
      onStatus(JSON.parse(event.data));
    };
    events.onerror = () => {
      offline?.toggleAttribute("hidden", false);
      events?.close();
      setTimeout(connect, 1000);
    };
  }
  document.addEventListener("visibilitychange", connect);
  connect();
}

async function main(): Promise<void> {
  const [catalog, first] = await Promise.all([get<Catalog>("catalog"), get<Status | null>("status")]);
  const pages = new Map<string, Page>([
    ["#start", startPage(catalog)],
    ["#watch", watchPage(catalog)],
    ["#compare", comparePage()],
    ["#play", playPage()],
  ]);
  let status = first;
  let page: Page | undefined;

  function route(): void {
    const hash = pages.has(location.hash) ? location.hash : status ? "#watch" : "#start";
    history.replaceState(null, "", `/${hash}`); // a token is in its cookie by now, and leaves the address
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.getAttribute("href") === hash ? "page" : null;
    }
    page = pages.get(hash);
    if (page) document.querySelector("main")?.replaceChildren(page.element);
    page?.update?.(status);
    attempt(() => page?.open?.());
  }

  addEventListener("hashchange", route);
  route();
  listen((latest) => {
    status = latest;
    page?.update?.(status);
  });
}

setUpTheme();
attempt(main);
