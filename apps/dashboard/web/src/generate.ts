// The form that writes a file of scored positions into the data folder.

import { type Catalog, type Generated, inPageWords, post, type Run } from "./api";
import { button, card, div, field, form, h, offer, setText } from "./dom";
import { count } from "./panels";
import { numberInput } from "./settings";
import { follow } from "./state";

function progressText({ file, positions, wanted, busy, problem }: Generated): string {
  if (problem) return `${file} could not be written: ${inPageWords(problem)}`;
  return busy
    ? `${file}: ${count(positions)} of ${count(wanted)} positions…`
    : `${file} has ${count(positions)} positions.`;
}

export function generateCard(catalog: Catalog, signal: AbortSignal) {
  const whole = { kind: "integer", low: 1, high: 1e9, range: "a whole number from 1 to 1000000000" } as const;
  const player = h("select");
  const file = h("input", { value: "positions.txt", required: true, maxLength: 200 });
  const positions = numberInput(whole, { value: "100000", required: true });
  const nodes = numberInput(whole, { value: "1000", required: true });
  const state = h("span", { role: "status" });
  const submit = h("button", {}, "Generate");
  const stop = button("Stop generating", () => post("generate", { action: "stop" }).then(refresh));
  stop.hidden = true;

  const refresh = follow<Generated | null>("generated", signal, (latest) => {
    setText(state, latest ? progressText(latest) : "");
    submit.disabled = latest?.busy ?? false;
    stop.hidden = !submit.disabled;
  });
  const start = async () => {
    const amounts = { positions: positions.value.trim(), nodes: nodes.value.trim() };
    await post("generate", { ...JSON.parse(player.value), file: file.value.trim(), ...amounts });
    refresh();
  };
  const fields = div(
    "fields",
    field("Player", player, "It plays itself, and scores each position"),
    field("File", file, "Its ending picks the format: .txt, or for chess also .bf, .vf or .binpack"),
    field("Positions", positions),
    field("Nodes a move", nodes),
  );
  return {
    element: form(start, card("Generate scored positions", fields, div("row", submit, stop, state))),
    show(runs: Run[]): void {
      const bundled = catalog.games
        .filter(({ bundledElo }) => bundledElo)
        .map(({ name }) => [JSON.stringify({ game: name }), `The bundled model (${name})`]);
      const stored = runs
        .filter(({ modelStamp }) => modelStamp)
        .map(({ name, game }) => [JSON.stringify({ run: name }), `${name} (${game})`]);
      offer(player, [...bundled, ...stored]);
    },
  };
}
