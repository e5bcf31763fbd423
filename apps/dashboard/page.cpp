#include "page.hpp"

#include "core/embed.hpp"

CHESSRL_EMBED(page_html, CHESSRL_PAGE "/index.html")
CHESSRL_EMBED(page_script, CHESSRL_PAGE "/main.js")
CHESSRL_EMBED(page_style, CHESSRL_PAGE "/style.css")

namespace chessrl::dashboard {

std::array<PageFile, 3> page_files() {
    return {{{"/", "text/html; charset=utf-8", {page_html_begin, page_html_end}},
             {"/main.js", "text/javascript; charset=utf-8", {page_script_begin, page_script_end}},
             {"/style.css", "text/css; charset=utf-8", {page_style_begin, page_style_end}}}};
}

}  // namespace chessrl::dashboard
