#pragma once

#include <chessrl/core/error.hpp>
#include <chessrl/core/input.hpp>
#include <chessrl/core/line_reader.hpp>
#include <chessrl/core/text.hpp>
#include <chessrl/search/yardsticks.hpp>

namespace chessrl {

/// Reads one position a line, as EPD or FEN, from a plain or compressed file. Blank lines and lines that start with
/// `#` are passed over. A bad line, or a position where the game is over, is an error that names the line.
template <Game G>
std::vector<typename G::Position> read_openings(const std::filesystem::path& path, bool shuffled = false) {
    constexpr std::size_t max_line = 1 << 16;
    constexpr std::size_t max_openings = 10'000'000;
    return in_context("openings " + quote(path.string()), [&] {
        const auto in = open_input(path);
        LineReader lines(*in, max_line);
        std::vector<typename G::Position> openings;
        for (std::string line; lines.next(line);) {
            const std::string plain = plain_typography(line);
            const std::string_view text = trim(plain);
            if (text.empty() || text.starts_with('#')) continue;
            in_context(fmt::format("line {}", lines.number()), [&] {
                if (openings.size() == max_openings) fail("there are more than {} positions", max_openings);
                openings.push_back(parse_position<G>(text, shuffled));
                const Outcome outcome = GameState<G>(openings.back()).outcome();
                if (outcome.over()) fail("the game is already over ({})", outcome.reason);
            });
        }
        if (openings.empty()) fail("the file holds no position");
        return openings;
    });
}

/// Eight random plies after which `depth:2` finds neither side a small piece ahead.
template <Game G>
GameState<G> balanced_opening(Random random, bool shuffled = false) {
    constexpr int max_tries = 1000;
    MinimaxAgent<G> judge(2);
    GameState<G> game;
    for (int tries = 0; tries < max_tries; ++tries) {
        play_random_opening(game, 8, shuffled, random);
        auto moves = game.legal_moves();
        if (std::abs(judge.keep_best(game, moves)) < 50) break;
    }
    return game;
}

}  // namespace chessrl
