"""Model files with a changed header and a right checksum, written from docs/model-file.md."""

import json
import struct

MASK = 2**64 - 1


def splitmix64(seed):
    x = (seed + 0x9E3779B97F4A7C15) & MASK
    x = ((x ^ x >> 30) * 0xBF58476D1CE4E5B9) & MASK
    x = ((x ^ x >> 27) * 0x94D049BB133111EB) & MASK
    return x ^ x >> 31


def parts(contents):
    """The header and the tensors' bytes."""
    start = 8 + struct.unpack_from("<Q", contents)[0]
    return json.loads(contents[8:start]), contents[start:]


def rewritten(contents, change):
    """The file in format 3. `change` edits the header in place."""
    header, data = parts(contents)
    metadata = header["__metadata__"]
    metadata["format_version"] = "3"
    change(header)
    pieces = []
    for key in sorted(metadata.keys() - {"format", "format_version", "checksum"}):
        pieces += [key.encode(), metadata[key].encode()]
    for name in sorted(header.keys() - {"__metadata__"}):
        tensor = header[name]
        shape = struct.pack(f"<{len(tensor['shape'])}Q", *tensor["shape"])
        pieces += [name.encode(), tensor["dtype"].encode(), shape, data[slice(*tensor["data_offsets"])]]
    checksum = 0
    for piece in pieces:
        for (word,) in struct.iter_unpack("<Q", struct.pack("<Q", len(piece)) + piece + bytes(-len(piece) % 8)):
            checksum = splitmix64(checksum ^ word)
    metadata["checksum"] = f"{checksum:016x}"
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data
