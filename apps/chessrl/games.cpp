#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

void run_games(const CommonArguments& common, const Paths& paths, bool summary) {
    RecordFiles files(paths, print_note);
    const std::function print_game = [&](const AnyGame& game, const RawRecord& record) {
        const std::string fen = game->position();
        const std::string_view result = result_token(record.result);
        print_result(common.json, {{"result", result}, {"plies", game->plies()}, {"fen", fen}},
                     fmt::format("{:<8}{:>4} plies  {}", result, game->plies(), fen));
        return true;
    };
    const GameEntry& rules = common.game ? find_game(*common.game) : game_of(files);
    rules.read_games(files, summary ? nullptr : print_game);
    print_result(common.json, {{"games", files.games()}, {"skipped", files.skipped()}},
                 fmt::format("{} games, {} skipped", files.games(), files.skipped()));
}

}  // namespace chessrl::cli
