// The sweeps in the runs folder, each as curves with bands over its seeds.

import type { Points, Sweep } from "./api";
import { Legend, LineChart } from "./chart";
import { card, div, field, h, offer } from "./dom";
import { ELO } from "./metrics";
import { follow } from "./state";

const AXES = ["processor seconds", "games", "nodes"];

/** It is hidden while there is no sweep. */
export function sweepsCard(signal: AbortSignal): HTMLElement {
  const choice = h("select", { onchange: show });
  const axis = offer(h("select", { onchange: show }), AXES);
  const [chart, legend] = [new LineChart(signal), new Legend(show)];
  const problem = h("p", { className: "notice" });
  let sweeps: Sweep[] = [];

  function show(): void {
    element.hidden = sweeps.length === 0;
    const sweep = sweeps.find(({ name }) => name === choice.value);
    problem.textContent = sweep?.problem ?? "";
    const series = (sweep?.curves ?? []).map(({ label, points }, style) => {
      const of = (key: "elo" | "low" | "high"): Points =>
        points.map((point) => [point.x[axis.selectedIndex] ?? 0, point[key]]);
      return { label, style, points: of("elo"), band: [of("low"), of("high")] as [Points, Points] };
    });
    chart.show(legend.filter(series), axis.value, ELO);
  }

  chart.element.classList.add("large");
  const meaning = h("small", {}, "Elo above random play: the mean over the seeds, with its 95% interval.");
  const fields = div("fields", field("Sweep", choice), field("Compute", axis));
  const element = card("Sweeps", fields, meaning, problem, legend.element, chart.element);
  element.hidden = true;
  follow<Sweep[]>("sweeps", signal, (latest) => {
    sweeps = latest;
    offer(
      choice,
      sweeps.map(({ name }) => name),
    );
    show();
  });
  return element;
}
