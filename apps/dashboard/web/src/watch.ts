// The current run. Each has a view of its own, so nothing is left over from the run before.

import {
  type Catalog,
  get,
  type History,
  inPageWords,
  isOver,
  type Position,
  post,
  type Status,
  type Thought,
} from "./api";
import { Board } from "./board";
import { LineChart } from "./chart";
import { button, card, div, empty, h, link, messageOf, reporting, setChildren, setText, wasAborted } from "./dom";
import { eloText, SavedModel } from "./judge";
import { LiveSetting } from "./live";
import { curvesOf, ELO, meaningOf } from "./metrics";
import { count, EvaluationBar, MoveList, thoughtDetails } from "./panels";
import { Keyed, type Visit } from "./state";

// Drawing takes processor time from the run, so a page that only watches draws seldom.

/** Milliseconds between redraws of the boards and the totals. */
const BOARD_PERIOD = 1000;
/** Milliseconds until the charts are redrawn: when the run is a quarter longer, within bounds. */
function chartPeriod(seconds: number): number {
  return Math.min(20000, 1000 + 250 * seconds);
}

const PHASE_NOTES: Partial<Record<Status["phase"], string>> = {
  starting: "It is getting ready, and reads its files first if it has any.",
  pausing: "It pauses when this step ends.",
  stopping: "It is being stopped and saved.",
};

function clock(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

/** A list of the figures that have a value. */
function figures(values: Record<string, string | false>): HTMLElement[] {
  return Object.entries(values).flatMap(([name, value]) =>
    value ? [h("div", {}, h("dt", {}, name), h("dd", {}, value))] : [],
  );
}

function totalsOf(status: Status): HTMLElement[] {
  if (status.phase === "finished" && status.steps === 0) return []; // it had nothing to train
  const { secondsLeft, savedStep } = status;
  return figures({
    Steps: count(status.steps),
    Games: status.games > 0 && count(status.games),
    Positions: status.positions > 0 && count(status.positions),
    Time: clock(status.seconds),
    Left: secondsLeft !== null && (secondsLeft < 0.5 ? "this step" : clock(secondsLeft)),
    Saved: status.saving ? "after this step" : savedStep !== null && `step ${count(savedStep)}`,
  });
}

class Charts {
  readonly element = div("charts");
  private readonly cards: Keyed<{ chart: LineChart; element: HTMLElement }>;
  private busy = false;
  private next = 0;
  private shown = "";

  constructor(
    private readonly catalog: Catalog,
    private readonly signal: AbortSignal,
  ) {
    this.cards = new Keyed(signal);
  }

  /** `rated` says that the saved model's rating has joined the history. */
  async update(status: Status, rated: boolean): Promise<void> {
    const state = `${status.steps} ${status.phase} ${rated}`;
    if (this.busy || document.hidden || state === this.shown || status.steps === 0) return;
    if (performance.now() < this.next && status.phase === "running") return;
    this.busy = true;
    try {
      const history = await get<History>("history", {}, this.signal);
      this.draw(history, status);
      this.shown = history.complete ? state : "";
      this.next = history.complete ? performance.now() + chartPeriod(status.seconds) : 0;
    } catch (error) {
      if (wasAborted(error)) return;
      this.shown = state;
      if (!this.element.querySelector(".card")) this.element.replaceChildren(empty(`No charts: ${messageOf(error)}`));
    } finally {
      this.busy = false;
    }
  }

  private draw(history: History, status: Status): void {
    const curves = curvesOf(history, true);
    const wanted = [
      { name: ELO, title: "Elo above random play" },
      ...status.metrics,
      { name: "positions a second", title: "Positions a second" },
      ...(status.games > 0 ? [{ name: "games a second", title: "Games a second" }] : []),
    ].filter(({ name }) => curves.has(name) || !isOver(status));
    const cards = this.cards.keep(
      wanted,
      ({ name }) => name,
      ({ name, title }, signal) => {
        const chart = new LineChart(signal);
        return {
          chart,
          element: card(title, chart.element, h("small", {}, meaningOf(name, this.catalog, status.game))),
        };
      },
    );
    setChildren(
      this.element,
      cards.map(({ element }) => element),
    );
    wanted.forEach(({ name }, i) => {
      const curve = curves.get(name);
      cards[i]?.chart.show(curve ? [{ label: name, style: 0, ...curve }] : [], name === ELO ? "seconds" : "step", name);
    });
  }
}

class Boards {
  private readonly title = h("span");
  private readonly board = new Board("The current game");
  private readonly bar = new EvaluationBar();
  private readonly moves = new MoveList();
  private readonly thinking = new Board("The end of the best line");
  private readonly thought = div("thought");
  readonly element = div(
    "pair",
    card(this.title, div("board-row", this.bar.element, this.board.element), this.moves.element),
    card("Thinking: the end of the best line", div("board-row", this.thinking.element), this.thought),
  );

  constructor() {
    this.element.hidden = true;
  }

  show(title: string, position: Position, value: number, thought: Thought | null): void {
    this.element.hidden = false;
    const policy = thought?.figures === "searchPolicy" ? ", with its search's policy" : "";
    setText(this.title, title + (thought?.figures === "policy" ? ", with its policy" : policy));
    this.bar.show(value);
    this.board.show(position);
    this.board.showPolicy(thought);
    this.moves.show(position);
    this.thinking.show(thought?.end ?? position);
    this.thought.replaceChildren(...(thought ? thoughtDetails(thought) : []));
  }
}

/** What a run has come to: its saved model's rating, and what to do next. */
function resultCard(catalog: Catalog, status: Status, signal: AbortSignal, onRated: () => void): HTMLElement {
  const list = h("dl");
  const about = h("small", { role: "status" }, "Rating it…");
  new SavedModel("", signal, ({ summary, rating, complete, problem }) => {
    list.replaceChildren(
      ...figures({
        Parameters: summary !== undefined && count(summary.parameters),
        "Elo above random play": rating !== null && eloText(rating),
      }),
    );
    const rated = `${rating?.games} games. ${meaningOf(ELO, catalog, status.game)}`;
    setText(about, problem ? `It could not be rated: ${problem}` : complete ? rated : "Rating it…");
    if (complete) onRated();
  });
  const next = [link("Play it", "play", { run: status.stored ? status.name : "" })];
  if (status.stored) next.push(link("Compare it", "compare", { run: status.name }));
  if (status.stored && (status.steps > 0 || status.phase === "stopped")) {
    next.push(link("Continue it", "start", { resume: status.name }));
  }
  return card("The saved model", list, about, div("row actions", ...next));
}

class RunView {
  private readonly title = h("span");
  private readonly phase = h("span", { role: "status" });
  private readonly message = h("p");
  private readonly totals = h("dl");
  private readonly pause = button("Pause", () => post("steer", { action: this.pause.textContent?.toLowerCase() }));
  private readonly save = button("Save", () => post("steer", { action: "save" }));
  private readonly stop = button("Stop", () => post("steer", { action: "stop" }));
  private readonly controls = h("fieldset", { className: "row" }, this.pause, this.save, this.stop);
  private readonly head = card(
    div("row", this.title, this.phase),
    this.message,
    div("row spread", this.totals, this.controls),
  );
  private readonly boards = new Boards();
  private readonly charts: Charts;
  private readonly settings = h("fieldset", { className: "fields live" });
  private readonly settingsCard = card("Settings that may change now", this.settings);
  private liveSettings?: LiveSetting[];
  private result?: HTMLElement;
  private rated = false;
  private shown = "";
  private nextDrawing = 0;
  readonly element = div("stack");

  constructor(
    private readonly catalog: Catalog,
    private readonly signal: AbortSignal,
  ) {
    this.charts = new Charts(catalog, signal);
    this.element.append(this.head, this.boards.element, this.charts.element, this.settingsCard);
  }

  show(status: Status, online: boolean): void {
    if (online && status.name) this.charts.update(status, this.rated);
    this.showSettings(status, online);
    if (online && isOver(status) && status.savedStep !== null) this.showResult(status);

    const state = JSON.stringify([status.name, status.phase, status.saving, status.savedStep, status.message, online]);
    if (state === this.shown && (isOver(status) || performance.now() < this.nextDrawing)) return;
    this.shown = state;
    this.nextDrawing = performance.now() + BOARD_PERIOD - 100; // early enough for the event that is due then
    this.showHead(status, online);
    const title = status.ownGame ? "The game it is learning from" : "A slow game by the latest weights";
    if (status.board) this.boards.show(title, status.board, status.value, status.thought);
  }

  private showHead(status: Status, online: boolean): void {
    const phase = online || isOver(status) ? status.phase : "unknown";
    setText(this.title, `${status.name || "A new run"}: ${status.learner}${status.game ? ` on ${status.game}` : ""}`);
    setText(this.phase, phase);
    this.phase.className = `phase ${phase}`;
    const note = phase === "unknown" ? "This is the last that was heard of it." : PHASE_NOTES[phase];
    setText(this.message, [note, inPageWords(status.message)].filter(Boolean).join(" "));
    this.message.className = phase === "failed" ? "message failure" : "message";
    this.totals.replaceChildren(...totalsOf(status));
    setText(this.pause, phase === "pausing" || phase === "paused" ? "Resume" : "Pause");
    this.controls.hidden = isOver(status);
    this.controls.disabled = phase === "unknown" || phase === "stopping";
    this.pause.disabled = this.save.disabled = phase === "starting";
  }

  private showSettings(status: Status, online: boolean): void {
    if (!this.liveSettings && status.name) {
      const all = this.catalog.learners.find(({ name }) => name === status.learner)?.settings ?? [];
      // The config leaves out a setting that is newer than the run, or that has the value of such runs.
      this.liveSettings = all
        .filter(({ live }) => live)
        .map((one) => new LiveSetting(one, status.settings[one.name] ?? ""));
      this.settings.append(...this.liveSettings.map(({ element }) => element));
    }
    for (const live of this.liveSettings ?? []) {
      const { name } = live.setting;
      live.follow(status.settings[name], status.metrics.find((metric) => metric.name === name)?.last);
    }
    this.settings.toggleAttribute("disabled", !online);
    this.settingsCard.toggleAttribute("hidden", isOver(status) || !this.liveSettings?.length);
  }

  private showResult(status: Status): void {
    if (this.result) return;
    this.result = resultCard(this.catalog, status, this.signal, () => {
      this.rated = true;
    });
    this.head.after(this.result);
    if (status.board) return;
    // The run was too short for a game.
    reporting(async () => {
      const start = { game: status.game };
      const position = await post<Position>("position", start, this.signal);
      const thought = await post<Thought>("analyse", { ...start, run: "", candidates: "5" }, this.signal);
      this.boards.show("The saved model's view of the start", position, thought.value, thought);
    });
  }
}

export function watchPage({ catalog, feed, signal }: Visit): HTMLElement {
  const element = h("div");
  const nothing = empty("No run is under way. ", link("Start one, or continue a stored one", "start"), ".");
  const views = new Keyed<RunView>(signal);
  feed.listen(() => {
    const { status, online } = feed;
    const [view] = views.keep(
      status ? [status] : [],
      ({ id }) => id,
      (_, life) => new RunView(catalog, life),
    );
    setChildren(element, [view?.element ?? nothing]);
    if (status) view?.show(status, online);
  }, signal);
  return element;
}
