"""The nnue of docs/model-file.md in NumPy, with its relations and patterns found square by square on python-chess."""

import chess
import numpy as np
from chess import BISHOP, BLACK, KING, KNIGHT, PAWN, QUEEN, ROOK, WHITE, square_distance, square_file, square_rank

OFFICERS = [KNIGHT, BISHOP, ROOK, QUEEN]
LINEAR_RELATIONS = 75


def shade(square):
    """0 for a dark square, and 1 for a light one."""
    return (square_file(square) + square_rank(square)) % 2


def relations(board, side):
    board = board.copy() if side == WHITE else board.mirror()
    occupied = set(board.piece_map())

    def own(*kinds, color=WHITE):
        return {square for kind in kinds or chess.PIECE_TYPES for square in board.pieces(kind, color)}

    def enemy(*kinds):
        return own(*kinds, color=BLACK)

    def attacks(squares):
        return {target for square in squares for target in board.attacks(square)}

    def near(square, files, ranks):
        return {
            chess.square(file, rank)
            for file in range(8)
            for rank in range(8)
            if file - square_file(square) in files and rank - square_rank(square) in ranks
        }

    def checks(kind):
        with_piece = board.copy()
        with_piece.set_piece_at(target, chess.Piece(kind, BLACK))
        return set(with_piece.attacks(target))

    ahead, three, any_rank = range(1, 8), [-1, 0, 1], range(-7, 8)
    king, target, pawns = board.king(WHITE), board.king(BLACK), own(PAWN)
    ours, theirs, by_their_pawns = attacks(own()), attacks(enemy()), attacks(enemy(PAWN))
    ring, safe = attacks([target]), set(chess.SQUARES) - theirs - own()
    by = {kind: attacks(own(kind)) for kind in chess.PIECE_TYPES}
    minors = by[KNIGHT] | by[BISHOP]

    counts = [len(own(kind)) for kind in [PAWN, *OFFICERS]]
    counts += [sum(len(attacks([s]) - own(PAWN, KING) - by_their_pawns) - 4 for s in own(kind)) for kind in OFFICERS]
    counts += [len(by[kind] & ring) for kind in OFFICERS]
    counts += [len(by[kind] & checks(kind) & safe) for kind in OFFICERS]
    weak = len((ours & ring) - attacks(enemy(PAWN, KNIGHT, BISHOP, ROOK)))
    counts += [bool(own(QUEEN)) and min(weak, 4) == n for n in range(5)]
    force = sum(1 + (kind == QUEEN) for kind in OFFICERS if by[kind] & near(target, three, [-2, *three]))
    counts += [force == n for n in range(2, 6)]

    pushed = {square + 8 for square in pawns} - occupied - by_their_pawns
    threats = [
        by[PAWN] & enemy(*OFFICERS),
        by[PAWN] & enemy(PAWN),
        {hit for square in pushed for hit in near(square, [-1, 1], [1])} & enemy(*OFFICERS),
        minors & enemy(ROOK, QUEEN),
        (by[KNIGHT] & enemy(BISHOP)) | (by[BISHOP] & enemy(KNIGHT)),
        (minors & enemy(PAWN)) - by_their_pawns,
        by[ROOK] & enemy(QUEEN),
        (by[ROOK] & enemy()) - by_their_pawns,
        (by[KING] & enemy()) - theirs,
        (ours & enemy(*OFFICERS)) - theirs,
        (ours & enemy(PAWN)) - theirs,
    ]
    counts += map(len, threats)

    def aims(square):
        alone = chess.BaseBoard.empty()
        alone.set_piece_at(square, board.piece_at(square))
        return target in alone.attacks(square) and len(occupied & set(chess.SquareSet.between(square, target))) < 2

    counts += [sum(map(aims, own(BISHOP, ROOK, QUEEN))), len((ours & theirs) - by_their_pawns - occupied)]
    counts += [len(by[KING] & safe)]

    passed = [s for s in pawns if not near(s, three, ahead) & enemy(PAWN) and not near(s, [0], ahead) & pawns]
    for rank in range(1, 7):
        stops = [square + 8 for square in passed if square_rank(square) == rank]
        counts += [len(stops), len(set(stops) - occupied - theirs)]
        counts += [sum(square_distance(square, stop) - 3 for stop in stops) for square in [king, target]]

    def pawns_with(files, ranks):
        return sum(bool(near(square, files, ranks) & pawns) for square in pawns)

    counts += [len(pawns) - pawns_with([-1, 1], any_rank), pawns_with([0], range(-7, 0))]
    counts += [pawns_with([-1, 1], [-1]), pawns_with([-1, 1], [0])]
    counts += [sum(not near(square, [0], ahead) & pawns for square in near(king, three, [0]))]
    counts += [len(near(king, three, [1]) & pawns)]
    counts += [sum(not near(s, [0], any_rank) & some for s in own(ROOK)) for some in [pawns, pawns | enemy(PAWN)]]
    shades = set(map(shade, own(BISHOP)))
    counts += [len(own(BISHOP)) > 1]
    counts += [sum(not near(square, [-1, 1], ahead) & enemy(PAWN) for square in own(KNIGHT, BISHOP) & by[PAWN])]
    counts += [sum(shade(square) in shades for square in pawns)]

    # The finer relations.
    counts += [sum(max(3 - len(attacks([s]) - own() - by_their_pawns), 0) for s in own(k)) for k in OFFICERS[:3]]
    counts += [sum(square_distance(square, target) - 4 for square in own(kind)) for kind in OFFICERS]
    counts += [sum(square_distance(square, king) - 3 for square in own(kind)) for kind in [KNIGHT, ROOK]]
    counts += [len(by[kind] & safe) - 4 * len(own(kind)) for kind in OFFICERS]
    far_half, centre = set(range(32, 64)), near(chess.C2, range(4), range(3))
    counts += [len((by[kind] & far_half) - by_their_pawns) - 2 for kind in [PAWN, *OFFICERS]]
    attackers = [by[PAWN], *(attacks([square]) for square in own() - pawns)]
    twice = {square for square in ours if sum(square in squares for squares in attackers) > 1}
    counts += [len((ours & far_half) - theirs), len(twice) - 12]
    counts += [sum(bool(near(square, [0], ahead) & pawns) for square in centre - pawns - by_their_pawns) - 2]
    counts += [sum(shade(square) not in map(shade, enemy(BISHOP)) for square in own(BISHOP))]
    counts += [len(own(*OFFICERS) - ours), len(pawns - ours), len(by[ROOK] & enemy(PAWN)), len(by[QUEEN] & enemy(PAWN))]
    counts += [len((by[QUEEN] & enemy()) - theirs), len((twice & enemy()) - by_their_pawns)]

    zone, lines = near(target, range(-2, 3), range(-2, 3)), checks(QUEEN)
    counts += [len({square for kind in OFFICERS for square in by[kind] & checks(kind)} - own())]
    counts += [len(lines - enemy()) - 4, len((ours & zone) - by_their_pawns) - 2, len(theirs & zone) - 12]
    counts += [len(enemy(*OFFICERS) & zone) - 1, len(lines & enemy(*OFFICERS) & ours), square_rank(king)]
    counts += [sum(min(line, 7 - line) for line in divmod(king, 8)) - 2, square_distance(king, target) - 5]
    counts += [len(pawns & zone), len(enemy(PAWN) & zone) - 2]
    off_diagonal = [abs(square_file(target) + square_rank(target) - 7), abs(square_file(target) - square_rank(target))]
    counts += [sum(off_diagonal[colour] for colour in shades)]

    advanced = [square for square in passed if square_rank(square) >= 3]
    behind = {square for pawn in passed for square in near(pawn, [0], range(-7, 0))}
    counts += [max(map(square_rank, passed), default=0)]
    counts += [sum(square_distance(target, 56 + square_file(s)) > 8 - square_rank(s) for s in passed)]
    counts += [sum(not near(square, [0], ahead) & (occupied | theirs) for square in advanced)]
    counts += [sum(square + 8 in ours for square in advanced), len(behind & own(ROOK)), len(behind & enemy(ROOK))]
    counts += [sum(shade(56 + square_file(square)) in shades for square in passed), not pawns]
    counts += [sum(square_file(square) in (0, 7) for square in pawns)]
    counts += [sum(square_rank(s) >= 3 and not near(s, [0], ahead) & enemy(PAWN) for s in pawns)]
    counts += [len({square + 8 for square in pawns} - occupied - (theirs - ours)) - 3]
    counts += [any(target in near(square, three, ahead) for square in pawns)]
    return [*counts, sum(shade(square) in shades for square in enemy(PAWN))]


def patterns(board, side):
    """The numbers of one side's patterns."""
    is_mover = side == board.turn
    board = board.copy() if side == WHITE else board.mirror()
    pawns, their_pawns, king = board.pieces(PAWN, WHITE), board.pieces(PAWN, BLACK), board.king(WHITE)

    def has(some, square, files, ranks=range(-7, 8)):
        steps = [(square_file(s) - square_file(square), square_rank(s) - square_rank(square)) for s in some]
        return any(file in files and rank in ranks for file, rank in steps)

    def folded(square):
        return 4 * square_rank(square) + min(square_file(square), 7 - square_file(square))

    def attackers(color, square):
        """Their kinds, in which all the pawns count as one."""
        kinds = sorted(board.piece_type_at(s) for s in board.attackers(color, square))
        return kinds[max(kinds.count(PAWN) - 1, 0) :]

    ahead, sideways, found = range(1, 8), [-1, 1], []
    for square in pawns:
        next_square = [square + 8 in their_pawns, board.piece_at(square + 8), attackers(BLACK, square + 8), True]
        block = next(number for number, holds in zip([1, 2, 3, 0], next_square, strict=True) if holds)
        neighbours = [has(pawns, square, sideways, ranks) for ranks in [[-1, 0], range(-7, 0), ahead]]
        support = next(number for number, holds in zip([0, 3, 2, 1], [*neighbours, True], strict=True) if holds)
        enemies = 2 * has(their_pawns, square, sideways, ahead) + has(their_pawns, square, [0], ahead)
        found.append(64 * (folded(square) - 4) + 16 * block + 4 * support + enemies)

    from_edge = folded(king) % 4
    for index in range(3):
        file = max(from_edge, 1) + index - 1
        squares = [chess.square(7 - file if square_file(king) > 3 else file, r) for r in range(square_rank(king), 8)]
        own, theirs = (min([square_rank(s) for s in squares if s in some] + [7]) for some in [pawns, their_pawns])
        found.append(1536 + 64 * (3 * from_edge + index) + 8 * own + theirs)

    for square, piece in board.piece_map(mask=board.occupied_co[WHITE]).items():
        kind, threats, guards = piece.piece_type, attackers(BLACK, square), attackers(WHITE, square)
        if threats and kind != KING:
            cheapest = {PAWN: 0, KNIGHT: 1, BISHOP: 1, ROOK: 2, QUEEN: 3, KING: 4}[threats[0]]
            guard = 2 if PAWN in guards else bool(guards)
            twice = 2 * (len(threats) > 1) + (len(guards) > 1)
            found.append(2304 + 300 * is_mover + 60 * (kind - 1) + 12 * cheapest + 4 * guard + twice)
        if kind in (ROOK, KING):
            cover = 2 * (not has(their_pawns, square, [0])) + (not has(pawns, square, [0]))
        else:
            cover = 2 * has(their_pawns, square, sideways, ahead) + (PAWN in guards)
        if kind != PAWN:
            found.append(2904 + 128 * (kind - 2) + 4 * folded(square) + cover)
    return found


def pattern_sums(board, weight):
    """The early and the late one."""
    return weight[patterns(board, board.turn)].sum(0) - weight[patterns(board, not board.turn)].sum(0)


def own_set(board, sums):
    """The related units' columns for this position."""
    return np.hsplit(sums, 2)[len(board.piece_map()) <= 6]


def chess_logit(weights, fen):
    board = chess.Board(fen, chess960=True)

    def view(side):
        flip = 0 if side == WHITE else 56
        pieces = board.piece_map().items()
        return [((p.color != side) * 6 + p.piece_type - 1) * 64 + (square ^ flip) for square, p in pieces]

    views = view(board.turn), view(not board.turn)
    if "relations.early" not in weights:
        return nnue_logit(weights, *views)
    mover, other = relations(board, board.turn), relations(board, not board.turn)
    logit, related = 0, []
    if "related.weight" in weights:
        sums = np.array([mover + other, other + mover]) @ weights["related.weight"] + weights["related.bias"]
        related = np.clip(own_set(board, sums), 0, 1).ravel() ** 2
        logit += (related @ weights["related_output.weight"]).item()
    counts = np.array(mover[:LINEAR_RELATIONS] + other[:LINEAR_RELATIONS])
    force = sum({KNIGHT: 1, BISHOP: 1, ROOK: 2, QUEEN: 4}.get(p.piece_type, 0) for p in board.piece_map().values())
    phase = min(force * 32 // 24, 32) / 32
    logit += (counts @ (phase * weights["relations.early"] + (1 - phase) * weights["relations.late"])).item()
    if "patterns.weight" in weights:
        logit += pattern_sums(board, weights["patterns.weight"]) @ [phase, 1 - phase]
    return logit + nnue_logit(weights, *views, related)


def nnue_logit(weights, mover, other, related=()):
    """From the indices of each side's inputs, and without the terms for relations and patterns."""
    units = [np.clip(weights["hidden.weight"][v].sum(0) + weights["hidden.bias"], 0, 1) ** 2 for v in [mover, other]]
    logit = np.concatenate(units) @ weights["output.weight"] + weights["output.bias"]
    if "mixing.weight" in weights:
        sums = np.concatenate([*units, related]) @ weights["mixing.weight"] + weights["mixing.bias"]
        logit += np.clip(sums, 0, 1) ** 2 @ weights["mixing_output.weight"]
    return (logit + weights["linear.weight"][mover].sum() - weights["linear.weight"][other].sum()).item()
