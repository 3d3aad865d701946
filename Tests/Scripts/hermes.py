"""A small assembler of Hermes bytecode, since no compiler is packaged. Its opcodes are ipascan's own table."""

import hashlib
import struct
from dataclasses import dataclass, field
from pathlib import Path

TABLE = Path(__file__).parents[2] / "Sources/Formats/Hermes/opcodes.txt"
FORMATS = {"r": "B", "R": "I", "1": "B", "2": "H", "4": "I", "j": "b", "J": "i", "i": "i", "d": "d"}
REGISTERS = 24

Operand = int | str
Instruction = tuple[Operand, ...]


@dataclass
class Function:
    """An instruction is its name and its operands. A text stands for its string's number, or in a jump for a label,
    which is an instruction of its name alone that ends in a colon."""

    name: str
    parameter_count: int
    code: list[Instruction]


@dataclass
class Assembler:
    version: int
    functions: list[Function] = field(default_factory=list)
    strings: dict[str, int] = field(default_factory=dict)
    values: bytearray = field(default_factory=bytearray)
    keys: bytearray = field(default_factory=bytearray)
    shapes: bytearray = field(default_factory=bytearray)
    items: bytearray = field(default_factory=bytearray)

    def __post_init__(self) -> None:
        rows = [line.split() for line in TABLE.read_text().splitlines() if line and not line.startswith("#")]
        rows = [row for row in rows if int(row[3]) <= self.version <= int(row[4])]
        self.opcodes = {row[0]: (number, row[1].strip("-")) for number, row in enumerate(rows)}
        self.is_v1 = self.version >= 98
        # The register of `this` for a call that does not list its arguments.
        self.receiver = REGISTERS - (8 if self.is_v1 else 7)

    def add(self, name: str, parameter_count: int, code: list[Instruction]) -> int:
        self.functions.append(Function(name, parameter_count, code))
        return len(self.functions) - 1

    def string(self, text: str) -> int:
        return self.strings.setdefault(text, len(self.strings))

    def serialize(self, part: bytearray, literals: list[Operand | None]) -> int:
        start = len(part)
        for literal in literals:
            if literal is None or isinstance(literal, bool):
                part.append({None: 0x01, True: 0x11, False: 0x21}[literal])
            elif isinstance(literal, str):
                part += struct.pack("<BI", 0x41, self.string(literal))
            else:
                part += struct.pack("<Bi", 0x71, literal)
        return start

    def array(self, register: int, items: list[Operand | None]) -> Instruction:
        start = self.serialize(self.values if self.is_v1 else self.items, items)
        return ("NewArrayWithBufferLong", register, len(items), len(items), start)

    def object(self, register: int, constants: dict[str, Operand], **computed: int) -> list[Instruction]:
        """`computed` gives a register for each property that is no constant."""
        entries: dict[str, Operand | None] = {**constants, **dict.fromkeys(computed)}
        keys = self.serialize(self.keys, list(entries))
        values = self.serialize(self.values, list(entries.values()))
        if not self.is_v1:
            made: Instruction = ("NewObjectWithBufferLong", register, len(entries), len(entries), keys, values)
            return [made, *[("PutByIdLong", register, value, 0, name) for name, value in computed.items()]]
        self.shapes += struct.pack("<II", keys, len(entries))
        made = ("NewObjectWithBufferLong", register, len(self.shapes) // 8 - 1, values)
        return [
            made,
            *[("PutOwnBySlotIdx", register, value, list(entries).index(name)) for name, value in computed.items()],
        ]

    def encode(self, code: list[Instruction]) -> bytes:
        result = bytearray()
        labels: dict[Operand, int] = {}
        jumps: list[tuple[int, Operand]] = []
        for name, *operands in code:
            if str(name).endswith(":"):
                labels[str(name)[:-1]] = len(result)
                continue
            opcode, letters = self.opcodes[str(name)]
            if letters.startswith("J"):
                jumps.append((len(result), operands[0]))
                operands[0] = 0
            numbers = [self.string(operand) if isinstance(operand, str) else operand for operand in operands]
            result += struct.pack("<B" + "".join(FORMATS[letter] for letter in letters), opcode, *numbers)
        for start, label in jumps:
            struct.pack_into("<i", result, start + 1, labels[label] - start)
        return bytes(result)

    def string_tables(self) -> tuple[bytes, bytes, bytes]:
        entries, long_entries, storage = bytearray(), bytearray(), bytearray()
        for text in self.strings:
            is_wide = not text.isascii()
            data = text.encode("utf-16-le" if is_wide else "ascii")
            offset, length = len(storage), len(data) >> is_wide
            if length >= 255:
                long_entries += struct.pack("<II", offset, length)
                offset, length = len(long_entries) // 8 - 1, 255
            entries += struct.pack("<I", is_wide | offset << 1 | length << 24)
            storage += data
        return bytes(entries), bytes(long_entries), bytes(storage)

    def headers(self, function: Function, offset: int, size: int, large_offset: int) -> tuple[bytes, bytes]:
        """The header in the table, and the large one that it points to if its fields do not fit."""
        name, count, flags = self.string(function.name), function.parameter_count + 1, 2
        if not self.is_v1:
            if size < 1 << 15 and name < 1 << 17:
                return struct.pack("<III3xB", offset | count << 25, size | name << 15, REGISTERS << 25, flags), b""
            small = struct.pack("<III3xB", large_offset & 0xFFFF, 0, large_offset >> 16, 32)
            return small, struct.pack("<7I2xBx", offset, count, size, name, large_offset, REGISTERS, 0, flags)
        if size < 1 << 14 and name < 8:
            return struct.pack("<IIB2xB", offset | count << 25, size | name << 14, REGISTERS, flags), b""
        small = struct.pack("<II3xB", large_offset & 0xFFFFFF, large_offset >> 24 << 14, 32)
        tail = "4xB3x" if self.version == 98 else "3xB"
        return small, struct.pack("<8I" + tail, offset, count, 0, size, name, 0, 0, REGISTERS, flags)

    def assemble(self, entry: int) -> bytes:
        bodies = [self.encode(function.code) for function in self.functions]
        for function in self.functions:
            self.string(function.name)
        entries, long_entries, storage = self.string_tables()
        literals = [self.values, self.keys, self.shapes] if self.is_v1 else [self.items, self.keys, self.values]
        kinds = struct.pack("<I", len(self.strings))
        tables = b"".join(aligned(bytes(part)) for part in [kinds, entries, long_entries, storage, *literals])
        code = aligned(b"".join(bodies))
        offset = 128 + len(bodies) * (12 if self.is_v1 else 16) + len(tables)
        end_of_code = offset + len(code)
        small_headers, large_headers = bytearray(), bytearray()
        for function, body in zip(self.functions, bodies, strict=True):
            small, large = self.headers(function, offset, len(body), end_of_code + len(large_headers))
            small_headers += small
            large_headers += large
            offset += len(body)

        debug_offset, empty_debug_info = end_of_code + len(large_headers), bytes(28)
        counts = [len(bodies), 1, 0, len(self.strings), len(long_entries) // 8, len(storage)]
        counts += [0] * (2 if self.version < 89 else 4)
        counts += [len(literals[0]), len(literals[1]), len(literals[2]) // (8 if self.is_v1 else 1)]
        counts += [0] * (4 if self.is_v1 else 3) + [debug_offset]
        size = debug_offset + len(empty_debug_info) + 20
        header = struct.pack(f"<QI20xII{len(counts)}I", 0x1F1903C103BC1FC6, self.version, size, entry, *counts)
        content = header.ljust(128, b"\0") + small_headers + tables + code + large_headers + empty_debug_info
        return content + hashlib.sha1(content).digest()


def aligned(part: bytes) -> bytes:
    return part + bytes(-len(part) % 4)
