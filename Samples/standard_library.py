"""Turn the interfaces of the installed Linux toolchain's standard library into ones for arm64 iOS."""

import re
from collections.abc import Iterator

TRIPLE = "arm64-apple-ios15.0"

# arm64 has no 80-bit floating point. Where a body uses it in passing, 64 bits stand in.
NARROWED = (
    ("CLongDouble = Swift.Float80", "CLongDouble = Swift.Double"),
    ("Float16(Float80(value))", "Float16(Double(value))"),
    ("Builtin.fptrunc_FPIEEE80_FPIEEE64(value)", "value"),
    ("FPIEEE80", "FPIEEE64"),
)
# All but the first have another form on Darwin, which SDK/Swift/Swift.additions gives.
NOT_ON_IOS = re.compile(
    r"\b(Float80|(class |extension Swift\.)__VaListBuilder"
    r"|func (_bridgeAnythingToObjectiveC|_diagnoseUnavailableCodeReached|_stdlib_isOSVersionAtLeast_AEIC))\b"
)
KEYWORD = re.compile(r"\b(case|class|deinit|enum|extension|func|init|let|protocol|struct|subscript|typealias|var)\b")
STRING_LITERAL = re.compile(r'"(?:[^"\\]|\\.)*"')
MEMBER_INDENT = 2


def nesting(line: str) -> int:
    """How many more braces the line opens than it closes."""
    code = STRING_LITERAL.sub("", line)
    return code.count("{") - code.count("}")


def is_attribute(line: str) -> bool:
    return line.lstrip().startswith("@") and not KEYWORD.search(line)


def is_unavailable(line: str) -> bool:
    """Whether the line starts a type or member that iOS lacks. Deeper lines are statements."""
    indent = len(line) - len(line.lstrip())
    return indent <= MEMBER_INDENT + 1 and bool(NOT_ON_IOS.search(line) and KEYWORD.search(line))


def skip_body(first: str, rest: Iterator[str]) -> None:
    depth = nesting(first)
    while depth > 0:
        depth += nesting(next(rest))


def mended(attributes: list[str], declaration: str) -> list[str]:
    """Linux prints two attributes in a way that only a Darwin target rejects."""
    if not declaration.endswith("{"):
        attributes = [line for line in attributes if "@backDeployed" not in line]
    if re.search(r"@_implements\(.*, Failure\)", " ".join([*attributes, declaration])):
        attributes = [re.sub(r"@available\(.*\)", "@available(iOS 18.0, *)", line) for line in attributes]
    return attributes


def flags_for_ios(line: str) -> str:
    line = re.sub(r"-target \S+-linux-gnu", f"-target {TRIPLE}", line)
    line = line.replace("-disable-objc-interop", "-enable-objc-interop")
    return line.replace(" -static", "")


def for_ios(interface: str) -> str:
    for wide, narrow in NARROWED:
        interface = interface.replace(wide, narrow)
    result: list[str] = []
    attributes: list[str] = []
    lines = iter(interface.splitlines())
    for line in lines:
        if is_attribute(line):
            attributes.append(line)
            continue
        if line.startswith("// swift-module-flags:"):
            result.append(flags_for_ios(line))
        elif is_unavailable(line):
            skip_body(line, lines)
        else:
            result += [*mended(attributes, line), line]
        attributes = []
    return "\n".join(result) + "\n"
