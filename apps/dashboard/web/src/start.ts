import { type Catalog, get, isOver, post } from "./api";
import { card, div, empty, field, form, h, offer, type Page } from "./dom";
import { type Input, settingField, settingInput } from "./settings";

function shellWord(word: string): string {
  return /^[\w./,+=:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function startPage(catalog: Catalog): Page {
  if (!catalog.canStart) {
    return { element: empty("This page shows a run from a terminal. To start runs here, use ./run dashboard.") };
  }
  const game = offer(h("select"), catalog.games);
  const learner = offer(
    h("select"),
    catalog.learners.map(({ name }) => name),
  );
  const preset = h("select");
  const name = h("input", { placeholder: "the next free one", maxLength: 200, pattern: "[^.\\/][^\\/]*" });
  const minutes = h("input", { type: "number", value: "2", min: "0.001", step: "any", required: true });
  const threads = h("input", { type: "number", placeholder: "all cores", min: "1", max: "1024" });
  const data = offer(h("select", { multiple: true, required: true }), catalog.data);
  const summary = h("span");
  const dataField = field("Games to learn from", data, `PGN or PDN files in the folder ${catalog.dataFolder}`);
  const settings = div("fields");
  const command = h("code", { className: "command" });
  const submit = h("button", { className: "primary" }, "Start training");
  const busy = h("span", { hidden: true }, "A run is under way. ", h("a", { href: "#watch" }, "Watch it"));
  let inputs: { name: string; input: Input; usual: string }[] = [];

  const chosen = () => catalog.learners[learner.selectedIndex];
  const chosenData = () => (data.disabled ? [] : [...data.selectedOptions].map(({ value }) => value));
  const changed = () => inputs.filter(({ input, usual }) => input.value !== usual);

  function showCommand(): void {
    const words = ["./run", "train", learner.value, "--game", game.value];
    if (preset.selectedIndex > 0) words.push("--preset", preset.value);
    for (const { name, input } of changed()) words.push(`--${name.replaceAll("_", "-")}=${input.value}`);
    words.push("--minutes", minutes.value);
    if (threads.value) words.push("--threads", threads.value);
    if (name.value) words.push("--out", `${catalog.runsFolder}/${name.value}`);
    if (!data.disabled) words.push("--data", ...chosenData().map((file) => `${catalog.dataFolder}/${file}`));
    command.textContent = words.map(shellWord).join(" ");
  }

  function showPreset(): void {
    inputs = [];
    const fields = (chosen()?.settings ?? []).map((setting) => {
      const usual = setting.presetValues[preset.selectedIndex] ?? "";
      const input = settingInput(setting, usual);
      inputs.push({ name: setting.name, input, usual });
      return settingField(setting, input);
    });
    settings.replaceChildren(...fields);
    showCommand();
  }

  function showLearner(): void {
    preset.replaceChildren();
    offer(preset, chosen()?.presets ?? []);
    summary.textContent = chosen()?.summary ?? "";
    dataField.hidden = data.disabled = !chosen()?.needsData;
    showPreset();
  }

  async function start(): Promise<void> {
    const values = Object.fromEntries(changed().map(({ name, input }) => [name, input.value]));
    await post("start", {
      settings: { ...values, learner: learner.value, game: game.value, preset: preset.value },
      name: name.value,
      minutes: minutes.value,
      threads: threads.value || undefined,
      data: chosenData(),
    });
    location.hash = "#watch";
  }

  const basics = [field("Game", game), field("Learner", learner, summary), field("Preset", preset)];
  const budget = [field("Name", name), field("Minutes", minutes), field("Threads", threads), dataField];
  const element = form(
    start,
    card("A new run", div("fields", ...basics, ...budget), command, div("row", submit, busy)),
    card("Settings", settings),
  );
  learner.onchange = showLearner;
  preset.onchange = showPreset;
  element.oninput = showCommand;
  showLearner();
  return {
    element,
    async open() {
      const files = (await get<Catalog>("catalog")).data;
      if (files.join("\n") !== [...data.options].map(({ value }) => value).join("\n")) offer(data, files);
    },
    update(status) {
      submit.disabled = status !== null && !isOver(status);
      busy.hidden = !submit.disabled;
    },
  };
}
