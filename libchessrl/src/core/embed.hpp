#pragma once

// `CHESSRL_EMBED(name, "path")` puts a file into the program, as the bytes from `name_begin` to `name_end`. The
// assembler copies it in, which takes no time to compile. It must stand outside any namespace. Each file gets a section
// of its own, so that the linker can drop those that a program does not use.

// clang-format off
#ifdef _WIN32
#define CHESSRL_READ_ONLY(name, lines) ".section .rdata, \"dr\"\n" lines ".text"
#else
#define CHESSRL_READ_ONLY(name, lines) ".pushsection .rodata." #name ", \"a\"\n" lines ".popsection"
#endif
#define CHESSRL_EMBED(name, path)                                                   \
    asm(CHESSRL_READ_ONLY(name, #name "_begin: .incbin \"" path "\"\n" #name "_end:\n")); \
    _Pragma("GCC visibility push(hidden)")                                          \
    extern "C" const char name##_begin[], name##_end[];                             \
    _Pragma("GCC visibility pop")
// clang-format on
