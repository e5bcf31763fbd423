// UCI, and UGI, which differs from it in a few words.
#include "match/engine_protocol.hpp"

namespace chessrl {
namespace {

class UciLines final : public ProtocolLines {
public:
    /// `sides` is what the names of the two clocks start with.
    UciLines(std::string name, std::array<std::string_view, 2> sides)
        : name_(std::move(name)), accepted_(name_ + "ok"), sides_(sides) {}

    [[nodiscard]] Exchange greeting() const override { return {name_, accepted_}; }
    void read_identity(std::string_view line, UciIdentity& identity) const override { identity.read(line); }
    [[nodiscard]] SettingValues options_for(std::string_view /*game*/, const UciIdentity& /*identity*/) const override {
        return {};
    }
    [[nodiscard]] std::string set_option(const std::string& name, const std::string& value) const override {
        return fmt::format("setoption name {} value {}", name, value);
    }
    [[nodiscard]] Exchange ping() const override { return {"isready", "readyok"}; }
    [[nodiscard]] std::string new_game() const override { return name_ + "newgame"; }

    [[nodiscard]] std::vector<std::string> search(const AnyRequest& request) const override {
        const AnyGame& game = request.game;
        // Engines of a game may differ in how they write a position, and all know the start.
        const bool is_usual = name_ == "ugi" && game->start() == AnyGame(game->name())->start();
        std::string position = is_usual ? "position startpos" : "position fen " + game->start();
        if (game->plies() > 0) position += " moves " + join(game->moves(), " ");
        return {position, go_line(request)};
    }

    void read_search(std::string_view line, SearchReport& report) const override {
        const std::vector<std::string_view> words = split_words(line);
        if (words[0] == "bestmove") report.move = words.size() > 1 ? words[1] : "";
        if (words[0] != "info") return;
        SearchReport next = report;
        bool is_exact = true;
        for (std::size_t i = 1; i < words.size() && words[i] != "string"; ++i) {
            if (words[i] == "lowerbound" || words[i] == "upperbound") is_exact = false;
            const auto number = i + 1 < words.size() ? parse_integer(words[i + 1]) : std::nullopt;
            if (!number) continue;
            const auto within = [&](int limit) {
                return static_cast<int>(std::clamp<std::int64_t>(*number, -limit, limit));
            };
            if (words[i] == "multipv" && *number > 1) return;  // the score is of another move than the best
            if (words[i] == "depth") next.depth = within(1000);
            if (words[i] == "nodes") next.nodes = std::max<std::int64_t>(*number, 0);
            if (words[i] == "cp") next.score = within(max_evaluation);
            // An engine is only asked where it has a move, so it is not mated, whatever it says.
            if (words[i] == "mate" && *number != 0)
                next.score = (*number > 0 ? win_score + 1 : -win_score) - 2 * within(1000);
        }
        if (!is_exact) next.score = report.score;
        report = next;
    }

    [[nodiscard]] std::string move_of(const AnyGame& game, const std::string& written) const override {
        return game->usual_move(written);
    }

private:
    [[nodiscard]] std::string go_line(const AnyRequest& request) const {
        const Limits& limits = request.limits;
        std::string command = "go";
        if (limits.depth > 0) command += fmt::format(" depth {}", limits.depth);
        if (limits.nodes > 0) command += fmt::format(" nodes {}", limits.nodes);
        if (limits.movetime > 0) command += fmt::format(" movetime {}", limits.movetime);
        if (const auto& clock = limits.clock) {
            const bool white_moves = request.game->side_to_move() == white;
            std::array times{clock->remaining, clock->opponent_remaining};
            std::array increments{clock->increment, clock->opponent_increment};
            if (!white_moves) {
                std::ranges::reverse(times);
                std::ranges::reverse(increments);
            }
            command += fmt::format(" {0}time {2} {1}time {3} {0}inc {4} {1}inc {5}", sides_[white], sides_[black],
                                   times[0], times[1], increments[0], increments[1]);
            if (clock->moves_to_go > 0) command += fmt::format(" movestogo {}", clock->moves_to_go);
        }
        if (!request.only.empty()) command += " searchmoves";
        for (const std::string& move : request.only) command += " " + move;
        return command;
    }

    std::string name_;
    std::string accepted_;
    std::array<std::string_view, 2> sides_;
};

}  // namespace

const ProtocolLines& ProtocolLines::of(Protocol protocol) {
    static const UciLines uci("uci", {"w", "b"});
    static const UciLines ugi("ugi", {"p1", "p2"});
    return protocol == Protocol::hub ? hub_lines() : protocol == Protocol::ugi ? ugi : uci;
}

}  // namespace chessrl
