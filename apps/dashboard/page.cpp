#include "page.hpp"

// clang-format off
#define CHESSRL_EMBED(name, file)                                                                                 \
    asm(".pushsection .rodata\n" #name "_begin: .incbin \"" CHESSRL_PAGE "/" file "\"\n" #name "_end:\n.popsection"); \
    extern "C" [[gnu::visibility("hidden")]] const char name##_begin[], name##_end[];
// clang-format on

CHESSRL_EMBED(page_html, "index.html")
CHESSRL_EMBED(page_script, "main.js")
CHESSRL_EMBED(page_style, "style.css")

namespace chessrl::dashboard {

std::array<PageFile, 3> page_files() {
    return {{{"/", "text/html; charset=utf-8", {page_html_begin, page_html_end}},
             {"/main.js", "text/javascript; charset=utf-8", {page_script_begin, page_script_end}},
             {"/style.css", "text/css; charset=utf-8", {page_style_begin, page_style_end}}}};
}

}  // namespace chessrl::dashboard
