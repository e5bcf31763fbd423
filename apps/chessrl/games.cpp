#include <chessrl/data/record_files.hpp>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

void run_games(const CommonArguments& common, const Paths& paths, bool summary) {
    RecordFiles files(paths, print_note);
    with_game(common.game.value_or(files.game()), [&]<class G>(G) {
        GameState<G> game;
        while (const RawRecord* record = files.next(game)) {
            if (summary) continue;
            const std::string fen = G::format_position(game.position());
            const std::string_view result = result_token(record->result);
            print_result(common.json, JsonObject().add("result", result).add("plies", game.plies()).add("fen", fen),
                         fmt::format("{:<8}{:>4} plies  {}", result, game.plies(), fen));
        }
    });
    print_result(common.json, JsonObject().add("games", files.games()).add("skipped", files.skipped()),
                 fmt::format("{} games, {} skipped", files.games(), files.skipped()));
}

}  // namespace chessrl::cli
