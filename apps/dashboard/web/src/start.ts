// The form that starts a run, or continues a stored one.

import {
  type Folders,
  get,
  inPageWords,
  isOver,
  type Learner,
  post,
  type Resolved,
  type Run,
  type Setting,
  type Status,
} from "./api";
import { card, div, empty, field, form, h, link, offer, reporting, setChildren } from "./dom";
import { generateCard } from "./generate";
import { numberInput, settingField, settingInput } from "./settings";
import { follow, Keyed, Memory, type Visit } from "./state";

/** The value of the "Start from" option for the bundled model. That of a run's model is a slash and its name. */
const BUNDLED = "builtin:default";

function shellWord(word: string): string {
  return /^[\w./,+=:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** Offers the files of the data folder that a learner can read. */
class DataField {
  private readonly select = h("select", { multiple: true, required: true });
  private readonly help = h("span");
  readonly element = field("Files to learn from", this.select, this.help);
  /** Why the run cannot start, if the folder has no such file. */
  lack = "";
  private resumed?: string;

  /** `resumed` is the run that is to go on, which needs the files that it had. */
  show(kind: Learner["data"], folders: Folders, resumed?: Run): void {
    const files = kind ? folders[kind] : [];
    const what = kind === "games" ? "games (PGN or PDN)" : "scored positions (.txt, .bf, .vf, .binpack or .pgn)";
    const source = kind === "games" ? "" : " “Generate scored positions”, below, writes such a file.";
    offer(this.select, files, files.length === 1 ? files[0] : undefined);
    this.element.hidden = this.select.disabled = files.length === 0;
    this.help.textContent = `The ${what} in ${folders.dataInFull}`;
    const advice = `The folder ${folders.dataInFull} holds no ${what}. Put some there, and they appear here.${source}`;
    this.lack = kind && files.length === 0 ? advice : "";
    const own = resumed?.data ?? [];
    const isNewChoice = resumed?.name !== this.resumed;
    this.resumed = resumed?.name;
    if (!resumed) return;
    // Another run may have taken the folder since, so the user has the last word.
    if (isNewChoice)
      for (const option of this.select.options) option.selected = own.includes(option.value) || files.length === 1;
    const missing = own.filter((file) => !files.includes(file));
    const gone = missing.length > 0 ? ` The folder no longer holds ${missing.join(", ")}.` : "";
    this.help.textContent =
      own.length > 0 ? `It learned from ${own.join(", ")}.${gone}` : "Pick those that the run was started with.";
  }

  get chosen(): string[] {
    return [...this.select.selectedOptions].map(({ value }) => value);
  }
}

/** Keeps a choice that is no longer among the options, so that nothing else takes its place unseen. Says if it did. */
function offerWithChoice(select: HTMLSelectElement, options: string[][], wanted: string, label: string): boolean {
  const isLost = !options.some(([value]) => value === wanted);
  offer(select, isLost ? [...options, [wanted, `${label} (not possible)`]] : options, wanted);
  return isLost;
}

export function startPage({ catalog, feed, query, signal }: Visit): HTMLElement {
  const draft = new Memory("start", {
    game: "",
    learner: "",
    preset: "",
    resume: "",
    init: "",
    name: "",
    minutes: "2",
    threads: "",
    /** What the user has typed, by learner and setting. The other settings follow the preset. */
    typed: {} as Record<string, Record<string, string>>,
  });
  const [resume, game, learner, preset, init] = [h("select"), h("select"), h("select"), h("select"), h("select")];
  const name = h("input", {
    value: draft.value.name,
    maxLength: 200,
    pattern: "[^.\\/\\s]([^\\/]*[^\\/\\s])?",
    title: "No slash, no dot at the start, and no space at either end",
  });
  const minutes = numberInput(
    { kind: "real", low: 1e-6, high: 1e7, range: "a number above 0" },
    { value: draft.value.minutes, required: true },
  );
  const threads = numberInput(
    { kind: "integer", low: 1, high: 1024, range: "a whole number from 1 to 1024" },
    { value: draft.value.threads, placeholder: "all cores" },
  );
  const data = new DataField();
  const summary = h("span");
  const lack = h("p", { className: "notice", role: "status" });
  const command = h("code", { className: "command" });
  const submit = h("button", { className: "primary" });
  const busy = h("span", {}, "A run is under way. ", link("Watch it", "watch"));
  const settings = h("fieldset", { className: "fields" });
  const settingFields = new Keyed<HTMLElement>(signal);
  /** The server's answers, by their requests. One is missing while it is awaited. */
  const resolutions = new Map<string, Resolved | undefined>();
  let resets = 0;
  let folders: Folders | undefined;
  let runs: Run[] | undefined;

  const resumed = () => runs?.find((run) => run.name === resume.value);
  const chosen = () => catalog.learners.find((one) => one.name === (resumed()?.learner ?? learner.value));
  const typed = () => draft.value.typed[learner.value] ?? {};
  const remember = (values: Record<string, string>) => draft.set({ typed: { [learner.value]: values } });
  const initOf = (value: string) => (value ? { run: value === BUNDLED ? undefined : value.slice(1) } : undefined);
  const settingsOfGame = () => {
    const hasShuffledStarts = catalog.games.find(({ name }) => name === game.value)?.shuffledStarts;
    return (chosen()?.settings ?? []).filter(({ name }) => name !== "chess960" || hasShuffledStarts);
  };

  function question(model: string, given: [string, string][] = []) {
    const choices = { learner: learner.value, game: game.value, preset: preset.value };
    return { ...choices, init: initOf(model), settings: Object.fromEntries(given) };
  }

  /** What the library makes of this model to start from, and these settings. The form is shown again with its answer. */
  function resolved(model: string, given: [string, string][] = []): Resolved | undefined {
    if ((!model && given.length === 0) || resumed()) return { values: {}, refusal: "" };
    const request = question(model, given);
    const key = JSON.stringify([request, runs?.find(({ name }) => `/${name}` === model)?.modelStamp]);
    if (!resolutions.has(key)) {
      resolutions.set(key, undefined);
      reporting(async () => {
        const answer = await post<Resolved>("resolve", request, signal).finally(() => resolutions.delete(key));
        resolutions.set(key, answer);
        show();
      });
    }
    return resolutions.get(key);
  }

  /** The settings that differ from the preset's. With a model to start from, that model's may differ from both. */
  function changes(): [string, string][] {
    return settingsOfGame().flatMap(({ name, presetValues }): [string, string][] => {
      const value = typed()[name];
      return value === undefined || (value === presetValues[preset.selectedIndex] && !init.value)
        ? []
        : [[name, value]];
    });
  }

  /** As on the command line, a setting may bring another preset than the first with it. */
  async function takeUsualPreset(): Promise<void> {
    if (preset.selectedIndex > 0) return;
    const request = question("", changes());
    const { usualPreset } = await post<Resolved>("resolve", request, signal);
    if (usualPreset && request.learner === learner.value && request.preset === preset.value) preset.value = usualPreset;
    show();
  }

  function commandLine({ runs, data: dataFolder }: Folders): string {
    const words = ["./run", "train", ...(resumed() ? ["--resume"] : [learner.value, "--game", game.value])];
    if (!resumed()) {
      const usual = resolved("", changes())?.usualPreset ?? chosen()?.presets[0];
      if (preset.selectedIndex > 0 || usual !== preset.value) words.push("--preset", preset.value);
      if (init.value) words.push("--init", init.value === BUNDLED ? BUNDLED : runs + init.value);
      for (const [name, value] of changes()) words.push(`--${name.replaceAll("_", "-")}=${value}`);
    }
    words.push("--minutes", minutes.value.trim());
    if (threads.value) words.push("--threads", threads.value.trim());
    words.push("--out", `${runs}/${resume.value || name.value || name.placeholder}`);
    if (chosen()?.data) words.push("--data", ...data.chosen.map((file) => `${dataFolder}/${file}`));
    return words.map(shellWord).join(" ");
  }

  function showSettings(): void {
    const usual = ({ name, presetValues }: Setting) =>
      resolved(init.value)?.values[name] ?? presetValues[preset.selectedIndex] ?? "";
    const fields = settingFields.keep(
      settingsOfGame(),
      (setting) => [learner.value, preset.value, resets, setting.name, usual(setting)],
      (setting) => {
        const input = settingInput(setting, typed()[setting.name] ?? usual(setting));
        input.oninput = () => remember({ ...typed(), [setting.name]: input.value.trim() });
        input.onchange = () => reporting(takeUsualPreset);
        return Object.assign(settingField(setting, input), { title: setting.name });
      },
    );
    for (const one of fields) one.classList.toggle("changed", one.title in typed());
    setChildren(settings, fields);
  }

  /** Brings the whole form into line with the choices in it, and with the server's folders. */
  function show(): void {
    if (!folders || !runs) return;
    const first = game.options.length === 0 ? draft.value : undefined;
    const wantedRun = query.get("resume") ?? first?.resume ?? resume.value;
    const stopped = runs.filter((run) => run.resumable && !run.problem && !run.training);
    const continuations = stopped.map((run) => [run.name, `Continue ${run.name} (${run.learner} on ${run.game})`]);
    const lostRun = offerWithChoice(resume, [["", "A new run"], ...continuations], wantedRun, wantedRun);
    offer(
      game,
      catalog.games.map(({ name }) => name),
      first?.game,
    );
    const learners = catalog.learners.filter(({ games }) => games.includes(game.value));
    offer(
      learner,
      learners.map(({ name }) => name),
      first?.learner,
    );
    offer(preset, chosen()?.presets ?? [], first?.preset);
    const models = runs
      .filter((run) => run.modelStamp && run.game === game.value)
      .map(({ name }) => [`/${name}`, name]);
    const hasBundled = catalog.games.find(({ name }) => name === game.value)?.bundledElo && !resolved(BUNDLED)?.refusal;
    const bundled = hasBundled ? [[BUNDLED, "The bundled model"]] : [];
    const wantedModel = first?.init ?? init.value;
    const modelName = wantedModel === BUNDLED ? "The bundled model" : wantedModel.slice(1);
    const lostModel = offerWithChoice(init, [["", "New weights"], ...bundled, ...models], wantedModel, modelName);
    query.delete("resume");
    const choices = { game, learner, preset, resume, init, name, minutes, threads };
    draft.set(Object.fromEntries(Object.entries(choices).map(([key, { value }]) => [key, value])));

    for (const part of [design, settings]) part.disabled = resumed() !== undefined;
    design.hidden = settingsCard.hidden = design.disabled;
    if (!resumed()) showSettings();
    summary.textContent = chosen()?.summary ?? "";
    name.placeholder = folders.freeNames[learner.value] ?? "";
    data.show(chosen()?.data ?? null, folders, resumed());
    const refusal = inPageWords(resolved(init.value)?.refusal ?? "");
    lack.textContent =
      (lostRun && `${wantedRun} cannot be continued now: it is training, or is gone. Pick again under “Run”.`) ||
      (!resumed() &&
        (refusal || lostModel) &&
        `It cannot start from ${modelName}: ${refusal || "that is not a model of this game, or is gone"}.`) ||
      data.lack;
    command.textContent = commandLine(folders);
    submit.textContent = resumed() ? "Continue training" : "Start training";
    setChildren(element, folders.canStart ? [wholeForm, generator.element] : [terminalOnly]);
    generator.show(runs);
    showReadiness();
  }

  function showReadiness(): void {
    busy.hidden = feed.status === null || isOver(feed.status);
    submit.disabled = !busy.hidden || lack.textContent !== "";
  }

  async function start(): Promise<void> {
    const newRun = {
      settings: { ...Object.fromEntries(changes()), learner: learner.value, game: game.value, preset: preset.value },
      name: name.value,
      init: initOf(init.value),
    };
    const budget = { minutes: minutes.value.trim(), threads: threads.value.trim() || undefined };
    await post("start", { ...(resumed() ? { resume: resume.value } : newRun), ...budget, data: data.chosen });
    // The name is taken now, and the run is under way.
    [name.value, resume.value] = ["", ""];
    draft.set({ name: "", resume: "" });
    feed.status = await get<Status | null>("status"); // Watch must not open on the run before
    location.hash = "#watch";
  }

  const design = h(
    "fieldset",
    { className: "fields" },
    field("Game", game),
    field("Learner", learner, summary),
    field("Preset", preset),
    field("Start from", init, "A model brings its network's shape with it"),
    field("Name", name),
  );
  const reset = h("button", { type: "button" }, "Reset to the preset");
  reset.onclick = () => {
    remember({});
    ++resets;
    show();
  };
  const settingsCard = card(
    "Settings",
    settings,
    div("row", reset, h("small", {}, "A dot marks what you have typed.")),
  );
  const budget = div(
    "fields",
    field("Run", resume),
    field("Minutes", minutes),
    field("Threads", threads),
    data.element,
  );
  const wholeForm = form(start, card("Train", budget, design, lack, command, div("row", submit, busy)), settingsCard);
  wholeForm.className = "stack";
  wholeForm.oninput = show;
  const terminalOnly = empty("This page shows a run from a terminal. To start runs here, use ./run dashboard.");
  const generator = generateCard(catalog, signal);
  const element = div("stack");

  feed.listen(showReadiness, signal);
  follow<Folders>("folders", signal, (latest) => {
    folders = latest;
    show();
  });
  follow<Run[]>("runs", signal, (latest) => {
    runs = latest;
    show();
  });
  return element;
}
