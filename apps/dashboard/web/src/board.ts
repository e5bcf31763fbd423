// Draws a position, and turns clicks, drags, touches and keys into one of the legal moves that the server listed.

import {
  mdiChessBishop,
  mdiChessKing,
  mdiChessKnight,
  mdiChessPawn,
  mdiChessQueen,
  mdiChessRook,
  mdiCircle,
  mdiCrownCircle,
} from "@mdi/js";
import type { Position, Thought } from "./api";
import { div, h, svg } from "./dom";
import { percent } from "./panels";

const KINDS: Record<string, [name: string, shape: string][]> = {
  chess: [
    ["pawn", mdiChessPawn],
    ["knight", mdiChessKnight],
    ["bishop", mdiChessBishop],
    ["rook", mdiChessRook],
    ["queen", mdiChessQueen],
    ["king", mdiChessKing],
  ],
  draughts: [
    ["man", mdiCircle],
    ["king", mdiCrownCircle],
  ],
};
const ARROWS: Record<string, [columns: number, rows: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

KINDS.international = KINDS.draughts ?? [];
const FILE_NAMES = "abcdefghijkl";

/** A cell is the length of a row times its rank, plus its file. */
function fileAndRank(cell: number, files: number): [number, number] {
  const row = Math.max(files, 8);
  return [cell % row, Math.floor(cell / row)];
}

function squareName([file, rank]: [number, number]): string {
  return `${FILE_NAMES[file]}${rank + 1}`;
}

/** International draughts numbers the dark squares in reading order. */
function numberedSquare(number: number): string {
  const row = Math.floor((number - 1) / 5);
  return squareName([2 * ((number - 1) % 5) + 1 - (row % 2), 9 - row]);
}

/**
 * The squares that a hand visits. Chess and draughts name them in a move's text. Other games give a move's two cells,
 * which are -1 off the board. So a drop has one square, and a pass has none.
 */
function pathOf(position: Position | null, move: string, cells: number[] = []): string[] {
  if (!position) return [];
  if (position.game === "international") return (move.match(/\d+/g) ?? []).map(Number).map(numberedSquare);
  if (position.game in KINDS) return move.match(/[a-h][1-8]/g) ?? [];
  return [...new Set(cells)].filter((cell) => cell >= 0).map((cell) => squareName(fileAndRank(cell, position.files)));
}

/** The squares that a series of jumps passes over. */
function squaresUnder(path: string[]): string[] {
  const places = path.map((name) => ({ file: FILE_NAMES.indexOf(name[0] ?? ""), rank: Number(name.slice(1)) - 1 }));
  return places.slice(1).flatMap((to, leg) => {
    const from = places[leg] ?? to;
    const [right, up] = [Math.sign(to.file - from.file), Math.sign(to.rank - from.rank)];
    const length = Math.abs(to.rank - from.rank);
    return Array.from({ length: length - 1 }, (_, i) =>
      squareName([from.file + (i + 1) * right, from.rank + (i + 1) * up]),
    );
  });
}

/** The discs of each line of four in Connect Four. */
function squaresOfFours(position: Position): string[] {
  const sideAt = new Map(position.pieces.map(({ cell, white }) => [cell, white]));
  // A row has eight cells and only seven columns, so no line wraps round.
  const lines = position.pieces.flatMap(({ cell }) =>
    [1, 7, 8, 9].map((step) => [0, 1, 2, 3].map((i) => cell + i * step)),
  );
  const fours = lines.filter((cells) => cells.every((cell) => sideAt.get(cell) === sideAt.get(cells[0] ?? -1)));
  return fours.flat().map((cell) => squareName(fileAndRank(cell, position.files)));
}

function drawPiece(game: string, kind: number, white: boolean): SVGElement {
  const shape = svg("path", { d: KINDS[game]?.[kind]?.[1] ?? mdiCircle });
  // A game without pictures has discs, and its further kinds of piece carry their number.
  const number = !(game in KINDS) && kind > 0 ? [svg("text", { x: 12, y: 16 }, String(kind))] : [];
  return svg("svg", { viewBox: "0 0 24 24", class: `piece ${white ? "white" : "black"}` }, shape, ...number);
}

export class Board {
  readonly element = div("board");
  private cells: HTMLElement[] = [];
  private files = 0;
  private ranks = 0;
  private drawnPieces: string[] = [];
  private position: Position | null = null;
  private flipped = false;
  private movable = false;
  /** The squares of a move that is being entered. */
  private path: string[] = [];
  private readonly policy = svg("svg", { class: "policy", "aria-hidden": "true" });
  private readonly outside = div("outside");
  private likelyMoves: (Thought["candidates"][number] & { label?: string })[] = [];

  constructor(
    label: string,
    private readonly onMove?: (move: string) => void,
  ) {
    this.element.role = onMove ? "group" : "img";
    this.element.ariaLabel = label;
    this.layOut(8, 8);
    this.draw();
  }

  private layOut(files: number, ranks: number): void {
    [this.files, this.ranks, this.drawnPieces] = [files, ranks, []];
    this.element.style.setProperty("--files", String(files));
    this.element.style.setProperty("--ranks", String(ranks));
    this.policy.setAttribute("viewBox", `0 0 ${files} ${ranks}`);
    const firstFocus = Math.max(0, ranks - 2) * files + Math.floor(files / 2);
    this.cells = Array.from({ length: files * ranks }, (_, place) =>
      this.onMove ? h("button", { type: "button", tabIndex: place === firstFocus ? 0 : -1 }) : h("div"),
    );
    this.element.replaceChildren(...this.cells, this.policy);
    if (this.onMove) this.listen();
  }

  show(position: Position, movable = false): void {
    const same = this.position?.fen === position.fen && this.movable === movable;
    if (this.position?.game !== position.game) this.drawnPieces = [];
    if (position.files !== this.files || position.ranks !== this.ranks) this.layOut(position.files, position.ranks);
    this.position = position;
    this.movable = movable;
    this.element.dataset.game = position.game;
    if (same) return;
    this.likelyMoves = [];
    this.dropMove();
  }

  /** Draws a policy's moves on the position that is shown. Other thoughts leave the board bare. */
  showPolicy(thought: Thought | null): void {
    this.likelyMoves = thought && thought.figures !== "values" ? thought.candidates : [];
    this.drawPolicy();
  }

  /** Draws one move on the position that is shown, with a tick in place of a percentage. */
  showBetterMove(move?: { written: string; cells: number[] }): void {
    this.likelyMoves = move ? [{ ...move, figure: 0.5, label: "✓" }] : [];
    this.drawPolicy();
  }

  /** Forgets the move that is being entered. */
  dropMove(): void {
    this.path = [];
    this.closeChooser();
    this.draw();
  }

  flip(flipped = !this.flipped): void {
    this.flipped = flipped;
    this.draw();
  }

  private pathOf(move: string): string[] {
    return pathOf(this.position, move, this.position?.legalCells[move]);
  }

  private movesThrough(path: string[]): string[] {
    const legal = this.movable ? (this.position?.legal ?? []) : [];
    return legal.filter((move) => path.every((square, i) => this.pathOf(move)[i] === square));
  }

  /** The cell that is shown at a place, counted in reading order. Where pieces drop, the board is never turned. */
  private cellAt(place: number): number {
    const turned = this.flipped && this.position?.game !== "connect-four";
    const shown = turned ? this.cells.length - 1 - place : place;
    return Math.max(this.files, 8) * (this.ranks - 1 - Math.floor(shown / this.files)) + (shown % this.files);
  }

  /** The pieces by their squares, with the one in the hand where it has got to. */
  private pieces(): Map<string, Position["pieces"][number]> {
    const onBoard = this.position?.pieces.filter(({ cell }) => cell >= 0);
    const pieces = new Map(onBoard?.map((piece) => [squareName(fileAndRank(piece.cell, this.files)), piece]));
    const moving = pieces.get(this.path[0] ?? "");
    pieces.delete(this.path[0] ?? "");
    return moving ? pieces.set(this.path.at(-1) ?? "", moving) : pieces;
  }

  private draw(): void {
    const { game = "", mustRespond = false, whiteMoves = true, moves = [], lastCells } = this.position ?? {};
    const last = pathOf(this.position, moves.at(-1) ?? "", lastCells);
    const next = this.movesThrough(this.path).map((move) => this.pathOf(move)[this.path.length]);
    const isDraughts = game === "draughts" || game === "international";
    const jumped = isDraughts ? squaresUnder(this.path) : [];
    const winning = this.position && game === "connect-four" ? squaresOfFours(this.position) : [];
    const pieces = this.pieces();
    this.cells.forEach((element, place) => {
      const [file, rank] = fileAndRank(this.cellAt(place), this.files);
      const name = squareName([file, rank]);
      const piece = pieces.get(name);
      const kind = piece && (KINDS[game]?.[piece.kind]?.[0] ?? `piece ${piece.kind || ""}`.trim());
      const movable = this.path.length === 0 && next.includes(name);
      const marks = {
        cell: true,
        dark: (file + rank) % 2 === 0,
        last: last.includes(name),
        chosen: this.path.includes(name),
        movable,
        target: (this.path.length > 0 || !piece) && next.includes(name) && game !== "connect-four",
        winning: winning.includes(name),
        check: game === "chess" && mustRespond && kind === "king" && piece?.white === whiteMoves,
        forced: isDraughts && mustRespond && movable,
        taken: piece !== undefined && piece.white !== whiteMoves && jumped.includes(name),
      };
      for (const [mark, on] of Object.entries(marks)) element.classList.toggle(mark, on);
      element.dataset.square = name;
      const [atLeft, atBottom] = [place % this.files === 0, place >= this.cells.length - this.files];
      // Where a move is written in numbers, the board shows those.
      const labels = {
        international: [marks.dark ? String(5 * (9 - rank) + Math.floor(file / 2) + 1) : "", ""],
        "connect-four": ["", atBottom ? String(file + 1) : ""],
      }[game] ?? [atLeft ? String(rank + 1) : "", atBottom ? name[0] : ""];
      [element.dataset.rank, element.dataset.file] = labels;
      const holds = piece ? ` ${this.isLight(piece.white) ? "white" : "black"} ${kind}` : "";
      if (this.onMove) element.ariaLabel = name + holds;
      if (this.drawnPieces[place] === holds) return;
      this.drawnPieces[place] = holds;
      element.replaceChildren(...(piece ? [drawPiece(game, piece.kind, this.isLight(piece.white))] : []));
    });
    this.drawOutside();
    this.drawPolicy();
  }

  /** In the API, `white` is the side that moves first, which a game may call Black. */
  private isLight(white: boolean): boolean {
    return white !== (this.position?.sides[0] === "Black");
  }

  /** Shows the pieces that are off the board, and a button for each move that visits no square. */
  private drawOutside(): void {
    const { game = "", pieces = [] } = this.position ?? {};
    const held = pieces
      .filter(({ cell }) => cell < 0)
      .map(({ kind, white }) => drawPiece(game, kind, this.isLight(white)));
    const passes = this.movesThrough([]).filter((move) => this.pathOf(move).length === 0);
    const buttons = passes.map((move) => h("button", { type: "button", onclick: () => this.onMove?.(move) }, move));
    this.outside.replaceChildren(...held, ...buttons);
    if (this.outside.childElementCount > 0) this.element.append(this.outside);
    else this.outside.remove();
  }

  /** A move is a line to a disc with its percentage. The likelier it is, the bolder. */
  private drawPolicy(): void {
    const centreOf = (cell?: number) => {
      const place = this.cells.findIndex((_, at) => this.cellAt(at) === cell);
      return { x: (place % this.files) + 0.5, y: Math.floor(place / this.files) + 0.5 };
    };
    const moves = this.likelyMoves
      .filter(({ cells }) => cells.every((cell) => cell >= 0))
      .toReversed()
      .map(({ cells, figure, label }) => ({ from: centreOf(cells[0]), to: centreOf(cells[1]), figure, label }));
    const marks = [
      ...moves.map(({ from, to, figure }) =>
        svg("line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y, "stroke-width": 0.05 + 0.25 * figure }),
      ),
      ...moves.flatMap(({ to, figure, label }) => [
        svg("circle", { cx: to.x, cy: to.y, r: 0.3 }),
        svg("text", to, label ?? percent(figure)),
      ]),
    ];
    if (marks.length + this.policy.childElementCount > 0) this.policy.replaceChildren(...marks);
  }

  /** Goes on with the move, or starts another. The end of a series of jumps will do, if only one leads there. */
  private visit(square: string): void {
    // A disc falls, so any cell of its column will do.
    const column = String("abcdefg".indexOf(square[0] ?? "") + 1);
    if (this.position?.game === "connect-four" && this.movesThrough([]).includes(column)) {
      this.onMove?.(column);
      return;
    }
    const ending = this.movesThrough(this.path).filter((move) => this.pathOf(move).at(-1) === square);
    if (this.movesThrough([...this.path, square]).length > 0) this.path.push(square);
    else if (this.path.length > 0 && ending.length === 1) this.path = this.pathOf(ending[0] ?? "");
    else this.path = this.movesThrough([square]).length > 0 ? [square] : [];
    this.draw();
    const whole = this.movesThrough(this.path).filter((move) => this.pathOf(move).length === this.path.length);
    if (whole.length > 1) this.openChooser(whole);
    else if (whole[0]) this.onMove?.(whole[0]);
  }

  /** Asks which of the moves with the same squares is meant, as for a promotion. */
  private openChooser(moves: string[]): void {
    const choices = moves.map((move) => {
      const onclick = () => {
        this.closeChooser();
        this.onMove?.(move);
      };
      if (this.position?.game !== "chess") return h("button", { onclick }, move);
      const kind = "pnbrq".indexOf(move.at(-1) ?? "");
      const options = { ariaLabel: `Promote to ${KINDS.chess?.[kind]?.[0]}`, onclick };
      return h("button", options, drawPiece("chess", kind, this.position?.whiteMoves ?? true));
    });
    const chooser = h("div", { className: "promotion", role: "dialog", ariaLabel: "Choose a move" }, ...choices);
    chooser.onpointerdown = (event) => {
      if (event.target !== chooser) return;
      event.preventDefault();
      this.dropMove();
    };
    chooser.onkeydown = (event) => {
      const [across, down] = ARROWS[event.key] ?? [];
      if (across === undefined || down === undefined) return;
      event.preventDefault();
      choices.at((choices.indexOf(event.target as HTMLButtonElement) + across + down) % choices.length)?.focus();
    };
    this.focusOn(this.cells.find((cell) => cell.dataset.square === this.path.at(-1)));
    for (const cell of this.cells) cell.inert = true;
    this.element.append(chooser);
    choices[0]?.focus();
  }

  /** The focus goes back to the square that the move ends on. */
  private closeChooser(): void {
    const chooser = this.element.querySelector(".promotion");
    if (!chooser) return;
    chooser.remove();
    for (const cell of this.cells) cell.inert = false;
    this.focusOn(this.cells.find((cell) => cell.tabIndex === 0));
  }

  /** The board is one stop for the Tab key. */
  private focusOn(cell?: HTMLElement): void {
    for (const each of this.cells) each.tabIndex = each === cell ? 0 : -1;
    cell?.focus();
  }

  private listen(): void {
    this.element.onkeydown = (event) => {
      if (event.key === "Escape") this.dropMove();
    };
    // A column takes another disc at once, so it waits for the click, which says whether it is a double one.
    const drops = () => this.position?.game === "connect-four";
    for (const [place, cell] of this.cells.entries()) {
      cell.onpointerdown = (event) => {
        event.preventDefault();
        if (drops()) return;
        if (cell.dataset.square !== this.path.at(-1)) this.visit(cell.dataset.square ?? "");
        const goesOn = this.movesThrough(this.path).some((move) => this.pathOf(move).length > this.path.length);
        if (cell.dataset.square === this.path.at(-1) && goesOn) this.drag(cell, event);
      };
      cell.onclick = (event) => {
        // A key makes a click of detail 0, and the second of a double click has 2.
        if (event.detail === 0 || (event.detail === 1 && drops())) this.visit(cell.dataset.square ?? "");
      };
      cell.onkeydown = (event) => {
        const arrow = ARROWS[event.key];
        const other = arrow && this.cells[place + arrow[0] + arrow[1] * this.files];
        if (!other) return;
        event.preventDefault();
        this.focusOn(other);
      };
    }
  }

  private drag(cell: HTMLElement, down: PointerEvent): void {
    const piece = cell.querySelector("svg");
    cell.setPointerCapture(down.pointerId);
    cell.onpointermove = (event) => {
      piece?.classList.add("dragged");
      if (piece) piece.style.translate = `${event.clientX - down.clientX}px ${event.clientY - down.clientY}px`;
    };
    cell.onpointerup = cell.onpointercancel = (event) => {
      cell.onpointermove = cell.onpointerup = cell.onpointercancel = null;
      piece?.classList.remove("dragged");
      piece?.style.removeProperty("translate");
      const target = document.elementsFromPoint(event.clientX, event.clientY).find((at) => at.matches(".cell"));
      if (event.type === "pointerup" && target instanceof HTMLElement && target !== cell) {
        this.visit(target.dataset.square ?? "");
      }
    };
  }
}
