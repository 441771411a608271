"""Compares the host's selectors and constants with RoboVM's bindings of Apple's headers.

Usage: check_selectors.py JAVAP ROBOVM-COCOATOUCH-JAR SELECTORS-H

A selector must exist on its receiver, with a result and arguments that travel the same way.
"""

import functools
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# How each of the host's types appears in a JVM descriptor, once classes are reduced to letters.
SHAPES = {
    "void": "V",
    "bool": "Z",
    "Unsigned": "J",
    "uint64_t": "J",
    "void*": "J",
    "const void*": "J",
    "const char*": "J",
    "Id": "O",
    "Id*": "P",
    "Size": "S",
}

ENUMERATIONS = {"MTLResourceOptions", "MTLLanguageVersion", "MTLCommandBufferStatus"}

# RoboVM reaches these by hand-written code that has no annotation to compare with.
UNANNOTATED = {"NSObject alloc", "NSString initWithUTF8String:", "NSString UTF8String"}

METHOD = re.compile(r"descriptor: (\(\S+)\n((?: {4}.*\n)*)")


@functools.cache
def disassemble(javap: str, jar: str, name: str) -> str:
    package = "metal" if name.startswith("MTL") else "foundation"
    command = [javap, "-J-XX:TieredStopAtLevel=1", "-v", "-p", "-cp", jar]
    command.append(f"org.robovm.apple.{package}.{name}")
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def shape_of_descriptor(descriptor: str) -> str:
    def letter(match: re.Match[str]) -> str:
        name = match[1].rsplit("/", 1)[-1]
        if name.endswith("Ptr"):
            return "P"
        if name == "MTLSize":
            return "S"
        return "J" if name in ENUMERATIONS else "O"

    return re.sub(r"L([^;]+);", letter, descriptor)


def shapes_in(bindings: str, selector: str) -> set[str]:
    return {
        shape_of_descriptor(descriptor)
        for descriptor, details in METHOD.findall(bindings)
        if f'selector="{selector}"' in details
    }


def value_in(bindings: str, member: str) -> int | None:
    """Reads the constant that the class initializer passes to a member's constructor."""
    pattern = rf"(?:lconst_(\d)|// long (\d+)l)\n.*invokespecial.*\n.*putstatic.*Field {member}:"
    match = re.search(pattern, bindings)
    return int(match[1] or match[2]) if match else None


def check(javap: str, jar: str, header: str) -> Iterator[str]:
    selectors = re.findall(r'^SELECTOR\(\w+, (\w+), "(.+)", (.+?)\((.*)\)\);$', header, re.MULTILINE)
    constants = re.findall(r"^CONSTANT\(\w+, (\w+), (\w+), (\w+)\);$", header, re.MULTILINE)
    entries = re.findall(r"^(?:SELECTOR|CONSTANT)\(", header, re.MULTILINE)
    if not selectors or len(selectors) + len(constants) != len(entries):
        yield "an entry is not laid out as this check expects"
    for receiver, selector, result, arguments in selectors:
        parameters = "".join(SHAPES[kind] for kind in arguments.split(", ") if kind)
        shape = f"({parameters}){SHAPES[result]}"
        if len(parameters) != selector.count(":"):
            yield f"{selector} is given {len(parameters)} arguments"
        if f"{receiver} {selector}" in UNANNOTATED:
            continue
        found = shapes_in(disassemble(javap, jar, receiver), selector)
        if selector == "init":  # RoboVM takes the new object as a bare address.
            found = {candidate.replace(")J", ")O") for candidate in found}
        if shape not in found:
            yield f"{receiver} {selector}: the host has {shape}, the bindings {found or 'no such selector'}"
    for kind, member, value in constants:
        expected = value_in(disassemble(javap, jar, kind), member)
        if expected != int(value, 0):
            yield f"{kind} {member}: the host has {value}, the bindings {expected}"
    print(f"Compared {len(selectors) - len(UNANNOTATED)} selectors and {len(constants)} constants")


def main(javap: str, jar: str, header: str) -> int:
    problems = list(check(javap, jar, Path(header).read_text()))
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
