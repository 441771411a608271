// Defines a C function in assembly, for ELF and Mach-O.
#pragma once

#ifdef __APPLE__
#define ASSEMBLY_FUNCTION(name, body) \
  __asm(".text\n.p2align 4\n.globl _" #name "\n_" #name ":\n" body "\n")
#else
#define ASSEMBLY_FUNCTION(name, body)                                            \
  __asm(".pushsection .text\n.p2align 4\n.globl " #name "\n.protected " #name \
        "\n.type " #name ", %function\n" #name ":\n" body "\n.popsection")
#endif
