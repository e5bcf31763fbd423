import { address, get, type History, type Run } from "./api";
import { LineChart, seriesOf } from "./chart";
import { attempt, button, card, div, empty, field, h, offer, type Page } from "./dom";
import { Replay } from "./replay";

export function comparePage(): Page {
  const nothing = empty("The runs folder holds no run yet. ", h("a", { href: "#start" }, "Start one"), ".");
  const list = h("ul", { className: "runs" });
  const metric = h("select", { onchange: () => draw() });
  const axis = offer(h("select", { onchange: () => attempt(load) }), ["seconds", "step"]);
  const chart = new LineChart();
  const replay = new Replay();
  const chartCard = card("Side by side", div("fields", field("Metric", metric), field("Against", axis)), chart.element);
  const content = h("div", { className: "stack", hidden: true }, chartCard, card("Runs", list), replay.element);
  const chosen = new Set<string>();
  const histories = new Map<string, History>();
  let loads = 0;
  chart.element.classList.add("large");

  function draw(): void {
    const runs = [...histories].map(([label, history]) => ({ label, series: seriesOf(history) }));
    const names = runs.flatMap(({ series }) => [...series].filter(([, { points }]) => points.length > 0));
    offer(metric, [...new Set(names.map(([name]) => name))]);
    const series = runs.map(({ label, series }) => ({ label, points: [], ...series.get(metric.value) }));
    chart.show(series, axis.value, metric.value, true);
  }

  /** A long history comes in parts, and is drawn as they arrive. */
  async function load(): Promise<void> {
    const mine = ++loads;
    histories.clear();
    for (const run of chosen) {
      while (!histories.get(run)?.complete) {
        const history = await get<History>("history", { run, x: axis.value });
        if (mine !== loads) return;
        histories.set(run, history);
        if (!history.complete) draw();
      }
    }
    draw();
  }

  function row(run: Run): HTMLElement {
    const box = h("input", { type: "checkbox", checked: chosen.has(run.name) });
    box.onchange = () => {
      if (box.checked) chosen.add(run.name);
      else chosen.delete(run.name);
      attempt(load);
    };
    const files = run.files.map((name) => h("a", { href: address("file", { run: run.name, name }) }, name));
    const games = run.files.filter((name) => name.startsWith("games."));
    const replays = games.map((name) => button("Replay", () => replay.open(run, name)));
    const about = h("small", {}, run.problem ?? `${run.learner} on ${run.game}`);
    return h("li", {}, h("label", {}, box, h("b", {}, run.name), about), div("row", ...files, ...replays));
  }

  async function open(): Promise<void> {
    const runs = await get<Run[]>("runs");
    nothing.hidden = runs.length > 0;
    content.hidden = !nothing.hidden;
    for (const name of chosen) if (!runs.some((run) => run.name === name)) chosen.delete(name);
    if (chosen.size === 0 && runs[0]) chosen.add(runs[0].name);
    list.replaceChildren(...runs.map(row));
    await load();
  }

  nothing.hidden = true;
  return { element: h("div", {}, nothing, content), open };
}
