// The stored runs of one game, side by side.

import { address, get, type History, type ModelSummary, type Run, trainingRun, untilComplete } from "./api";
import { type Curve, Legend, LineChart } from "./chart";
import { button, card, div, empty, field, h, link, messageOf, offer, setChildren, wasAborted } from "./dom";
import { eloText, playMatch, Ranking, SavedModel } from "./judge";
import { curvesOf, ELO, meaningOf } from "./metrics";
import { count } from "./panels";
import { openReplay } from "./replay";
import { follow, Keyed, Latest, Memory, type Visit } from "./state";
import { sweepsCard } from "./sweeps";

/** A run's curves, which arrive in parts if its history is long. */
class RunCurves {
  curves?: Map<string, Curve>;
  problem = "";

  constructor(run: string, x: string, signal: AbortSignal, onNews: () => void) {
    untilComplete(
      () => get<History>("history", { run, x }, signal),
      (history) => {
        this.curves = curvesOf(history);
        onNews();
      },
    ).catch((error) => {
      if (wasAborted(error)) return;
      this.problem = messageOf(error);
      onNews();
    });
  }
}

/** A run's line in the list: its tick, its files, and what can be done with it. */
class RunRow {
  readonly box = h("input", { type: "checkbox" });
  private readonly exports = div("row");
  private exportsOf?: ModelSummary;
  readonly element: HTMLElement;

  constructor(
    private readonly run: Run,
    training: boolean,
    signal: AbortSignal,
  ) {
    const { name } = run;
    const files = run.files.map((file) =>
      h("a", { href: address("file", { run: name, name: file }), download: `${name}-${file}` }, file),
    );
    const games = run.files.filter((file) => file.startsWith("games."));
    const actions = [
      ...games.map((file) => button("Replay", () => openReplay(name, file, signal))),
      ...(run.modelStamp ? [link("Play", "play", { run: name })] : []),
      ...(run.resumable && !training ? [link("Continue", "start", { resume: name })] : []),
    ];
    const about = h("small", {}, run.problem ?? `${run.learner}${training ? ", training now" : ""}`);
    const title = h("label", {}, this.box, h("b", {}, name), about);
    this.element = h(
      "li",
      {},
      div("row spread", title, div("row actions", ...actions)),
      div("row", ...files),
      this.exports,
    );
  }

  showExports(summary?: ModelSummary): void {
    if (summary === this.exportsOf) return;
    this.exportsOf = summary;
    const run = this.run.name;
    const possible = (summary?.exports ?? []).filter(({ refusal }) => !refusal);
    const links = possible.map(({ format, ending }) =>
      h("a", { href: address("export", { run, format }), download: `${run}.${ending}` }, `Export as ${format}`),
    );
    const refused = (summary?.exports ?? []).find(({ refusal }) => refusal);
    const why = refused && `No export${links.length > 0 ? ` as ${refused.format}` : ""}: ${refused.refusal}.`;
    this.exports.replaceChildren(...links, h("small", {}, why ?? ""));
  }
}

/** The strongest first. The ranks appear once the models have been rated together. */
function standings(models: SavedModel[], ranking?: Ranking): HTMLElement[] {
  const head = ["Run", "Elo", "Rank", "Games", "Step", "Plays by"].map((title) => h("th", {}, title));
  const ratingOf = ({ run, rating }: SavedModel) => ranking?.ratings.get(run) ?? rating;
  const rows = models
    .toSorted((a, b) => (ratingOf(b)?.elo ?? -1e6) - (ratingOf(a)?.elo ?? -1e6))
    .map((model) => {
      const { run, summary, problem } = model;
      const [name, rating] = [h("th", { scope: "row" }, run), ratingOf(model)];
      if (!rating || !summary) return h("tr", {}, name, h("td", { colSpan: head.length - 1 }, problem || "Rating it…"));
      const { bestRank, worstRank } = rating;
      const rank = bestRank === worstRank ? `${bestRank}` : `${bestRank} to ${worstRank}, tied`;
      const isRanked = models.length === 1 || ranking?.ratings.has(run);
      const complete = models.length === 1 ? model.complete : ranking?.complete;
      const cells = [
        eloText(rating),
        isRanked ? rank : ranking?.problem || "…",
        `${rating.games}${complete ? "" : " so far"}`,
        count(summary.steps),
        `${summary.way}, ${rating.nodes} nodes`,
      ];
      return h("tr", {}, name, ...cells.map((text) => h("td", {}, text)));
    });
  return [h("tr", {}, ...head), ...rows];
}

/**
 * Offers matches in which each of the runs meets each other one. The server keeps their results, so those that were
 * asked for before are shown again at once.
 */
function matches(runs: string[], signal: AbortSignal, wereAskedFor: boolean, onAsked: () => void): HTMLElement {
  const results = h("ul", { className: "matches", ariaLabel: "Matches" });
  const rounds = new Latest(signal);
  async function playAll(): Promise<void> {
    const mine = rounds.next();
    onAsked();
    results.replaceChildren();
    for (const [i, run] of runs.entries()) {
      for (const opponent of runs.slice(i + 1)) {
        const line = results.appendChild(h("li", {}, `${run} against ${opponent}: playing…`));
        try {
          await playMatch(run, opponent, mine, ({ summary, complete }) => {
            line.textContent = `${run} against ${opponent}${complete ? "" : ", so far"}: ${summary}`;
          });
        } catch (error) {
          if (wasAborted(error)) return;
          line.textContent = `${run} against ${opponent}: ${messageOf(error)}`;
        }
      }
    }
  }
  const play = button("Play a match between them", playAll);
  play.disabled = runs.length < 2;
  if (wereAskedFor) playAll();
  return div("stack", div("row", play, h("small", {}, play.disabled ? "Tick two runs or more." : "")), results);
}

export function comparePage({ catalog, feed, query, signal }: Visit): HTMLElement {
  const memory = new Memory("compare", {
    game: "",
    metric: ELO,
    axis: "seconds",
    ticks: [] as string[],
    /** The runs whose matches were asked for last. */
    matched: "",
    /** Each run's colour and mark, which it keeps when others come and go. */
    styles: {} as Record<string, number>,
  });
  const game = h("select", { onchange: () => choose({ game: game.value }) });
  const metric = h("select", { onchange: () => choose({ metric: metric.value }) });
  const axis = offer(
    h("select", { onchange: () => choose({ axis: axis.value }) }),
    ["seconds", "step"],
    memory.value.axis,
  );
  const [chart, legend] = [new LineChart(signal), new Legend(() => show())];
  const [meaning, notes] = [h("small", { className: "meaning" }), h("p", { className: "notice", role: "status" })];
  const [table, scale, match] = [h("table"), h("small"), h("div")];
  const list = h("ul", { className: "runs" });
  const rows = new Keyed<RunRow>(signal);
  const histories = new Keyed<RunCurves>(signal);
  const models = new Keyed<SavedModel>(signal);
  const rankings = new Keyed<Ranking>(signal);
  const offers = new Keyed<HTMLElement>(signal);
  let runs: Run[] = [];
  let training = trainingRun(feed.status);

  const isTraining = (run: Run) => run.training || run.name === training;

  function choose(changes: Partial<typeof memory.value>): void {
    memory.set(changes);
    show();
  }

  /** A link may ask for a run. Otherwise the newest one is ticked if none is. */
  function tickFirst(): void {
    const ticks = memory.value.ticks.filter((name) => runs.some((run) => run.name === name));
    const wanted = runs.find(({ name }) => name === query.get("run")) ?? (ticks.length === 0 ? runs[0] : undefined);
    memory.set(wanted ? { game: wanted.game, ticks: [...new Set([...ticks, wanted.name])] } : { ticks });
  }

  /** A new run takes the first style that no other run of its game has. */
  function stylesOf(listed: Run[]): Map<string, number> {
    const styles = new Map<string, number>();
    const isFree = (style: number) => ![...styles.values()].includes(style);
    const known = new Map(Object.entries(memory.value.styles));
    for (const { name } of listed
      .toReversed()
      .toSorted((a, b) => Number(known.has(b.name)) - Number(known.has(a.name)))) {
      let style = known.get(name) ?? 0;
      while (!isFree(style)) ++style;
      styles.set(name, style);
    }
    memory.set({ styles: Object.fromEntries(styles) });
    return styles;
  }

  function showChart(ticked: Run[], listed: Run[]): void {
    const loaded = histories.keep(
      ticked,
      ({ name, historyStamp }) => [name, historyStamp, axis.value],
      ({ name }, life) => new RunCurves(name, axis.value, life, show),
    );
    if (loaded.some(({ curves, problem }) => !curves && !problem)) return;
    const names = new Set([ELO, memory.value.metric, ...loaded.flatMap(({ curves }) => [...(curves?.keys() ?? [])])]);
    offer(metric, [ELO, ...[...names].slice(1).sort()], memory.value.metric);
    meaning.textContent = meaningOf(metric.value, catalog, game.value);

    const styles = stylesOf(listed);
    const lacks: string[] = [];
    const series = ticked.flatMap(({ name, learner }, i) => {
      const curve = loaded[i]?.curves?.get(metric.value);
      const lack = metric.value === ELO ? "has no rating yet" : `(${learner}) has no ${metric.value}`;
      if (!curve) lacks.push(loaded[i]?.problem ? `${name}: ${loaded[i].problem}.` : `${name} ${lack}.`);
      return curve ? [{ label: name, style: styles.get(name) ?? 0, ...curve }] : [];
    });
    notes.textContent = ticked.length === 0 ? "Tick a run below." : lacks.join(" ");
    chart.show(legend.filter(series), axis.value, metric.value);
  }

  /** The model of a run that is training is about to be replaced, so it is left out. */
  function showModels(ticked: Run[]): SavedModel[] {
    const saved = ticked.filter((run) => run.modelStamp && !isTraining(run));
    const identity = ({ name, modelStamp }: Run) => [name, modelStamp];
    const onNews = ({ complete }: SavedModel) => {
      show();
      if (complete) refresh(); // the rating is in the run's history now
    };
    const rated = models.keep(saved, identity, ({ name }, life) => new SavedModel(name, life, onNews));
    const readable = saved.filter((_, i) => !rated[i]?.problem);
    const isDue =
      rated.length > 1 && readable.length > 0 && rated.every(({ complete, problem }) => complete || problem);
    const [ranking] = rankings.keep(
      isDue ? [readable] : [],
      (all) => all.map(identity),
      (all, life) =>
        new Ranking(
          all.map(({ name }) => name),
          life,
          show,
        ),
    );
    table.replaceChildren(...standings(rated, ranking));
    const later = ticked
      .filter(isTraining)
      .map(({ name }) => ` ${name} is rated here when it has ended.`)
      .join("");
    scale.textContent = `${meaningOf(ELO, catalog, game.value)}${later}`;
    const names = readable.map(({ name }) => name);
    setChildren(
      match,
      offers.keep(
        [readable],
        (all) => all.map(identity),
        (all, life) => {
          const matched = JSON.stringify(all.map(identity));
          return matches(names, life, memory.value.matched === matched, () => memory.set({ matched }));
        },
      ),
    );
    return rated;
  }

  function show(): void {
    setChildren(element, [runs.length > 0 ? content : nothing, sweeps]);
    offer(game, [...new Set(runs.map((run) => run.game))].sort(), memory.value.game);
    const listed = runs.filter((run) => run.game === game.value);
    const ticked = listed.filter(({ name }) => memory.value.ticks.includes(name));
    showChart(ticked, listed);
    const rated = showModels(ticked);

    const shown = rows.keep(
      listed,
      (run) => [run.name, run.learner, run.problem, run.files, run.resumable, isTraining(run)],
      (run, life) => new RunRow(run, isTraining(run), life),
    );
    listed.forEach(({ name }, i) => {
      const row = shown[i];
      if (!row) return;
      const others = memory.value.ticks.filter((tick) => tick !== name);
      row.box.checked = others.length < memory.value.ticks.length;
      row.box.onchange = () => choose({ ticks: row.box.checked ? [...others, name] : others });
      row.showExports(rated.find(({ run }) => run === name)?.summary);
    });
    setChildren(
      list,
      shown.map((row) => row.element),
    );
  }

  chart.element.classList.add("large");
  const choices = div("fields", field("Game", game), field("Metric", metric), field("Against", axis));
  const content = div(
    "stack",
    card("Side by side", choices, meaning, notes, legend.element, chart.element),
    card("The saved models", div("scroll", table), scale, match),
    card("Runs", list),
  );
  const nothing = empty("The runs folder holds no run yet. ", link("Start one", "start"), ".");
  const sweeps = sweepsCard(signal);
  const element = div("stack");

  const refresh = follow<Run[]>("runs", signal, (latest) => {
    const isFirst = runs.length === 0;
    runs = latest;
    if (isFirst) tickFirst();
    show();
  });
  feed.listen(() => {
    if (training === trainingRun(feed.status)) return;
    training = trainingRun(feed.status);
    show();
    refresh();
  }, signal);
  return element;
}
