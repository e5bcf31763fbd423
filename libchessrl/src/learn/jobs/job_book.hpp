#pragma once

#include <chessrl/data/detail/books.hpp>
#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/learn/jobs/detail/job_driver.hpp>

namespace chessrl {

/// The book of a job that keeps its state in `checkpoint`. Only `resume`, `stop` and `cluster` of the options are read.
Book<Chess> open_job_book(const std::filesystem::path& path, bool chess960, Random order,
                          const std::filesystem::path& checkpoint, const JobOptions& options);

}  // namespace chessrl
