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
    """`change` edits the header in place."""
    header, data = parts(contents)
    tensors = [data[slice(*header[name]["data_offsets"])] for name in sorted(header) if name != "__metadata__"]
    change(header)
    header["__metadata__"]["checksum"] = "0" * 16
    text = json.dumps(header, separators=(",", ":")).encode()
    checksum = 0
    for part in [text, *tensors]:
        for (word,) in struct.iter_unpack("<Q", part + bytes(-len(part) % 8)):
            checksum = splitmix64(checksum ^ word)
    text = text.replace(b'"checksum":"' + b"0" * 16, f'"checksum":"{checksum:016x}'.encode())
    return struct.pack("<Q", len(text)) + text + data
