import { type Catalog, get, type Status } from "./api";
import { comparePage } from "./compare";
import { attempt, showProblem } from "./dom";
import { playPage } from "./play";
import { startPage } from "./start";
import { Feed, Latest, type Page } from "./state";
import { watchPage } from "./watch";

const PAGES = new Map<string, Page>([
  ["#start", startPage],
  ["#watch", watchPage],
  ["#compare", comparePage],
  ["#play", playPage],
]);

function setUpTheme(): void {
  const root = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = localStorage.getItem("theme") ?? usual;
  document.getElementById("theme")?.addEventListener("click", () => {
    root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.dataset.theme);
  });
}

async function main(): Promise<void> {
  const [catalog, status] = await Promise.all([get<Catalog>("catalog"), get<Status | null>("status")]);
  const feed = new Feed(status);
  const visits = new Latest(new AbortController().signal);

  function route(): void {
    const [asked = "", query] = location.hash.split("?");
    const hash = PAGES.has(asked) ? asked : feed.status ? "#watch" : "#start";
    history.replaceState(null, "", `/${hash}`); // a token is in its cookie by now, and leaves the address
    for (const link of document.querySelectorAll("nav a")) {
      link.ariaCurrent = link.getAttribute("href") === hash ? "page" : null;
    }
    showProblem("");
    const page = PAGES.get(hash)?.({ catalog, feed, query: new URLSearchParams(query), signal: visits.next() });
    document.querySelector("main")?.replaceChildren(page ?? "");
    scrollTo(0, 0);
  }

  feed.listen(() => document.getElementById("offline")?.toggleAttribute("hidden", feed.online));
  addEventListener("hashchange", route);
  route();
}

setUpTheme();
attempt(main);
