#pragma once

#include <array>
#include <string>
#include <string_view>

namespace chessrl {

/// A board for a terminal. `letters` has one for each cell, `8 * rank + file`, and `file_names` one for each file. With
/// `turned`, the board is seen from the other side.
std::string board_diagram(const std::array<char, 64>& letters, std::string_view file_names, int ranks, bool turned);

}  // namespace chessrl
