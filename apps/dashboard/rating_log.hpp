#pragma once

#include <chessrl/chessrl.hpp>

namespace chessrl::dashboard {

/// Adds a row to the file of ratings in a run's folder, from which the page draws its curve. `sha256` is that of the
/// saved model, which gets only one row. It is empty for weights that were only passing by. Throws if the file is
/// someone else's, or cannot be written.
void log_rating(const std::filesystem::path& folder, std::uint64_t step, double seconds, const RatedPlayer& rating,
                const std::string& sha256 = "");

}  // namespace chessrl::dashboard
