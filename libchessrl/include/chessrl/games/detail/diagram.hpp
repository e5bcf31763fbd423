#pragma once

#include <string>
#include <string_view>

namespace chessrl {

/// A cell is this number times its rank, plus its file.
constexpr int cells_in_a_rank(int files) { return files > 8 ? files : 8; }

/// A board for a terminal. `letters` has one for each cell, and `file_names` one for each file. With `turned`, the
/// board is seen from the other side.
std::string board_diagram(std::string_view letters, std::string_view file_names, int ranks, bool turned);

}  // namespace chessrl
