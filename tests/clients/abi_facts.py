"""Prints what a set of HDF5 headers says about every name that stock's headers declare.

Usage: abi_facts.py STOCK_INCLUDE INCLUDE [COMPILER_FLAG...]

There is one line a fact, so two runs can be compared with diff. Types are printed as C++ mangles
them, which ignores typedefs and parameter names.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

INCLUDES = "#include <hdf5.h>\n#include <hdf5_hl.h>\n#include <H5PLextern.h>\n"
RELEASES = ("16", "18", "110", "112", "114", "200")

# Stock's build settings and the workings of its own macros, which are no part of the API.
PRIVATE_HEADERS = ("H5pubconf.h", "H5api_adpt.h")
PRIVATE_MACROS = re.compile(
    r"\w+_(H|wrap)|H5_(NO_EXPAND|VERS_STR_\w+|(UN)?LIKELY|HAVE_BUILTIN_EXPECT)"
)
# Stock's H5FD_MIRROR does not compile; the others are not expressions.
WITHOUT_VALUE = re.compile(r"H5FD_MIRROR|H5OPEN|H5E_(BEGIN|END)_TRY|H5PLUGIN_DLL")

PROBE = r"""
#include <cstddef>
#include <iostream>
#include <typeinfo>
#define TYPE(label, ...) std::cout << label " type " << typeid(__VA_ARGS__).name() << '\n'
#define VALUE(label, ...) std::cout << label " = " << (__VA_ARGS__) << '\n'
#define LIST(label, ...) { int all[] = __VA_ARGS__; for (int one : all) VALUE(label, one); }
"""


@dataclass
class Names:
    """The names that a set of headers declares."""

    macros: list[str] = field(default_factory=list)
    function_macros: list[str] = field(default_factory=list)
    symbols: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    enumerators: list[str] = field(default_factory=list)
    members: list[tuple[str, str]] = field(default_factory=list)


def preprocess(flags: list[str], source: str) -> str:
    """Runs the C preprocessor on the HDF5 headers followed by `source`."""
    command = ["cc", "-E", "-x", "c", *flags, "-"]
    return subprocess.check_output(command, input=INCLUDES + source, text=True)


def statements(text: str) -> Iterator[str]:
    """Splits C at the semicolons that are outside braces."""
    depth = start = 0
    for mark in re.finditer("[{};]", text):
        depth += {"{": 1, "}": -1, ";": 0}[mark[0]]
        if mark[0] == ";" and depth == 0:
            yield text[start : mark.start()].strip()
            start = mark.end()


def declared_name(statement: str) -> str:
    """The name in a declaration of one thing."""
    declarator = statement.rpartition("}")[2]
    match = re.search(r"\(\*(\w+)\)|(\w+)\s*(?:\((?!\*)|\[|$)", declarator)
    assert match, statement
    return match[1] or match[2]


def body(statement: str) -> str:
    """What lies between the outermost braces, if any."""
    return statement.partition("{")[2].rpartition("}")[0]


def member_paths(members: str) -> Iterator[str]:
    """Every member of a structure, nested ones as outer.inner."""
    for statement in statements(members):
        name = declared_name(statement)
        yield name
        yield from (f"{name}.{inner}" for inner in member_paths(body(statement)))


def add_declaration(names: Names, statement: str) -> None:
    """Notes the names in one top-level declaration."""
    tagged = re.match(r"(?:struct|enum) (\w+)\s*(\{|$)", statement)
    name = tagged[1] if tagged else declared_name(statement)
    (names.types if tagged or statement.startswith("typedef") else names.symbols).append(name)
    if re.match(r"(typedef )?enum\b", statement):
        names.enumerators += re.findall(r"(?:^|,)\s*(\w+)", body(statement))
    else:
        names.members += [(name, path) for path in member_paths(body(statement))]


def read_names(flags: list[str]) -> Names:
    """Collects the names from the preprocessor's output."""
    names, code, header = Names(), [], ""
    for line in preprocess(["-dD", *flags], "").splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            header = Path(marker[1]).name
        elif not header.startswith(("H5", "hdf5")) or header in PRIVATE_HEADERS:
            continue
        elif macro := re.match(r"#define (\w+)(\()?", line):
            if not PRIVATE_MACROS.fullmatch(macro[1]):
                (names.function_macros if macro[2] else names.macros).append(macro[1])
        elif not line.startswith("#"):
            code.append(re.sub(r"__attribute__ ?\(\(.*?\)\)\)", "", line))
    for statement in statements(" ".join(code)):
        add_declaration(names, statement)
    return names


def expansions(flags: list[str], macros: list[str]) -> dict[str, str]:
    """What each macro expands to, or its own name if it is not defined."""
    source = "".join(f'"{macro}" @ {macro}\n' for macro in macros)
    return dict(re.findall(r'^"(\w+)" @ ?(.*)$', preprocess(["-P", *flags], source), re.M))


def macro_probes(names: Names, flags: list[str]) -> Iterator[str]:
    """Statements that print each macro's value, or the globals or names it stands for."""
    declared = {*names.symbols, *names.types}
    for macro in names.macros + names.function_macros:
        yield f'#ifndef {macro}\nVALUE("{macro}", "missing")\n#endif\n'
    for macro, text in expansions(flags, names.macros).items():
        if text == macro or WITHOUT_VALUE.fullmatch(macro):
            continue
        if found := re.findall(r"\b(?!H5_lib)\w+_g\b", text):
            yield f'VALUE("{macro}", "{" ".join(found)}")'
        elif text in declared:
            yield f'VALUE("{macro}", "{text}")'
        elif "{" in text:
            yield f'LIST("{macro}", {macro})'
        elif macro.endswith("_AS_MPI_TYPE"):
            yield f'VALUE("{macro}", {macro} == MPI_UINT64_T)'
        else:
            yield f'VALUE("{macro}", {macro}); TYPE("{macro}", {macro})'


def declaration_probes(names: Names) -> Iterator[str]:
    """Statements that print each prototype, enumerator and layout."""
    for name in names.symbols:
        yield f'TYPE("{name}", &{name})'
    for name in names.types:
        yield f'TYPE("{name}", {name}); VALUE("{name} size", sizeof({name}))'
    for name in names.enumerators:
        yield f'TYPE("{name}", {name}); VALUE("{name}", (long){name})'
    for name, path in names.members:
        yield f'TYPE("{name}.{path}", &(({name} *)0)->{path})'
        yield f'VALUE("{name}.{path} offset", offsetof({name}, {path}))'
    for version in ("1, 14, 6", "2, 1, 9", "2, 2, 0", "2, 2, 1", "2, 3, 0", "3, 0, 0"):
        for test in ("H5_VERSION_GE", "H5_VERSION_LE"):
            call = f"{test}({version})"
            yield f'VALUE("{call}", {call})'


def run_probes(flags: list[str], probes: list[str]) -> str:
    """Builds and runs a program of these statements. It needs no HDF5 library."""
    source = INCLUDES + PROBE + "int main() {\n" + ";\n".join(probes) + ";\n}\n"
    with tempfile.TemporaryDirectory() as folder:
        program = str(Path(folder) / "probe")
        command = ["c++", "-w", "-x", "c++", "-", "-x", "none", "-o", program, *flags]
        subprocess.run(command, input=source, text=True, check=True)
        return subprocess.check_output([program], text=True)


def versioned_facts(stock_flags: list[str], flags: list[str], names: Names) -> Iterator[str]:
    """What each unnumbered name means under each H5_USE_*_API, and with its own NAME_vers."""
    declared = {*names.symbols, *names.types}
    meanings = expansions(stock_flags, names.macros)
    versioned = [macro for macro, text in meanings.items() if text in declared]
    switches = [macro for macro in names.macros if macro.endswith("_vers")]
    settings = {f"H5_USE_{release}_API": [f"-DH5_USE_{release}_API"] for release in RELEASES}
    settings["all 1"] = [f"-D{switch}=1" for switch in switches]
    settings["1.6, all 2"] = ["-DH5_USE_16_API", *(f"-D{switch}=2" for switch in switches)]
    for label, defines in settings.items():
        for macro, text in expansions(flags + defines, versioned + switches).items():
            yield f"{label}: {macro} = {text}"


def main() -> None:
    """Prints the facts."""
    stock_include, include, *common = sys.argv[1:]
    stock_flags, flags = [f"-I{stock_include}", *common], [f"-I{include}", *common]
    names = read_names(stock_flags)
    probes = [*macro_probes(names, flags), *declaration_probes(names)]
    print(run_probes(flags, probes), end="")
    print(*versioned_facts(stock_flags, flags, names), sep="\n")


if __name__ == "__main__":
    main()
