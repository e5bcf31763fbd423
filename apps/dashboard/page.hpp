#pragma once

#include <array>
#include <string_view>

namespace chessrl::dashboard {

struct PageFile {
    const char* path;
    const char* type;
    std::string_view contents;
};

/// The page, which is built into the program.
std::array<PageFile, 3> page_files();

}  // namespace chessrl::dashboard
