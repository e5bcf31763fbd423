import { type Catalog, get, type History, isOver, post, type Status } from "./api";
import { Board } from "./board";
import { LineChart, seriesOf } from "./chart";
import { button, card, div, empty, form, h, type Page, showProblem } from "./dom";
import { EvaluationBar, MoveList, thoughtDetails } from "./panels";
import { settingField, settingInput } from "./settings";

// Drawing takes processor time from the run, so a page that only watches draws seldom.

/** Milliseconds between redraws of the boards and the totals. */
const BOARD_PERIOD = 1000;
/** Milliseconds until the charts are redrawn: when the run is a quarter longer, within bounds. */
function chartPeriod(seconds: number): number {
  return Math.min(20000, 1000 + 250 * seconds);
}

function clock(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function figures(status: Status): HTMLElement[] {
  const count = (n: number) => n.toLocaleString("en");
  return Object.entries({
    Steps: count(status.steps),
    Games: count(status.games),
    Positions: count(status.positions),
    Time: clock(status.seconds),
    Left: clock(status.secondsLeft),
    ...(status.savedStep === null ? {} : { Saved: `step ${count(status.savedStep)}` }),
  }).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value)));
}

function liveSettings(catalog: Catalog, status: Status): HTMLElement[] {
  const settings = catalog.learners.find(({ name }) => name === status.learner)?.settings ?? [];
  return settings
    .filter(({ live }) => live)
    .map((setting) => {
      const input = settingInput(setting, status.settings[setting.name] ?? "");
      const apply = h("button", { ariaLabel: `Apply ${setting.name}` }, "Apply");
      input.oninput = () => apply.replaceChildren("Apply");
      const change = async () => {
        await post("steer", { action: "change", name: setting.name, value: input.value });
        apply.replaceChildren("Applied");
      };
      return form(change, settingField(setting, input), apply);
    });
}

class Charts {
  readonly element = div("charts");
  private readonly charts = new Map<string, LineChart>();
  private busy = false;
  private next = 0;
  private shown = "";

  constructor(private readonly catalog: Catalog) {}

  clear(): void {
    for (const chart of this.charts.values()) chart.destroy();
    this.charts.clear();
    this.element.replaceChildren();
    this.shown = "";
    this.next = 0;
  }

  async update(status: Status): Promise<void> {
    const state = `${status.steps} ${status.phase}`;
    if (this.busy || document.hidden || state === this.shown) return;
    if (performance.now() < this.next && status.phase === "running") return;
    this.busy = true;
    try {
      const history = await get<History>("history");
      this.draw(history, status);
      this.shown = history.complete ? state : "";
      this.next = history.complete ? performance.now() + chartPeriod(status.seconds) : 0;
    } catch (error) {
      this.shown = state;
      if (!isOver(status)) showProblem(`The charts could not be loaded: ${error}`);
    } finally {
      this.busy = false;
    }
  }

  private draw(history: History, status: Status): void {
    const opponent = this.catalog.learners.find(({ name }) => name === status.learner)?.opponent;
    const titles = new Map([["Elo", `Elo over ${opponent}, 95% interval`]]);
    for (const { name, title } of status.metrics) titles.set(name, title);
    titles.set("positions a second", "Positions a second").set("games a second", "Games a second");
    const series = seriesOf(history);
    for (const [name, title] of titles) {
      const chart = this.charts.get(name) ?? new LineChart();
      if (!this.charts.has(name)) this.element.append(card(title, chart.element));
      this.charts.set(name, chart);
      chart.show([{ label: name, points: [], ...series.get(name) }], "step", name);
    }
  }
}

export function watchPage(catalog: Catalog): Page {
  const nothing = empty("No run has been started. ", h("a", { href: "#start" }, "Start one"), ".");
  const title = h("span");
  const phase = h("span", { role: "status" });
  const message = h("p", { className: "failure" });
  const totals = h("dl");
  const steer = (label: string) => button(label, () => post("steer", { action: label.toLowerCase() }));
  const [pause, resume, save, stop] = [steer("Pause"), steer("Resume"), steer("Save"), steer("Stop")];
  const settings = h("fieldset", { className: "fields live" });
  const settingsCard = card("Settings that may change now", settings);

  const gameTitle = h("span");
  const [board, bar, moves] = [new Board("The current game"), new EvaluationBar(), new MoveList()];
  const thinking = new Board("The end of the best line");
  const thought = div("thought");
  const charts = new Charts(catalog);
  const boards = div(
    "pair",
    card(gameTitle, div("board-row", bar.element, board.element), moves.element),
    card("Thinking: the end of the best line", div("board-row", thinking.element), thought),
  );
  const head = card(
    div("row", title, phase),
    message,
    div("row spread", totals, div("row", pause, resume, save, stop)),
  );
  const run = h("div", { className: "stack", hidden: true }, head, boards, charts.element, settingsCard);
  let shownRun: string | undefined;
  let shownStatus = "";
  let shownState = "";
  let nextDrawing = 0;

  function update(status: Status | null): void {
    nothing.toggleAttribute("hidden", status !== null);
    run.toggleAttribute("hidden", status === null);
    if (!status) return;
    if (shownRun !== status.name) {
      shownRun = status.name;
      charts.clear();
      settings.replaceChildren(...(status.name ? liveSettings(catalog, status) : []));
    }
    if (status.name) charts.update(status);
    const text = JSON.stringify(status);
    const state = JSON.stringify([status.name, status.phase, status.savedStep, status.message]);
    if (text === shownStatus || (state === shownState && performance.now() < nextDrawing)) return;
    [shownStatus, shownState] = [text, state];
    nextDrawing = performance.now() + BOARD_PERIOD - 100; // early enough for the event that is due then

    title.textContent = status.name ? `${status.name}: ${status.learner} on ${status.game}` : "A new run";
    if (phase.textContent !== status.phase) phase.textContent = status.phase;
    phase.className = `phase ${status.phase}`;
    message.textContent = status.message;
    totals.replaceChildren(...figures(status));
    pause.hidden = status.phase === "paused";
    resume.hidden = !pause.hidden;
    for (const control of [pause, save, stop, settings]) control.disabled = isOver(status);
    settingsCard.hidden = settings.childElementCount === 0;

    boards.hidden = !status.board && isOver(status);
    gameTitle.textContent = status.ownGame ? "The game it is learning from" : "A slow game by the latest weights";
    bar.show(status.value);
    if (status.board) {
      board.show(status.board);
      moves.show(status.board);
    }
    if (status.thought) thinking.show(status.thought.board);
    thought.replaceChildren(...(status.thought ? thoughtDetails(status.thought) : ["Waiting for the first move…"]));
  }

  return { element: h("div", {}, nothing, run), update };
}
