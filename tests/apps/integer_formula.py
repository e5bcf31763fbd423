"""The integers of docs/export.md, written from that page and from nothing in the library."""

import chess
import numpy as np
from nnue_formula import LINEAR_RELATIONS, own_set, pattern_sums, relations


def nearest(values):
    """On a tie, away from zero."""
    values = np.asarray(values, dtype=np.float64)
    return (np.sign(values) * np.floor(np.abs(values) + 0.5)).astype(np.int64)


def nearest_even(values):
    return np.rint(values).astype(np.int64)


def divided(a, b):
    """Towards zero."""
    return abs(int(a)) // b * (1 if a >= 0 else -1)


def most_bits(value, limit, most):
    return max(bits for bits in range(most + 1) if value * 2**bits <= limit)


def inputs(board, viewer, king_buckets=()):
    turn = 0 if viewer == chess.WHITE else 56
    king = board.king(viewer) ^ turn
    bucket, flip = (king_buckets[king] if len(king_buckets) == 64 else 0), 0
    if len(king_buckets) == 32:
        flip = 7 if king % 8 >= 4 else 0
        bucket = king_buckets[4 * (king // 8) + (king ^ flip) % 8]
    return [
        768 * bucket + (0 if piece.color == viewer else 384) + 64 * (piece.piece_type - 1) + (square ^ turn ^ flip)
        for square, piece in board.piece_map().items()
    ]


def units(board, weight, bias, one, king_buckets=()):
    sums = [weight[inputs(board, viewer, king_buckets)].sum(0) + bias for viewer in [board.turn, not board.turn]]
    return np.clip(np.concatenate(sums), 0, one)


def products(v, activation, one):
    """Each of both views' units times its partner."""
    if activation == "pairwise":
        return v.reshape(2, 2, -1).prod(1).ravel()
    return v * (one if activation == "crelu" else v)


def output_bucket(board, buckets):
    return (len(board.piece_map()) - 2) // -(-32 // buckets)


def plain_score(board, integers, qa, qb, scale, king_buckets, activation="screlu"):
    """`integers` are the four arrays of a quantised.bin."""
    hidden_weight, hidden_bias, output_weight, output_bias = integers
    v = units(board, hidden_weight, hidden_bias, qa, king_buckets)
    bucket = output_bucket(board, len(output_bias))
    return divided(
        (divided(products(v, activation, qa) @ output_weight[bucket], qa) + output_bias[bucket]) * scale, qa * qb
    )


def layered_score(board, tensors, qa, scale, king_buckets, activation, layer_activation):
    v = units(board, nearest(tensors["hidden.weight"] * qa), nearest(tensors["hidden.bias"] * qa), qa, king_buckets)
    buckets = len(tensors["output.bias"])
    x = (products(v, activation, qa) + 128) >> 8
    names = sorted(name.removesuffix(".bias") for name in tensors if name.startswith("layer") and ".bias" in name)
    for index, name in enumerate([*names, "output"]):
        weight = nearest(tensors[f"{name}.weight"] * (2**24 / qa**2 if index == 0 else 256))
        y = (x @ weight + nearest(tensors[f"{name}.bias"] * 2**16)).reshape(buckets, -1)[output_bucket(board, buckets)]
        x = np.clip((y + 128) >> 8, 0, 256)
        x = (x * x + 128) >> 8 if layer_activation == "screlu" else x
    return divided(y[0] * scale, 2**16)


def related_squares(board, tensors):
    if "related.weight" not in tensors:
        return np.zeros(0, dtype=np.int64)
    mover, other = (relations(board, side) for side in [board.turn, not board.turn])
    d = most_bits(np.abs(tensors["related.weight"]).max(), 16383, 14)
    sums = np.array([mover + other, other + mover]) @ nearest_even(tensors["related.weight"] * 2**d)
    sums = own_set(board, 2 * sums + nearest(tensors["related.bias"] * 2 ** (d + 1)))
    return np.clip(sums >> (d - 11), 0, 4096).ravel() ** 2 >> 12


def relations_score(board, tensors):
    mover, other = (np.array(relations(board, side), dtype=np.int64) for side in [board.turn, not board.turn])
    weights = np.concatenate([tensors["relations.early"], tensors["relations.late"]], 1)
    c = most_bits(np.abs(weights).max(), 16383, 14)
    early, late = np.concatenate([mover[:LINEAR_RELATIONS], other[:LINEAR_RELATIONS]]) @ nearest_even(weights * 2**c)
    force = sum([0, 0, 1, 1, 2, 4, 0][piece.piece_type] for piece in board.piece_map().values())
    phase = min(32 * force // 24, 32)
    total = (early * phase + late * (32 - phase)) * 51200 >> (c + 5)
    if "related.weight" in tensors:
        total += related_squares(board, tensors) @ nearest(tensors["related_output.weight"][:, 0] * 51200) >> 12
    if "patterns.weight" in tensors:
        e = most_bits(np.abs(tensors["patterns.weight"]).max(), 16383, 14)
        early, late = pattern_sums(board, nearest_even(tensors["patterns.weight"] * 2**e))
        total += (early * phase + late * (32 - phase)) * 51200 >> (e + 5)
    return total


def mixing_score(x, tensors):
    weight, bias = tensors["mixing.weight"], tensors["mixing.bias"]
    reach = (np.abs(weight).sum(0) + np.abs(bias)).max()
    g = min(most_bits(np.abs(weight).max(), 32766, 14), most_bits(reach, 524287 - len(x), 14))
    u = np.clip((x @ nearest_even(weight * 2**g) + nearest(bias * 2 ** (g + 12))) >> g, 0, 4096)
    return (u * u >> 12) @ nearest(tensors["mixing_output.weight"][:, 0] * 51200) >> 12


def side_paths(board, tensors):
    """What the manual calls `rest`."""
    rest = relations_score(board, tensors) if "relations.early" in tensors else 0
    if "linear.weight" in tensors:
        linear = tensors["linear.weight"][:, 0]
        rest += nearest((linear[inputs(board, board.turn)] - linear[inputs(board, not board.turn)]) * 51200).sum()
    return int(rest)


def score_by_picked_scales(board, tensors):
    weight, bias, output = tensors["hidden.weight"], tensors["hidden.bias"], tensors["output.weight"][:, 0]
    a = most_bits((32 * np.abs(weight).max(0) + np.abs(bias)).max(), 32703, 10)
    b = min(most_bits(np.abs(output).max(), 32766, 16), most_bits(np.abs(output).sum(), 524287 - len(bias), 16))
    v = units(board, nearest_even(weight * 2**a), nearest_even(bias * 2**a), 2**a)
    x = (v * 2 ** (14 - a)) ** 2 >> 16
    deep = x @ nearest_even(output * 2**b)
    rest = nearest(tensors["output.bias"] * 51200).sum() + side_paths(board, tensors)
    if "mixing.weight" in tensors:
        rest += mixing_score(np.concatenate([x, related_squares(board, tensors)]), tensors)
    return int(deep * 200 * 2 ** (16 - b) + rest * 2**20 + 2**27) >> 28


def score_by_given_scales(board, tensors, metadata):
    qa, qb, scale = (int(metadata[key]) for key in ["qa", "qb", "scale"])
    king_buckets = [int(word) for word in metadata.get("king_buckets", "").split(",") if word]
    rest = divided(side_paths(board, tensors) * scale, 51200)
    activation = metadata.get("activation", "screlu")
    if "layer1.weight" in tensors:
        later = metadata.get("layer_activation", "crelu")
        return rest + layered_score(board, tensors, qa, scale, king_buckets, activation, later)
    factors = {"hidden.weight": qa, "hidden.bias": qa, "output.weight": qb, "output.bias": qa * qb}
    integers = [nearest(tensors[name] * factor) for name, factor in factors.items()]
    integers[2] = integers[2].T
    return rest + plain_score(board, integers, qa, qb, scale, king_buckets, activation)


def score(board, tensors, metadata):
    """Of a chess model, from its file's tensors and metadata."""
    tensors = {name: values.astype(np.float64) for name, values in tensors.items()}
    given = "scale" in metadata
    total = score_by_given_scales(board, tensors, metadata) if given else score_by_picked_scales(board, tensors)
    return max(-20000, min(20000, total))
