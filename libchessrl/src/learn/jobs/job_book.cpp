#include "learn/jobs/job_book.hpp"

namespace chessrl {

AnyBook open_job_book(std::string_view game, const std::filesystem::path& path, bool chess960, Random order,
                      const std::filesystem::path& checkpoint, const JobOptions& options) try {
    // A job that began with its whole book in memory goes on so, since parts would give another order.
    const std::string held = from_leader(options.cluster, [&]() -> std::string {
        if (path.empty() || !options.resume || !TensorFile::is_library_file(checkpoint)) return "parts";
        for (const auto& [key, text] : TensorFile::load(checkpoint).metadata) {
            if (text.find(Book<Chess>::mark_of_parts) != std::string::npos) return "parts";
        }
        return "whole";
    });
    const std::size_t most = held == "whole" ? BookOptions::max_openings : BookOptions::usual_part;
    return for_game<JobGames>(game).open_book(path, order, {.shuffled = chess960, .most = most, .stop = options.stop});
} catch (const Interrupted&) {
    fail("stopped while reading the openings, so nothing has changed");
}

}  // namespace chessrl
