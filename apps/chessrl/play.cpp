#include <chessrl/games/record.hpp>

#include <iostream>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

constexpr const char* help = "Type a move, or: moves, undo, fen, resign, quit.";

/// Reads lines until the game has changed. Returns the outcome if the human ends it.
template <Game G>
std::optional<Outcome> human_turn(GameState<G>& game, int first_ply, std::ostream& out) {
    out << '\n' << G::diagram(game.position(), game.side_to_move());
    for (std::string line; out << "Your move: " << std::flush, std::getline(std::cin, line);) {
        const std::string word = lower_case(trim(line));
        if (word == "quit" || word == "exit") return Outcome{};
        if (word == "resign") return Outcome{win_for(!game.side_to_move()), "resignation"};
        if (word == "fen") {
            out << G::format_position(game.position()) << '\n';
        } else if (word == "moves") {
            for (const auto move : game.legal_moves()) out << G::record_move(game.position(), move) << ' ';
            out << '\n';
        } else if (word == "undo" && game.plies() >= first_ply + 2) {
            game.take_back(2);
            return std::nullopt;
        } else if (word == "undo" || word == "help" || word.empty()) {
            out << (word == "undo" ? "There is no move to take back." : help) << '\n';
        } else {
            try {
                game.play(trim(line));
                return std::nullopt;
            } catch (const Error& error) {
                out << error.what() << '\n';
            }
        }
    }
    return Outcome{};
}

template <Game G>
void play(const CommonArguments& common, const PlayerArguments& arguments, const Player<G>& player, Color human) {
    std::ostream& out = common.json ? std::cerr : std::cout;
    GameState<G> game = game_from<G>(common, arguments.position);
    if (Random random(arguments.seed); common.chess960 && !arguments.position.fen && game.plies() == 0) {
        game.reset(start_position<G>(true, random));
    }
    const int first_ply = game.plies();
    const auto agent = player.make_agent({});
    agent->new_game(arguments.seed);
    out << help << '\n';

    Outcome outcome;
    while (!(outcome = game.outcome()).over()) {
        if (game.side_to_move() != human) {
            const auto move = agent->choose({game, limits_from(arguments.limits, {.movetime = 500})}).best();
            out << one_line(player.name) << " plays " << G::record_move(game.position(), move) << '\n';
            game.play(move);
        } else if (const auto ended = human_turn(game, first_ply, out)) {
            outcome = *ended;
            break;
        }
    }
    const std::array<std::string, 2> names{"Human", player.name};
    const std::string record = format_record(game, {"chessrl play", "-", names[human], names[!human], outcome});
    JsonObject json;
    json.add("result", result_token(outcome.result))
        .add("outcome", outcome.reason)
        .add("fen", G::format_position(game.position()));
    print_result(common.json, json.add("record", record),
                 fmt::format("\n{}\n{}", G::diagram(game.position(), human), trim(record)));
}

}  // namespace

void run_play(const CommonArguments& common, const PlayerArguments& arguments, const std::string& color) {
    const std::string side = lower_case(color);
    if (side != "white" && side != "w" && side != "black" && side != "b")
        fail("--color must be white or black, not {}", quote(color));
    PlayerSpec spec(arguments.player);
    use_device(common.device, {&spec});
    with_chosen_game(common, {spec},
                     [&]<class G>(G) { play(common, arguments, spec.player<G>(), side[0] == 'w' ? white : black); });
}

}  // namespace chessrl::cli
