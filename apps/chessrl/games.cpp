#include <chessrl/core/input.hpp>
#include <chessrl/games/record_reader.hpp>

#include <iostream>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

std::string game_of_records(const std::string& path) {
    const std::string name = lower_case(std::filesystem::path(path).filename().string());
    if (name.find(".pdn") != std::string::npos) return std::string(Draughts::name);
    std::error_code ignored;
    RawRecord first;
    if (std::filesystem::is_regular_file(path, ignored)) {  // a pipe cannot be read twice
        const auto in = open_input(path);
        RecordScanner(*in).next(first);
    }
    return std::string(first.tag("GameType").value_or("0") != "0" ? Draughts::name : Chess::name);
}

void run_games(const CommonArguments& common, const std::vector<std::string>& files, bool summary) {
    std::size_t games = 0;
    std::size_t skipped = 0;
    for (const std::string& file : files) {
        const auto where = [&](std::size_t line) { return fmt::format("{}:{}", one_line(file), line); };
        const std::size_t before = games + skipped;
        const auto read = [&]<class G>(G) {
            const auto on_game = [&](const GameState<G>& game, const RawRecord& record) {
                ++games;
                if (summary) return;
                const std::string fen = G::format_position(game.position());
                print_result(
                    common.json,
                    JsonObject().add("result", result_token(record.result)).add("plies", game.plies()).add("fen", fen),
                    fmt::format("{:<8}{:>4} plies  {}", result_token(record.result), game.plies(), fen));
            };
            const auto on_skipped = [&](std::size_t line, const std::string& cause) {
                ++skipped;
                std::cerr << fmt::format("{}: skipped: {}\n", where(line), cause);
            };
            const auto on_warning = [&](std::size_t line, const std::string& cause) {
                std::cerr << fmt::format("{}: warning: {}\n", where(line), cause);
            };
            read_records<G>(*open_input(file), {on_game, on_skipped, on_warning});
        };
        in_context(quote(file), [&] { with_game(common.game ? *common.game : game_of_records(file), read); });
        if (games + skipped == before) std::cerr << fmt::format("{}: warning: it holds no game\n", one_line(file));
    }
    print_result(common.json, JsonObject().add("games", games).add("skipped", skipped),
                 fmt::format("{} games, {} skipped", games, skipped));
}

}  // namespace chessrl::cli
