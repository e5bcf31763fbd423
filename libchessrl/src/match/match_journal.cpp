#include <chessrl/core/detail/files.hpp>
#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/match/detail/match_journal.hpp>

#include <set>

// A journal is a line of text with the hash of its terms, and then an entry for each pair: the size of its contents,
// those contents, and the start of their hash. An entry that a crash has cut short is dropped.

namespace chessrl {
namespace {

constexpr std::string_view journal_mark = "chessrl match journal 1 ";
constexpr std::size_t check_size = 8;
constexpr std::uint64_t max_entry_bytes = 64 << 20;

std::string check_of(std::string_view contents) { return sha256(contents).substr(0, check_size); }

std::string journal_heading(std::string_view game, std::span<const PlayerSpec> players, const MatchOptions& options) {
    Sha256 hash;
    hash.add(fmt::format("{} {}", game, detail::terms_text(options)));
    for (const PlayerSpec& player : players) hash.add(fmt::format("\n{} {}", player.name(), player.identity()));
    if (!options.openings.empty()) {
        // The size of the sample of a large book follows the pairs.
        hash.add(std::to_string(std::max(BookOptions::usual_part, std::size_t{2} * options.pairs)));
        hash.add(sha256_of_file(options.openings));
    }
    return fmt::format("{}{}\n", journal_mark, hash.finish());
}

/// One that has no pairs yet, as after an engine that did not start, is simply begun again.
AppendFile open_journal(const MatchJournal::Request& request, const std::string& heading) {
    const std::string start = read_start(request.file, heading.size() + 1);
    const std::string name = quote(request.file.string());
    const bool has_pairs = start.size() > heading.size();
    if (request.resume && request.force) fail("give resume or force, not both");
    if (!start.empty() && !start.starts_with(journal_mark))
        fail("{} holds something that no match wrote; pick another name", name);
    if (has_pairs && !request.resume && !request.force)
        fail("{} already holds a match; use --resume to go on with it, or --force to replace it", name);
    AppendFile file(request.file);
    if (!file.try_claim(/*alone=*/true)) fail("another match is writing to {}", name);
    if (request.force || !has_pairs) {
        file.truncate(0);
        file.append(heading);
    }
    return file;
}

}  // namespace

MatchJournal::MatchJournal(const Request& request, std::string_view game, std::span<const PlayerSpec> players,
                           const MatchOptions& options) {
    const std::string heading = journal_heading(game, players, options);
    file_ = open_journal(request, heading);
    if (read_start(request.file, heading.size()) != heading) {
        fail("cannot resume {}: its match had other players, names, options, limits, openings or another seed",
             quote(request.file.string()));
    }
    std::ifstream in = open_for_reading(request.file);
    std::size_t whole = heading.size();
    in.seekg(std::ssize(heading));
    std::uint64_t size = 0;
    for (std::string entry; in.read(reinterpret_cast<char*>(&size), sizeof size) && size <= max_entry_bytes;) {
        entry.resize(size + check_size);
        if (!in.read(entry.data(), std::ssize(entry)) || !entry.ends_with(check_of(entry.substr(0, size)))) break;
        ByteReader contents(std::as_bytes(std::span(entry)));
        const auto seed = contents.read<std::uint64_t>();
        detail::GamePair games = detail::read_pair(contents);
        for (MatchGame& played : games) played.is_resumed = true;
        const int pair = games[0].index / 2;
        earlier_[seed].emplace(pair, std::move(games));
        whole += sizeof size + entry.size();
    }
    file_->truncate(whole);
}

void MatchJournal::add(std::uint64_t seed, const detail::GamePair& games) const {
    if (!file_) fail("the journal is closed");
    Bytes contents;
    ByteWriter out(contents);
    out.write(seed);
    detail::write_pair(out, games);
    const std::string text(reinterpret_cast<const char*>(contents.data()), contents.size());
    const std::uint64_t size = text.size();
    file_->append(std::string(reinterpret_cast<const char*>(&size), sizeof size) + text + check_of(text));
}

namespace detail {

void write_pair(ByteWriter& out, const GamePair& games) {
    for (const MatchGame& game : games) {
        out.write(game.index);
        out.write(game.fingerprint);
        out.write(game.verdict.culprit);
        out.write(game.verdict.outcome.result);
        for (const std::string_view text : std::initializer_list<std::string_view>{
                 game.verdict.outcome.reason, game.verdict.complaint, game.warning, game.record})
            out.write_list(text);
    }
}

GamePair read_pair(ByteReader& in) {
    static std::mutex mutex;
    static std::set<std::string> reasons;  // an outcome's reason must last as a literal does
    const std::scoped_lock lock(mutex);
    GamePair games;
    for (MatchGame& game : games) {
        game.index = in.read<int>();
        game.fingerprint = in.read<std::uint64_t>();
        game.verdict.culprit = in.read<Color>();
        game.verdict.outcome.result = in.read<Result>();
        std::string reason;
        for (std::string* text : {&reason, &game.verdict.complaint, &game.warning, &game.record}) in.read_list(*text);
        game.verdict.outcome.reason = *reasons.insert(reason).first;
    }
    return games;
}

std::string terms_text(const MatchOptions& options) {
    const auto& [allowances, rules, margin] = match_terms(options);
    return fmt::format("{} {} {} {} {} {} {} {} {} {} {}", options.seed, options.random_starts, options.chess960,
                       allowances[0].text(), allowances[1].text(), rules.win_score, rules.win_moves, rules.draw_score,
                       rules.draw_moves, rules.draw_from_move, margin);
}

}  // namespace detail

}  // namespace chessrl
