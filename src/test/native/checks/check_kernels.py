"""Checks the Metal kernels without Apple's compiler.

Usage: check_kernels.py CLANG JOINED-SOURCE

clang checks types and address spaces. What it does not know about Metal is checked here: buffer
indices, parameters without an attribute, pointers without an address space, and threadgroup memory.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

MAX_BUFFERS = 31
MAX_THREADGROUP_BYTES = 32 * 1024

KERNEL = re.compile(r"^kernel void (\w+)\((.*?)\) \{$(.*?)^\}$", re.DOTALL | re.MULTILINE)
THREADGROUP_VARIABLE = re.compile(r"\bthreadgroup (\w+) \w+((?:\[[^]]+\])*);")
# The kernels write * and & next to a type, and with spaces around them as operators.
POINTER_OR_REFERENCE = re.compile(r"(?:(\w+) )?(?:const )?\b\w+[*&] \w+")
SPACES = {"device", "constant", "threadgroup", "thread"}


def lint(source: str) -> Iterator[str]:
    if re.search(r"\blong long\b", source):
        yield "Metal has no long long"
    for declaration in POINTER_OR_REFERENCE.finditer(source):
        if declaration[1] not in SPACES:
            yield f"'{declaration[0]}' has no address space"
    kernels = KERNEL.findall(source)
    if not kernels or len(kernels) != len(re.findall(r"\bkernel\b", source)):
        yield "a kernel is not laid out as this check and the emulator expect"
    for name, parameters, body in kernels:
        indices = [int(index) for index in re.findall(r"\[\[buffer\((\d+)\)\]\]", parameters)]
        if indices != list(range(min(len(indices), MAX_BUFFERS))):
            yield f"{name}: buffers {indices} do not count up from 0 to below {MAX_BUFFERS}"
        for parameter in parameters.split(","):
            is_buffer = parameter.split()[0] in ("device", "constant")
            if "[[" not in parameter or is_buffer != ("[[buffer" in parameter):
                yield f"{name}: '{parameter.strip()}' has the wrong attribute, or none"
        if len(THREADGROUP_VARIABLE.findall(body)) != len(re.findall(r"\bthreadgroup\b", body)):
            yield f"{name}: a threadgroup variable is not declared as this check expects"


def memory_assertions(source: str) -> Iterator[str]:
    """Has clang add up each kernel's threadgroup memory, since sizes are constant expressions."""
    for name, _, body in KERNEL.findall(source):
        sizes = [f"sizeof({kind}{extent})" for kind, extent in THREADGROUP_VARIABLE.findall(body)]
        total = " + ".join(sizes or ["0"])
        yield f'static_assert({total} <= {MAX_THREADGROUP_BYTES}, "{name}: threadgroup memory");\n'


def main(clang: str, path: str) -> int:
    source = re.sub(r"//.*", "", Path(path).read_text())
    problems = list(lint(source))
    for problem in problems:
        print(f"error: {problem}", file=sys.stderr)
    command = [
        *(clang, "-x", "clcpp", "-cl-std=clc++2021", "-cl-no-stdinc", "-fsyntax-only", "-Xclang"),
        "-cl-ext=-all,+__opencl_c_int64,+__opencl_c_generic_address_space",
        *("-Wall", "-Wextra", "-Wshorten-64-to-32", "-Werror", f"-I{Path(__file__).parent}", "-"),
    ]
    checked = source + "".join(memory_assertions(source))
    if subprocess.run(command, input=checked, text=True, check=False).returncode != 0 or problems:
        return 1
    print(f"{len(KERNEL.findall(source))} kernels pass the address-space check and the lint")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
