"""Writes the streams beside this file with Apple's reference encoder (the Python package lzfse), and their hashes."""

import hashlib
import random
from pathlib import Path

import lzfse

source = random.Random(1)
words = [source.randbytes(source.randrange(1, 12)).hex().encode() for _ in range(300)]


def prose(count):
    return b" ".join(source.choices(words, k=count))


noise = source.randbytes(700)
contents = {
    "stored": source.randbytes(100),
    "lzvn": prose(120) + noise[:300] + bytes(700) + noise[:300] + b"abcabcXabcabcYabcabcZ" * 3,
    "entropy": prose(400) + noise + bytes(5000) + noise,
    # Several blocks, with matches that reach back over 250 kB, past the decoder's flushes.
    "long": prose(14_000) + (noise + bytes(250_000)) * 10,
}
folder = Path(__file__).parent
for name, content in contents.items():
    (folder / f"{name}.lzfse").write_bytes(lzfse.compress(content))
sums = [f"{hashlib.sha256(content).hexdigest()} {name}\n" for name, content in contents.items()]
(folder / "sha256.txt").write_text("".join(sums))
