#include "genfens.hpp"

#include <chessrl/engine.hpp>

#include "../engine/uci.hpp"

namespace chessrl::uci {

OpeningGenerator::OpeningGenerator(protocols::Words arguments, bool chess960) : chess960_(chess960) {
    if (arguments.size() < 5 || arguments[1] != "seed" || arguments[3] != "book")
        fail("write genfens N seed S book FILE, with None for no book");
    Setting("the count", count_, "").assign(arguments[0]);
    Setting("seed", seed_, "").assign(arguments[2]);
    const std::string path(arguments[4].begin(), arguments.back().end());
    if (path == "None") return;
    if (arguments[4] == "None") fail("genfens takes nothing after its book, and was given {}", quote(arguments[5]));
    for (const char* packed : {".zst", ".gz", ".zip"}) {
        if (lower_case(path).ends_with(packed)) fail("genfens reads only a plain book, so unpack {}", quote(path));
    }
    std::ifstream in = open_for_reading(path);
    const BookKind kind = lower_case(path).ends_with(".pgn") ? BookKind::games : BookKind::positions;
    // OpenBench sets no option for its books of Chess960.
    const BookOptions options{.shuffled = chess960,
                              .may_be_shuffled = true,
                              .most = std::max<std::size_t>(BookOptions::usual_part, count_),
                              .seed = seed_};
    book_ = in_context("book " + quote(path), [&] { return read_book<Chess>(in, kind, options).positions; });
}

void OpeningGenerator::run(const Player<Chess>& player, const SearchSignals& signals) const {
    constexpr int widest_score = 400;
    constexpr int most_attempts = 1000;
    const auto agent = player.make_agent({.hash_bytes = 1 << 18});
    Random random(seed_);
    int attempts = 0;
    for (std::uint64_t done = 0; done < count_ && !signals.stop;) {
        if (++attempts > most_attempts) fail("genfens found no even start in {} attempts", most_attempts);
        GameState<Chess> game(book_.empty() ? start_position<Chess>(chess960_, random) : random.pick(book_));
        const int plies = (book_.empty() ? 8 : 4) + static_cast<int>(random.below(2));
        play_random_plies(game, plies, random);
        if (game.outcome().over()) continue;

        agent->new_game(random.next());
        if (std::abs(agent->choose({game, {.nodes = 1000}}).score) > widest_score) continue;
        protocols::say_note("genfens " + chess::to_fen(game.position()));
        ++done;
        attempts = 0;
    }
}

}  // namespace chessrl::uci
