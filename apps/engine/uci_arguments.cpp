#include "uci_arguments.hpp"

#include <map>

namespace chessrl::protocols {
namespace {

/// The words after `word`, and none if it is missing.
Words after(Words words, std::string_view word) {
    const auto found = std::ranges::find(words, word);
    return {found == words.end() ? found : found + 1, words.end()};
}

Words before(Words words, std::string_view word) { return {words.begin(), std::ranges::find(words, word)}; }

/// The stretch of the line that holds the words, with its own spacing.
std::string_view text_of(Words words) {
    return words.empty() ? std::string_view() : std::string_view(words.front().begin(), words.back().end());
}

constexpr std::array go_numbers{"wtime", "btime", "winc", "binc", "movestogo", "depth", "nodes", "mate", "movetime"};
constexpr std::array go_flags{"infinite", "ponder", "searchmoves"};

/// UGI numbers the players where UCI gives their colours.
std::string_view in_words_of_uci(std::string_view word) {
    static const std::map<std::string_view, std::string_view> of_ugi{
        {"p1time", "wtime"}, {"p2time", "btime"}, {"p1inc", "winc"}, {"p2inc", "binc"}};
    return of_ugi.contains(word) ? of_ugi.at(word) : word;
}

bool is_go_keyword(std::string_view word) {
    return std::ranges::count(go_numbers, in_words_of_uci(word)) > 0 || std::ranges::count(go_flags, word) > 0;
}

struct GoArguments {
    std::map<std::string_view, double> numbers;
    std::vector<std::string> moves;
};

GoArguments read_go(Words words, const AnyGame& game, const std::function<void(const std::string&)>& complain) {
    GoArguments given;
    std::vector<std::string> problems;
    std::string_view keyword;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string_view word = in_words_of_uci(words[i]);
        if (is_go_keyword(word)) keyword = word;
        if (std::ranges::count(go_numbers, word) > 0) {
            const std::string_view text = i + 1 < words.size() && !is_go_keyword(words[i + 1]) ? words[++i] : "";
            const auto value = parse_real(text);
            if (!value)
                problems.push_back(fmt::format("{} needs a number, not {}, so it counts as 0", word, quote(text)));
            given.numbers.emplace(word, value.value_or(0));
        } else if (word != keyword && keyword == "searchmoves") {
            try {
                given.moves.push_back(game->usual_move(word));
            } catch (const Error&) {
                problems.push_back(fmt::format("searchmoves passes over {}, which is no legal move", quote(word)));
            }
        } else if (word != keyword) {
            problems.push_back(fmt::format("go passes over the unknown word {}", quote(word)));
        }
    }
    if (given.moves.empty() && std::ranges::count(words, "searchmoves") > 0)
        complain("searchmoves lists no legal move, so all are searched");
    for (const std::string& problem : std::span(problems).first(std::min<std::size_t>(problems.size(), 10)))
        complain(problem);
    return given;
}

}  // namespace

PositionCommand::PositionCommand(Words words) : moves(after(words, "moves")) {
    const Words first = before(words, "moves");
    if (std::ranges::count(first, "startpos") > 0) return;
    start = text_of(after(first, "fen"));
    if (start->empty()) fail("position needs startpos or a FEN");
}

Engine::Order parse_go(Words words, const AnyGame& game, std::int64_t overhead,
                       const std::function<void(const std::string&)>& complain) {
    const GoArguments given = read_go(words, game, complain);
    const auto number = [&](std::string_view name, double most = 1e15) -> std::optional<std::int64_t> {
        if (!given.numbers.contains(name)) return std::nullopt;
        return static_cast<std::int64_t>(std::clamp(given.numbers.at(name), -most, most));
    };
    // A limit of zero or less asks for the quickest answer, not for no limit.
    const auto limit = [&](std::string_view name, double most = 1e15) {
        const auto value = number(name, most);
        return value ? std::max<std::int64_t>(*value, 1) : 0;
    };

    Engine::Order order{.game = game, .only = given.moves};
    Limits& limits = order.limits;
    limits.depth = static_cast<int>(limit("depth", 1000));
    limits.mate = static_cast<int>(limit("mate", 1000));
    limits.nodes = limit("nodes");
    limits.movetime = limit("movetime");
    const bool white_moves = game->side_to_move() == white;
    const auto own = number(white_moves ? "wtime" : "btime");
    const auto other = number(white_moves ? "btime" : "wtime");
    const auto increment = number(white_moves ? "winc" : "binc");
    const bool limited = limits.depth > 0 || limits.mate > 0 || limits.nodes > 0 || limits.movetime > 0;
    // If only our own time is missing, a GUI is still waiting for a move: the opponent's time stands in for it.
    if (own || (!limited && (other || increment))) {
        const std::int64_t remaining =
            own ? *own : std::min<std::int64_t>(other.value_or(increment.value_or(0)), 10'000);
        limits.clock =
            GameClock{remaining, increment.value_or(0), number("movestogo").value_or(0), other.value_or(0), overhead};
    }
    order.ponder = std::ranges::count(words, "ponder") > 0;
    order.infinite = std::ranges::count(words, "infinite") > 0 || (!limited && !limits.clock && !order.ponder);
    return order;
}

std::pair<std::string, std::string> parse_option(Words words) {
    const Words name = before(after(words, "name"), "value");
    return {lower_case(join(std::vector<std::string>(name.begin(), name.end()), " ")),
            std::string(text_of(after(words, "value")))};
}

}  // namespace chessrl::protocols
