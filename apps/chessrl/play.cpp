
#include <iostream>
#include <random>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

constexpr const char* help = "Type a move, or: moves, undo, fen, resign, quit.";

/// Reads lines until the game has changed. Returns the outcome if the human ends it.
std::optional<Outcome> human_turn(GameInProgress& game, int first_ply, std::ostream& out) {
    out << '\n' << game.diagram(game.side_to_move());
    for (std::string line; out << "Your move: " << std::flush, std::getline(std::cin, line);) {
        const std::string word = lower_case(trim(line));
        if (word == "quit" || word == "exit") return Outcome{};
        if (word == "resign") return Outcome{win_for(!game.side_to_move()), "resignation"};
        if (word == "fen") {
            out << game.position() << '\n';
        } else if (word == "moves") {
            for (const std::string& move : game.legal_moves()) out << game.record_move(move) << ' ';
            out << '\n';
        } else if (word == "undo" && game.plies() >= first_ply + 2) {
            game.undo();
            game.undo();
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

Color side_called(std::string_view given, const SideNames& names) {
    for (const Color color : {white, black}) {
        const std::string name = lower_case(names[color]);
        if (lower_case(given) == name || lower_case(given) == name.substr(0, 1)) return color;
    }
    fail("--color must be {} or {}, not {}", lower_case(names[white]), lower_case(names[black]), quote(given));
}

}  // namespace

void run_play(const CommonArguments& common, const PlayerArguments& arguments,
              const std::optional<std::string>& color) {
    PlayerSpec player = player_from(arguments, /*meets_person=*/true);
    const std::uint64_t seed = arguments.seed ? *arguments.seed : std::random_device()();
    use_device(common.device, {&player});
    const GameEntry& rules = chosen_game(common, {&player, 1});
    const Color human = color ? side_called(*color, rules.about().side_names) : white;

    AnyGame game = game_from(rules, common, arguments.position);
    if (common.chess960 && !arguments.position.fen && game->plies() == 0) game = rules.shuffled_start(Random(seed));
    const int first_ply = game->plies();
    AnyAgent agent = rules.agent(player);
    agent.new_game(seed);

    std::ostream& out = common.json ? std::cerr : std::cout;
    out << help << '\n';
    Outcome outcome;
    while (!(outcome = game->outcome()).over()) {
        if (game->side_to_move() != human) {
            const std::string move = agent.choose(game, limits_from(arguments.limits, {.movetime = 500})).line[0];
            out << one_line(player.name()) << " plays " << game->record_move(move) << '\n';
            game->play(move);
        } else if (const auto ended = human_turn(*game, first_ply, out)) {
            outcome = *ended;
            break;
        }
    }

    const std::array<std::string, 2> names{"Human", player.name()};
    const std::string record = game->record({"chessrl play", "-", names[human], names[!human], outcome});
    print_result(common.json,
                 {{"result", result_token(outcome.result)},
                  {"outcome", outcome.reason},
                  {"fen", game->position()},
                  {"record", record}},
                 fmt::format("\n{}\n{}", game->diagram(human), trim(record)));
}

}  // namespace chessrl::cli
