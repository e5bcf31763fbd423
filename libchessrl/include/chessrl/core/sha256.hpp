#pragma once

#include <string>
#include <string_view>

namespace chessrl {

/// In hexadecimal. Part of `chessrl::chessrl`, not of the engine.
std::string sha256(std::string_view bytes);

}  // namespace chessrl
