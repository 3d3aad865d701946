"""Which cases each function of an unstripped binary belongs to."""

import re
import subprocess
from collections import defaultdict
from functools import cache
from pathlib import Path

CASE_NAME = re.compile(r"[Cc]ase(\d{4})")
ELSEWHERE = re.compile(r"^_show$|4show_4line")
SYMBOL = re.compile(r"^([0-9a-f]+) \(__TEXT,__text\) .*?(?:external|external\)) (.*)$", re.MULTILINE)
FUNCTION_OR_JUMP = re.compile(r"^([0-9a-f]+) <|^ *[0-9a-f]+:\s+bl?\s+0x([0-9a-f]+)", re.MULTILINE)


def output(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


@cache
def callees(binary: Path) -> dict[int, set[int]]:
    """Where each function calls or jumps to."""
    targets: dict[int, set[int]] = {}
    listing = output("llvm-objdump-19", "--disassemble", "--section=__text", "--no-show-raw-insn", binary)
    for start, target in FUNCTION_OR_JUMP.findall(listing):
        if start:
            current = targets.setdefault(int(start, 16), set())
        else:
            current.add(int(target, 16))
    return targets


def symbols(binary: Path) -> list[tuple[int, str]]:
    listing = output("llvm-nm-19", "--format=darwin", "--defined-only", binary)
    return [(int(address, 16), name) for address, name in SYMBOL.findall(listing)]


def sink_functions(binary: Path) -> list[int]:
    """The functions where carriers end. Each hands one string to its sink, and the other to `show`."""
    show = {address for address, name in symbols(binary) if ELSEWHERE.search(name)}
    return [function for function, targets in callees(binary).items() if targets & show]


def owners(binary: Path) -> list[tuple[int, list[int]]]:
    """Each function's address, in order, and its cases: those that it is named after, and those that call it.

    The second kind matters where the compiler has merged functions, or moved common code out of them.
    """
    graph = callees(binary)
    cases: dict[int, set[int]] = defaultdict(set)
    for address, name in symbols(binary):
        for number in map(int, CASE_NAME.findall(name)):
            worklist = [address]
            while worklist:
                function = worklist.pop()
                if function in graph and number not in cases[function]:
                    cases[function].add(number)
                    worklist += graph[function]
    return [(function, sorted(cases[function])) for function in sorted(graph)]
