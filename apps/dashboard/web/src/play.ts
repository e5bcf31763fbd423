import { get, type Line, type Position, post, type Run, type Status, type Thought } from "./api";
import { Board } from "./board";
import { attempt, button, card, div, field, form, h, offer, type Page } from "./dom";
import { EvaluationBar, MoveList, thoughtDetails } from "./panels";

interface Opponent {
  label: string;
  game: string;
  /** Empty for the current run, and missing for the bundled model. */
  run?: string;
}

export function playPage(): Page {
  const model = h("select", { onchange: () => attempt(changeModel) });
  const side = offer(h("select", { onchange: () => attempt(changeSide) }), ["White", "Black", "Both sides"]);
  const time = offer(h("select"), [
    ["100", "0.1 s"],
    ["500", "0.5 s"],
    ["2000", "2 s"],
  ]);
  const fen = h("input", { required: true, spellcheck: false, placeholder: "Paste a position" });
  const state = h("span", { role: "status" });
  const thought = div("thought");
  const [bar, moves] = [new EvaluationBar(), new MoveList()];
  const board = new Board("Your game", (move) => attempt(() => go({ ...line, moves: [...line.moves, move] })));

  let opponents = new Map<string, Opponent>();
  let line: Line = { game: "", start: "", moves: [] };
  let position: Position | undefined;
  /** Counts the changes of position, so that an answer about an earlier one is dropped. */
  let turn = 0;

  const isMine = (whiteMoves: boolean) => side.value !== (whiteMoves ? "Black" : "White");
  const gameOfModel = () => opponents.get(model.value)?.game ?? "chess";

  /** Shows a position with the model's opinion, and lets the model move if it is its turn. */
  async function go(next: Line): Promise<void> {
    const mine = ++turn;
    const shown = await post<Position>("position", next);
    if (mine !== turn) return;
    [line, position] = [next, shown];
    const replies = shown.result === "*" && !isMine(shown.whiteMoves);
    board.show(shown, !replies);
    moves.show(shown);
    const toMove = replies ? "The model is thinking…" : `${shown.whiteMoves ? "White" : "Black"} to move`;
    state.textContent = shown.result === "*" ? toMove : `${shown.result}: ${shown.reason.replaceAll("_", " ")}`;

    const run = opponents.get(model.value)?.run;
    const request = { ...next, run, movetime: time.value, candidates: replies ? "1" : "5" };
    const answer = await post<Thought>("analyse", request);
    if (mine !== turn) return;
    bar.show(answer.value);
    thought.replaceChildren(...thoughtDetails(answer));
    if (replies) await go({ ...next, moves: [...next.moves, ...answer.board.moves.slice(0, 1)] });
  }

  const newGame = () => go({ game: gameOfModel(), start: "", moves: [] });
  const changeModel = () => (gameOfModel() === line.game ? go(line) : newGame());

  function changeSide(): Promise<void> {
    board.flip(side.value === "Black");
    return go(line);
  }

  function takeBack(): Promise<void> {
    const plies = isMine(!position?.whiteMoves) ? 1 : 2;
    return go({ ...line, moves: line.moves.length >= plies ? line.moves.slice(0, -plies) : line.moves });
  }

  /** The side to move in a pasted position becomes the user's, so that the position stays on the board. */
  async function setUp(): Promise<void> {
    const pasted = { game: gameOfModel(), start: fen.value.trim(), moves: [] };
    const { whiteMoves } = await post<Position>("position", pasted);
    if (!isMine(whiteMoves)) side.value = whiteMoves ? "White" : "Black";
    await go(pasted);
  }

  async function open(): Promise<void> {
    const [runs, status] = await Promise.all([get<Run[]>("runs"), get<Status | null>("status")]);
    opponents = new Map();
    if (status?.name) opponents.set("current", { label: `Current run: ${status.name}`, game: status.game, run: "" });
    opponents.set("default", { label: "The bundled model", game: "chess" });
    for (const { name, game, files } of runs) {
      if (files.includes("model.safetensors")) opponents.set(`/${name}`, { label: name, game, run: name });
    }
    offer(
      model,
      [...opponents].map(([key, { label }]) => [key, label]),
    );
    await changeModel();
  }

  const actions = div(
    "row",
    button("New game", newGame),
    button("Take back", takeBack),
    button("Flip", () => board.flip()),
  );
  const options = div("fields", field("Model", model), field("You play", side), field("Time a move", time));
  const paste = form(setUp, field("FEN", fen), h("button", {}, "Set up"));
  paste.className = "paste";
  const element = div(
    "pair",
    card(state, div("board-row", bar.element, board.element), actions),
    div("stack", card("Opponent", options, paste), card("The model's view", thought), card("Moves", moves.element)),
  );
  return { element, open };
}
