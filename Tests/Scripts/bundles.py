"""A React Native bundle of any number of sign-in screens, as source and as bytecode. Both say the same."""

from hermes import Assembler, Instruction

# A library that logs a token, which is not the app's fault.
LIBRARY = """__d(function(g,r,i,a,m,e,d){var n="RNCAsyncStorage";e.trace=function(t){console.log(t.accessToken)}},0,[]);
"""
SCREEN = """__d(function(g,r,i,a,m,e,d){var s=r(d[0]);function signIn(t){var u="http://api.shop.dev/in?word=";\
if(t.retry)u="http://api.shop.dev/again?word=";fetch(u+t.password,{method:"POST",body:t.name},0,0);\
s.default.setItem("session-NUMBER",JSON.stringify({kind:"session",token:t.token}));console.log(t.name)}\
e.signIn=signIn;e.screen={placeholder:"Your pass phrase",apiKey:"q8Zr2LmX7vTn4Kd9Wb3Hs6Yc"}},NUMBER,[0]);
"""
# What most of a bundle is: code with no source and no sink. It has no mark of a library, so it is all analysed.
HELPER = """e.shapeNUMBER=function(t,n){var o=t.size;if(t.round)o=o+n.margin;\
return s.layout({kind:"boxNUMBER",width:o},n)};"""
HELPERS = 40


def source(screen_count: int, helper_count: int = 0) -> bytes:
    def screen_source(number: int) -> str:
        helpers = "".join(HELPER.replace("NUMBER", f"{number}x{index}") for index in range(helper_count))
        return SCREEN.replace("e.signIn=", helpers + "e.signIn=").replace("NUMBER", str(number))

    screens = [screen_source(number + 1) for number in range(screen_count)]
    return "".join([LIBRARY, *screens, "__r(1);\n"]).encode()


def get(result: int, base: int, name: str) -> Instruction:
    return ("GetByIdLong", result, base, 0, name)


def text(result: int, value: str) -> Instruction:
    return ("LoadConstStringLongIndex", result, value)


def call_global(owner: str, method: str, argument: int) -> list[Instruction]:
    """Its result is in register 4."""
    return [("GetGlobalObject", 3), get(3, 3, owner), get(4, 3, method), ("Call2", 4, 4, 3, argument)]


def module(file: Assembler, code: list[Instruction]) -> int:
    """Its environment is in register 0, and its exports in register 1."""
    environment: Instruction = ("CreateFunctionEnvironment", 0, 1) if file.is_v1 else ("CreateEnvironment", 0)
    return file.add("", 7, [environment, ("LoadParam", 1, 6), *code, ("LoadConstUndefined", 0), ("Ret", 0)])


def export(file: Assembler, name: str, register: int) -> Instruction:
    return ("PutByIdLooseLong" if file.is_v1 else "PutByIdLong", 1, register, 0, name)


def library(file: Assembler) -> int:
    trace = file.add(
        "", 1, [("LoadParam", 1, 1), get(1, 1, "accessToken"), *call_global("console", "log", 1), ("Ret", 4)]
    )
    return module(file, [text(2, "RNCAsyncStorage"), ("CreateClosureLongIndex", 2, 0, trace), export(file, "trace", 2)])


def helper(file: Assembler, name: str) -> list[Instruction]:
    code: list[Instruction] = [
        ("LoadParam", 1, 1), ("LoadParam", 2, 2), get(3, 1, "size"), get(4, 1, "round"), ("JmpFalseLong", "lay", 4),
        get(4, 2, "margin"), ("Add", 3, 3, 4), ("lay:",), *file.object(4, {"kind": "box" + name}, width=3),
        ("GetParentEnvironment" if file.is_v1 else "GetEnvironment", 0, 0), ("LoadFromEnvironment", 0, 0, 0),
        get(1, 0, "layout"), ("Call3", 0, 1, 0, 4, 2), ("Ret", 0),
    ]  # fmt: skip
    return [("CreateClosureLongIndex", 2, 0, file.add("", 2, code)), export(file, "shape" + name, 2)]


def screen(file: Assembler, number: int, helper_count: int) -> int:
    this = file.receiver
    code: list[Instruction] = [
        ("LoadParam", 1, 1), text(2, "http://api.shop.dev/in?word="), get(3, 1, "retry"), ("JmpFalseLong", "send", 3),
        text(2, "http://api.shop.dev/again?word="), ("send:",),
        get(3, 1, "password"), ("Add", this - 1, 2, 3), get(3, 1, "name"),
        *file.object(this - 2, {"method": "POST"}, body=3),
        ("LoadConstZero", this - 3), ("LoadConstZero", this - 4), ("LoadConstUndefined", this),
        ("GetGlobalObject", 3), get(3, 3, "fetch"), ("Call", 3, 3, 5),
        get(3, 1, "token"), *file.object(2, {"kind": "session"}, token=3), *call_global("JSON", "stringify", 2),
        ("GetParentEnvironment" if file.is_v1 else "GetEnvironment", 0, 0), ("LoadFromEnvironment", 2, 0, 0),
        get(2, 2, "default"), get(3, 2, "setItem"), text(5, f"session-{number}"), ("Call3", 3, 3, 2, 5, 4),
        get(1, 1, "name"), *call_global("console", "log", 1), ("LoadConstUndefined", 0), ("Ret", 0),
    ]  # fmt: skip
    code = [
        ("LoadParam", 2, 2), ("LoadParam", 3, 7), ("LoadConstZero", 4), ("GetByVal", 3, 3, 4),
        ("LoadConstUndefined", 4), ("Call2", 2, 2, 4, 3), ("StoreToEnvironment", 0, 0, 2),
        ("CreateClosureLongIndex", 2, 0, file.add("signIn", 1, code)), export(file, "signIn", 2),
        *file.object(2, {"placeholder": "Your pass phrase", "apiKey": "q8Zr2LmX7vTn4Kd9Wb3Hs6Yc"}),
        export(file, "screen", 2),
    ]  # fmt: skip
    for index in range(helper_count):
        code += helper(file, f"{number}x{index}")
    return module(file, code)


def bytecode(screen_count: int, version: int, helper_count: int = 0) -> bytes:
    file = Assembler(version)
    code: list[Instruction] = [
        ("GetGlobalObject", 1),
        ("LoadConstUndefined", 0),
        text(2, "Größe"),
        text(2, "long " * 60),
    ]
    for number in range(screen_count + 1):
        factory = screen(file, number, helper_count) if number else library(file)
        code += [get(2, 1, "__d"), ("CreateClosureLongIndex", 3, 0, factory), ("LoadConstInt", 4, number)]
        code += [file.array(5, [0] if number else []), ("Call4", 2, 2, 0, 3, 4, 5)]
    code += [get(2, 1, "__r"), ("LoadConstInt", 3, 1), ("Call2", 2, 2, 0, 3), ("Ret", 2)]
    return file.assemble(file.add("global", 0, code))
