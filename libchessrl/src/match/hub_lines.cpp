#include <chessrl/games/draughts/detail/hub_notation.hpp>

#include "match/engine_protocol.hpp"

namespace chessrl {
namespace {

class HubLines final : public ProtocolLines {
public:
    [[nodiscard]] Exchange greeting() const override { return {"hub", "wait"}; }

    void read_identity(std::string_view text, UciIdentity& identity) const override {
        const hub::Line line(text);
        if (line.command == "id" && line.has("name"))
            identity.name = one_line(trim(line["name"] + " " + line["version"]));
        if (line.command != "param" || identity.options.size() == UciIdentity::max_options) return;
        const std::string type = line["type"] == "int" ? "spin" : line["type"] == "bool" ? "check" : "string";
        identity.options.push_back(
            {line["name"], type, line["value"], parse_real(line["min"]), parse_real(line["max"]), line["values"]});
    }

    /// An engine that names no variants plays international draughts.
    [[nodiscard]] SettingValues options_for(std::string_view game, const UciIdentity& identity) const override {
        const std::string_view wanted = hub::variant_of(game);
        const UciIdentity::Option* variant = identity.find("variant");
        const std::string offered = variant == nullptr         ? "normal"
                                    : variant->choices.empty() ? variant->default_value
                                                               : variant->choices;
        if (std::ranges::count(split_words(offered), wanted) == 0)
            fail("the engine {} does not play the variant {}, but only {}", quote(identity.name), wanted,
                 quote(offered));
        return variant != nullptr ? SettingValues{{"variant", std::string(wanted)}} : SettingValues{};
    }

    [[nodiscard]] std::string set_option(const std::string& name, const std::string& value) const override {
        return "set-param" + hub::argument("name", name) + hub::argument("value", value);
    }
    [[nodiscard]] Exchange start() const override { return {"init", "ready"}; }
    [[nodiscard]] Exchange ping() const override { return {"ping", "pong"}; }
    [[nodiscard]] std::string new_game() const override { return "new-game"; }

    /// The protocol cannot limit a search to some moves.
    [[nodiscard]] std::vector<std::string> search(const AnyRequest& request) const override {
        const AnyGame start(request.game->name(), request.game->start());
        std::string position = "pos pos=" + hub::format_position(start);
        if (request.game->plies() > 0)
            position += hub::argument("moves", join(hub::format_line(start, request.game->moves()), " "));

        const Limits& limits = request.limits;
        const auto seconds = [](std::int64_t milliseconds) { return static_cast<double>(milliseconds) / 1000; };
        std::string level = "level";
        if (limits.depth > 0) level += fmt::format(" depth={}", limits.depth);
        if (limits.nodes > 0) level += fmt::format(" nodes={}", limits.nodes);
        if (limits.movetime > 0) level += fmt::format(" move-time={:.3f}", seconds(limits.movetime));
        if (const auto& clock = limits.clock) {
            // The engine adds the increment before its move, where the referee adds it afterwards.
            const std::int64_t increment = std::min(clock->increment, clock->remaining);
            if (clock->moves_to_go > 0) level += fmt::format(" moves={}", clock->moves_to_go);
            level += fmt::format(" time={:.3f} inc={:.3f}", seconds(clock->remaining - increment), seconds(increment));
        }
        return {position, level, "go think"};
    }

    void read_search(std::string_view text, SearchReport& report) const override {
        const hub::Line line(text);
        if (line.command == "done") report.move = line["move"];
        if (line.command != "info") return;
        if (const auto depth = parse_unsigned(line["depth"]))
            report.depth = static_cast<int>(std::min<std::uint64_t>(*depth, 1000));
        report.nodes = parse_unsigned(line["nodes"]).value_or(report.nodes);
        if (const auto men = parse_real(line["score"])) {
            const auto score = static_cast<int>(std::lround(100 * std::clamp(*men, -100.0, 100.0)));
            report.score = std::abs(*men) > hub::least_win ? score + (score > 0 ? 1 : -1) * (win_score - 10000) : score;
        }
    }

    [[nodiscard]] std::string move_of(const AnyGame& game, const std::string& written) const override {
        return hub::parse_move(game, written);
    }
};

}  // namespace

const ProtocolLines& hub_lines() {
    static const HubLines lines;
    return lines;
}

}  // namespace chessrl
