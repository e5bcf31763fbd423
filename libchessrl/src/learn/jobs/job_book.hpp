#pragma once

#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/learn/jobs/detail/job_driver.hpp>
#include <chessrl/learn/jobs/detail/job_games.hpp>

namespace chessrl {

/// The book of a job that keeps its state in `checkpoint`. Only `resume`, `stop` and `cluster` of the options are read.
AnyBook open_job_book(std::string_view game, const std::filesystem::path& path, bool chess960, Random order,
                      const std::filesystem::path& checkpoint, const JobOptions& options);

}  // namespace chessrl
