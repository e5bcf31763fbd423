#pragma once

#include <string_view>

namespace chessrl::protocols {

/// Writes a whole line to standard output, and flushes it. Any thread may call it.
void say(std::string_view line);

}  // namespace chessrl::protocols
