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
import type { Position } from "./api";
import { div, h } from "./dom";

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

function cellName(cell: number): string {
  return `${"abcdefgh"[cell % 8]}${Math.floor(cell / 8) + 1}`;
}

/** The squares that a hand visits. Chess and draughts name them in a move's text; other games give a move's two cells. */
function pathOf(game: string, move: string, cells: number[] = []): string[] {
  return game in KINDS ? (move.match(/[a-h][1-8]/g) ?? []) : [...new Set(cells)].map(cellName);
}

function drawPiece(game: string, kind: number, white: boolean): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.classList.add(white ? "white" : "black", game);
  const shape = KINDS[game]?.[kind]?.[1] ?? mdiCircle;
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", shape);
  if (!(game in KINDS) && kind > 0) {
    // A game without pictures has discs, and its further kinds of piece carry their number.
    const number = svg.appendChild(document.createElementNS(namespace, "text"));
    number.setAttribute("x", "12");
    number.setAttribute("y", "16");
    number.textContent = String(kind);
  }
  return svg;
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
    this.element.style.setProperty("--width", String(Math.min(1, files / ranks)));
    const firstFocus = Math.max(0, ranks - 2) * files + Math.floor(files / 2);
    this.cells = Array.from({ length: files * ranks }, (_, place) =>
      this.onMove ? h("button", { type: "button", tabIndex: place === firstFocus ? 0 : -1 }) : h("div"),
    );
    this.element.replaceChildren(...this.cells);
    if (this.onMove) this.listen();
  }

  show(position: Position, movable = false): void {
    const same = this.position?.fen === position.fen && this.movable === movable;
    if (this.position?.game !== position.game) this.drawnPieces = [];
    if (position.files !== this.files || position.ranks !== this.ranks) this.layOut(position.files, position.ranks);
    this.position = position;
    this.movable = movable;
    if (same) return;
    this.path = [];
    this.draw();
  }

  flip(flipped = !this.flipped): void {
    this.flipped = flipped;
    this.draw();
  }

  private pathOf(move: string): string[] {
    return pathOf(this.position?.game ?? "", move, this.position?.legalCells[move]);
  }

  private movesThrough(path: string[]): string[] {
    const legal = this.movable ? (this.position?.legal ?? []) : [];
    return legal.filter((move) => path.every((square, i) => this.pathOf(move)[i] === square));
  }

  /** The cell that is shown at a place, counted in reading order. Where pieces drop, the board is never turned. */
  private cellAt(place: number): number {
    const turned = this.flipped && this.position?.game !== "connect-four";
    const shown = turned ? this.cells.length - 1 - place : place;
    return 8 * (this.ranks - 1 - Math.floor(shown / this.files)) + (shown % this.files);
  }

  private draw(): void {
    const game = this.position?.game ?? "";
    const last = pathOf(game, this.position?.moves.at(-1) ?? "", this.position?.lastCells);
    const next = this.movesThrough(this.path).map((move) => this.pathOf(move)[this.path.length]);
    this.element.querySelector(".promotion")?.remove();
    this.cells.forEach((element, place) => {
      const cell = this.cellAt(place);
      const name = cellName(cell);
      const piece = this.position?.pieces.find((one) => one.cell === cell);
      element.className = ((cell >> 3) + cell) % 2 === 0 ? "cell dark" : "cell";
      element.classList.toggle("last", last.includes(name));
      element.classList.toggle("chosen", this.path.includes(name));
      element.classList.toggle(this.path.length > 0 ? "target" : "movable", next.includes(name));
      element.dataset.square = name;
      element.dataset.rank = place % this.files === 0 ? name[1] : "";
      element.dataset.file = place >= this.cells.length - this.files ? name[0] : "";
      const kind = piece && (KINDS[game]?.[piece.kind]?.[0] ?? `piece ${piece.kind || ""}`.trim());
      const holds = piece ? ` ${piece.white ? "white" : "black"} ${kind}` : "";
      if (this.onMove) element.ariaLabel = name + holds;
      if (this.drawnPieces[place] === holds) return;
      this.drawnPieces[place] = holds;
      element.replaceChildren(...(piece ? [drawPiece(game, piece.kind, piece.white)] : []));
    });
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
    if (whole.length > 1) this.askPromotion(whole);
    else if (whole[0]) this.onMove?.(whole[0]);
  }

  private askPromotion(moves: string[]): void {
    const choices = moves.map((move) => {
      if (this.position?.game !== "chess") return h("button", { onclick: () => this.onMove?.(move) }, move);
      const kind = "pnbrq".indexOf(move.at(-1) ?? "");
      const options = { ariaLabel: `Promote to ${KINDS.chess?.[kind]?.[0]}`, onclick: () => this.onMove?.(move) };
      return h("button", options, drawPiece("chess", kind, this.position?.whiteMoves ?? true));
    });
    this.element.append(div("promotion", ...choices));
    choices[0]?.focus();
  }

  private listen(): void {
    for (const [place, cell] of this.cells.entries()) {
      cell.onpointerdown = (event) => {
        event.preventDefault();
        if (cell.dataset.square !== this.path.at(-1)) this.visit(cell.dataset.square ?? "");
        if (cell.dataset.square === this.path.at(-1)) this.drag(cell, event);
      };
      cell.onclick = (event) => {
        if (event.detail === 0) this.visit(cell.dataset.square ?? ""); // by the keyboard
      };
      cell.onkeydown = (event) => {
        if (event.key === "Escape") this.visit("");
        const arrow = ARROWS[event.key];
        const other = arrow && this.cells[place + arrow[0] + arrow[1] * this.files];
        if (!other) return;
        event.preventDefault();
        for (const each of this.cells) each.tabIndex = each === other ? 0 : -1;
        other.focus();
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
      const dragged = piece?.classList.contains("dragged");
      piece?.classList.remove("dragged");
      piece?.style.removeProperty("translate");
      const target = document.elementsFromPoint(event.clientX, event.clientY).find((at) => at.matches(".cell"));
      if (event.type === "pointerup" && target instanceof HTMLElement && target !== cell) {
        this.visit(target.dataset.square ?? "");
      } else if (dragged) {
        this.draw();
      }
    };
  }
}
