// A game against a model. The user has one game going for each kind of game, which outlasts a reload.

import { isOver, type Position, post, type Run, type Status, type Thought, trainingRun } from "./api";
import { Board } from "./board";
import { button, card, div, field, form, h, messageOf, offer, setText, showProblem, wasAborted } from "./dom";
import { EvaluationBar, MoveList, thoughtDetails } from "./panels";
import { openReview } from "./review";
import { follow, Latest, Memory, type Visit } from "./state";

interface Opponent {
  key: string;
  name: string;
  game: string;
  training?: boolean;
  /** Missing for the bundled model, and empty for a current run that lies outside the runs folder. */
  run?: string;
}

interface OwnGame {
  start: string;
  moves: string[];
  side: string;
  /** Makes the model's choices differ from game to game. */
  seed: string;
}

const BUNDLED: Opponent = { key: "default", name: "The bundled model", game: "chess" };
const ALL_BUNDLED = [
  BUNDLED,
  ...["draughts", "international"].map((game) => ({ ...BUNDLED, key: `default-${game}`, game })),
];
const SIDES = ["White", "Black", "Both sides"];
const TIMES = [
  ["100", "0.1 s"],
  ["500", "0.5 s"],
  ["2000", "2 s"],
];

function opponentsOf(runs: Run[], status: Status | null): Opponent[] {
  const training = trainingRun(status);
  const stored = runs
    .filter(({ name, modelStamp }) => modelStamp || name === training)
    .map(({ name, game, training: isInUse }) => ({
      key: `/${name}`,
      name,
      game,
      run: name,
      training: isInUse || name === training,
    }));
  if (!status?.name || status.stored) return [...ALL_BUNDLED, ...stored];
  const live = { key: "/", name: status.name, game: status.game, run: "", training: !isOver(status) };
  return [...ALL_BUNDLED, live, ...stored];
}

function freshGame(side: string, start = ""): OwnGame {
  return { start, moves: [], side, seed: String(Math.floor(Math.random() * 2 ** 31)) };
}

function turnText({ game, sides, whiteMoves, mustRespond, result, reason }: Position): string {
  if (result !== "*") return `${result}: ${reason.replaceAll("_", " ")}`;
  const duty =
    mustRespond && { chess: ", in check", draughts: ", and must capture", international: ", and must capture" }[game];
  return `${sides[whiteMoves ? 0 : 1]} to move${duty || ""}`;
}

function download(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function playPage({ catalog, feed, query, signal }: Visit): HTMLElement {
  const memory = new Memory("play", {
    opponent: "",
    time: "100",
    level: "",
    games: {} as Record<string, OwnGame>,
    /** For each kind of game, the one that a new game or a pasted position took the place of. */
    earlier: {} as Record<string, OwnGame>,
  });
  if (query.has("run")) memory.set({ opponent: `/${query.get("run")}` });

  const model = h("select");
  const side = offer(h("select"), SIDES);
  const time = offer(h("select"), TIMES, memory.value.time);
  const levels = catalog.levels.map((elo) => [String(elo), `Level ${elo}`]);
  const level = offer(h("select"), [["", "Full strength"], ...levels], memory.value.level);
  const pasted = h("input", { required: true, pattern: ".*\\S.*", spellcheck: false, placeholder: "Paste a position" });
  const record = h("textarea", { required: true, rows: 3, spellcheck: false, placeholder: "Paste a game" });
  const fen = h("input", { readOnly: true });
  const state = h("span", { role: "status" });
  const thought = div("thought");
  const [bar, moves] = [new EvaluationBar(), new MoveList()];
  const board = new Board("Your game", (move) => go({ moves: [...(position?.moves ?? []), move] }));
  const retry = button("Try again", () => go());
  const save = button("Save PGN", saveGame);
  const back = button("Back to the last game", () => replaceGame(earlier() ?? own()));
  const analyse = button("Analyse", () => review(analyse, line()));
  const analysePasted = h("button", {}, "Analyse it");
  const turns = new Latest(signal);
  let runs: Run[] | undefined;
  let opponent: Opponent | undefined;
  let position: Position | undefined;

  const gameName = () => opponent?.game ?? "";
  const own = () => memory.value.games[gameName()] ?? freshGame("White");
  const earlier = () => memory.value.earlier[gameName()];
  const isMine = (whiteMoves: boolean) => own().side !== (whiteMoves ? "Black" : "White");
  const line = () => ({ game: gameName(), start: own().start, moves: own().moves });

  /** Shows the game, and lets the model move until it is the user's turn, when it gives its opinion. */
  async function playOn(turn: AbortSignal): Promise<void> {
    position = await post<Position>("position", line(), turn);
    const replies = position.result === "*" && !isMine(position.whiteMoves);
    board.show(position, !replies);
    board.showPolicy(null);
    moves.show(position);
    fen.value = position.fen;
    for (const [index, name] of position.sides.entries()) side.options[index]?.replaceChildren(name);
    setText(state, replies ? "The model is thinking…" : turnText(position));
    thought.replaceChildren();

    const request = { ...line(), run: opponent?.run, movetime: time.value };
    if (replies) {
      const terms = { level: level.value || undefined, seed: own().seed };
      const { move } = await post<{ move: string }>("move", { ...request, ...terms }, turn);
      return go({ moves: [...own().moves, move] });
    }
    const view = await post<Thought>("analyse", { ...request, candidates: "5" }, turn);
    bar.show(view.value);
    thought.replaceChildren(...thoughtDetails(view));
    if (own().side === "Both sides") board.showPolicy(view);
  }

  /** Changes the game, and goes on from there. Whatever was being waited for is dropped. */
  async function go(changes: Partial<OwnGame> = {}): Promise<void> {
    // Only to look at a game is no change, which could take the place of another tab's.
    if (Object.keys(changes).length > 0) memory.set({ games: { [gameName()]: { ...own(), ...changes } } });
    back.hidden = !earlier();
    analyse.disabled = own().moves.length === 0;
    side.value = own().side;
    retry.hidden = true;
    const before = position;
    try {
      await playOn(turns.next());
    } catch (error) {
      if (wasAborted(error)) return;
      setText(state, `No answer: ${messageOf(error)}`);
      retry.hidden = false;
      if (position && position === before) board.show(position); // the board is behind the game, so it takes no move
    }
  }

  function takeSide(name: string, changes: Partial<OwnGame> = {}): Promise<void> {
    board.flip(name === "Black");
    return go({ ...changes, side: name });
  }

  /** The game that gives way is kept, unless there is nothing in it. */
  function replaceGame(next: OwnGame): Promise<void> {
    if (own().moves.length > 0 || own().start) memory.set({ earlier: { [gameName()]: own() } });
    return takeSide(next.side, next);
  }

  async function review(trigger: HTMLButtonElement, game: object): Promise<void> {
    const label = trigger.textContent;
    [trigger.disabled, trigger.textContent] = [true, "Analysing…"];
    try {
      await openReview({ ...game, run: opponent?.run }, signal);
    } finally {
      [trigger.disabled, trigger.textContent] = [false, label];
    }
  }

  /** A model that has gone gives way to another of its game, and the user is told. */
  function showOpponents(): void {
    if (!runs) return;
    const all = opponentsOf(runs, feed.status);
    const next =
      all.find(({ key }) => key === memory.value.opponent) ??
      all.find(({ game }) => game === opponent?.game) ??
      all.find(({ name, run }) => run !== undefined && name === feed.status?.name) ??
      BUNDLED;
    const labels = all.map(({ key, name, game, training }) => [
      key,
      `${name} (${game}${training ? ", training" : ""})`,
    ]);
    offer(model, labels, next.key);
    const before = opponent;
    opponent = next;
    if (next.key === before?.key && next.game === before.game) return;
    if (/^\/./.test(memory.value.opponent) && next.key !== memory.value.opponent) {
      showProblem(
        `${memory.value.opponent.slice(1)} is no longer among the runs, so ${next.name.replace(/^The/, "the")} plays instead.`,
      );
    }
    save.textContent = ["draughts", "international"].includes(next.game) ? "Save PDN" : "Save PGN";
    if (next.game === before?.game) go();
    else {
      board.flip(own().side === "Black");
      go();
    }
  }

  function takeBack(): Promise<void> {
    const played = own().moves;
    const whiteMovedLast = ((position?.firstPly ?? 0) + played.length) % 2 === 1;
    const plies = isMine(whiteMovedLast) ? 1 : 2;
    return go({ moves: played.length >= plies ? played.slice(0, -plies) : played });
  }

  /** The side to move in a pasted position becomes the user's, so that the position stays on the board. */
  async function setUp(): Promise<void> {
    const start = pasted.value.trim();
    const { whiteMoves } = await post<Position>("position", { game: gameName(), start }, signal);
    const name = isMine(whiteMoves) ? own().side : whiteMoves ? "White" : "Black";
    await replaceGame(freshGame(name, start));
  }

  async function saveGame(): Promise<void> {
    const modelName = `${opponent?.name}${level.value ? ` at level ${level.value}` : ""}`;
    const [white, black] = [true, false].map((isWhite) => (isMine(isWhite) ? "Human" : modelName));
    const { text, ending } = await post<{ text: string; ending: string }>("record", { ...line(), white, black });
    download(`${white} - ${black}.${ending}`, text);
  }

  /** A page that is not served from this machine has no clipboard, and must copy what is selected. */
  async function copyPosition(): Promise<void> {
    fen.select();
    if (navigator.clipboard) await navigator.clipboard.writeText(fen.value);
    else document.execCommand("copy");
  }

  model.onchange = () => {
    memory.set({ opponent: model.value });
    showOpponents();
  };
  side.onchange = () => takeSide(side.value);
  time.onchange = level.onchange = () => memory.set({ time: time.value, level: level.value });
  retry.hidden = true;
  follow<Run[]>("runs", signal, (latest) => {
    runs = latest;
    showOpponents();
    page.hidden = false;
  });
  let wasOnline = true;
  feed.listen(() => {
    showOpponents();
    if (feed.online && !wasOnline && !retry.hidden) go();
    wasOnline = feed.online;
  }, signal);

  const actions = div(
    "row",
    button("New game", () => replaceGame(freshGame(own().side))),
    button("Take back", takeBack),
    button("Flip", () => board.flip()),
    save,
    analyse,
    back,
  );
  const handicap = "A level is the Elo of the bundled model under a handicap. Other models get the same handicap";
  const options = div(
    "fields",
    field("Model", model),
    field("You play", side),
    field("Strength", level, handicap),
    field("Time a move", time),
  );
  const copy = div("inline", field("This position", fen), button("Copy FEN", copyPosition));
  const paste = Object.assign(form(setUp, field("FEN", pasted), h("button", {}, "Set up")), { className: "inline" });
  const pasteGame = form(
    () => review(analysePasted, { game: gameName(), text: record.value }),
    field("PGN or PDN", record),
    analysePasted,
  );
  pasteGame.className = "inline";
  const page = div(
    "pair",
    card(div("row", state, retry), div("board-row", bar.element, board.element), actions),
    div(
      "stack",
      card("Opponent", options),
      card("The model's view", thought),
      card("The game", moves.element, copy, paste, pasteGame),
    ),
  );
  page.hidden = true; // the controls need a game, which is known once the models are listed
  return page;
}
