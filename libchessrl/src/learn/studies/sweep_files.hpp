#pragma once

#include <chessrl/learn/studies/detail/sweep.hpp>

// The folders of a sweep's runs, and its tables and its plot.

namespace chessrl {

/// The path of a run within the sweep's folder.
std::string sweep_run_name(const SweepResult::Row& row, std::uint64_t seed);

/// Throws if the sweep would replace a file that no sweep wrote, or a table with one that lacks any of its results.
void refuse_to_lose_results(const SweepOptions& options, const SweepResult& result);

void write_sweep_files(const SweepResult& result);

/// The Elo of all seeds at one point of their curves.
Spread elo_at(const SweepResult::Row& row, std::size_t point);

}  // namespace chessrl
