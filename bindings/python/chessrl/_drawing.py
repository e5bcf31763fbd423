"""A board as SVG, for notebooks."""

import re
from collections.abc import Mapping

_CELL = 44
_GLYPHS = dict(zip(["king", "queen", "rook", "bishop", "knight", "pawn"], "♚♛♜♝♞♟", strict=True))


def _piece(game: str, color: str, kind: str, x: int, y: int) -> str:
    fill, edge = ("#fff", "#222") if color == "white" else ("#222", "#ddd")
    if game == "chess":
        outline = ' stroke="#222" stroke-width="1.6" paint-order="stroke"' if color == "white" else ""
        # The selector asks for the pawn as a letter, and not as an emoji.
        return f'<text x="{x}" y="{y + 13}" font-size="38" fill="{fill}"{outline}>{_GLYPHS[kind]}\ufe0e</text>'
    radii = [16, 8] if kind == "king" else [16]
    return "".join(f'<circle cx="{x}" cy="{y}" r="{r}" fill="{fill}" stroke="{edge}" stroke-width="2"/>' for r in radii)


def board_svg(game: str, pieces: Mapping[str, tuple[str, str]], last_move: str) -> str:
    """`pieces` has each one's colour and kind by its square."""
    visited = re.findall("[a-h][1-8]", last_move)
    sizes = {"connect-four": ("1234567", 6), "international": ("abcdefghij", 10)}
    file_names, ranks = sizes.get(game, ("abcdefgh", 8))
    parts = []
    for rank in range(ranks):
        for file in range(len(file_names)):
            square, x, y = f"{'abcdefghij'[file]}{rank + 1}", file * _CELL, (ranks - 1 - rank) * _CELL
            dark = (file + rank) % 2 == 0 or game == "connect-four"
            shade = (["#f0e28c", "#bdb96a"] if square in visited else ["#e9edf2", "#8da3bc"])[dark]
            parts.append(f'<rect x="{x}" y="{y}" width="{_CELL}" height="{_CELL}" fill="{shade}"/>')
            if square in pieces:
                parts.append(_piece(game, *pieces[square], x + _CELL // 2, y + _CELL // 2))
    for file, name in enumerate(file_names):
        parts.append(f'<text x="{file * _CELL + _CELL // 2}" y="{ranks * _CELL + 13}">{name}</text>')
    for row in range(ranks):
        parts.append(f'<text x="-9" y="{row * _CELL + _CELL // 2 + 4}">{ranks - row}</text>')
    width, height = len(file_names) * _CELL + 18, ranks * _CELL + 18
    frame = f'width="{width}" height="{height}" viewBox="-18 0 {width} {height}" role="img" aria-label="A {game} board"'
    style = 'font-family="sans-serif" font-size="12" text-anchor="middle" fill="#808894"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame} {style}>{"".join(parts)}</svg>'
