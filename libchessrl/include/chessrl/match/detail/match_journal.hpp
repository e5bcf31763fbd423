#pragma once

#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/match/detail/player_spec.hpp>
#include <chessrl/match/match.hpp>

#include <map>

namespace chessrl {

/// A file that gets each pair of a match or a tournament as it ends, so that a killed program loses none.
class MatchJournal {
public:
    struct Request {
        std::filesystem::path file{};
        /// Go on with the journal that is there, if any; or replace it.
        bool resume = false;
        bool force = false;
    };

    /// Throws if the file is no journal, is in use, or is one of other players or terms. The pairs, the threads and a
    /// sequential test are no terms, so a resumed match may have others.
    MatchJournal(const Request& request, std::string_view game, std::span<const PlayerSpec> players,
                 const MatchOptions& options);

    /// The pairs of an earlier call by their numbers. The matches of a tournament differ in their seeds.
    [[nodiscard]] std::map<int, detail::GamePair> take(std::uint64_t seed) { return std::exchange(earlier_[seed], {}); }
    void add(std::uint64_t seed, const detail::GamePair& games) const;
    /// Lets another match have the file, even while copies of the options still point here.
    void close() { file_.reset(); }

private:
    std::optional<AppendFile> file_;
    std::map<std::uint64_t, std::map<int, detail::GamePair>> earlier_;
};

namespace detail {

/// A pair as a journal holds it, and as ranks send it.
void write_pair(ByteWriter& out, const GamePair& games);
GamePair read_pair(ByteReader& in);

/// All the options that decide a match's games, as text. It lacks the openings' file.
std::string terms_text(const MatchOptions& options);

}  // namespace detail

}  // namespace chessrl
