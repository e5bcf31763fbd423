#include <chessrl/match/detail/reference_engines.hpp>

namespace chessrl {

UciPlayer ReferenceEngine::player() const {
    UciPlayer engine{.command = {std::string(program)},
                     .options_if_offered = {{"Threads", "1"},
                                            {"Number of Threads", "1"},
                                            {"Hash", "16"},
                                            {"OwnBook", "false"},
                                            {"Ponder", "false"},
                                            {"Move Overhead", "5"},
                                            {"MoveOverhead", "5"}}};
    if (without_network) engine.options.emplace_back("Use NNUE", "false");
    return engine;
}

std::string ReferenceEngine::title() const {
    return player().identify().name + (without_network ? " without its network" : "");
}

std::string expected_against_engines(double lead_over_bundled) {
    // About the Elo by which the bundled model leads each engine. The last two follow from the matches in
    // docs/benchmarks.md, and the others are estimates from those of a model that was about 100 Elo weaker.
    constexpr std::array<int, reference_engines.size()> bundled_leads{900, 900, 360, 40, -255};
    constexpr double even_within = 100;
    constexpr std::array verdicts{"beat", "play about evenly with", "lose to"};
    std::array<std::vector<std::string>, verdicts.size()> groups;
    for (std::size_t index = 0; const ReferenceEngine& engine : reference_engines) {
        const double lead = lead_over_bundled + bundled_leads[index++];
        const std::size_t unless_ahead = lead < -even_within ? 2 : 1;
        groups[lead > even_within ? 0 : unless_ahead].emplace_back(engine.name);
    }
    std::vector<std::string> parts;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        if (!groups[group].empty()) parts.push_back(fmt::format("{} {}", verdicts[group], join(groups[group], ", ")));
    }
    return fmt::format("Going by the bundled model's matches at {} s, expect it to {}.", ReferenceEngine::time_control,
                       join(parts, "; to "));
}

const ReferenceEngine& find_reference_engine(std::string_view name) {
    std::vector<std::string> names;
    for (const ReferenceEngine& engine : reference_engines) {
        if (engine.name == name) return engine;
        names.emplace_back(engine.name);
    }
    fail("unknown engine {}; the engines are {}, and uci:COMMAND runs any other", quote(name), join(names, ", "));
}

}  // namespace chessrl
