#include <chessrl/match/reference_engines.hpp>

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

const ReferenceEngine& find_reference_engine(std::string_view name) {
    std::vector<std::string> names;
    for (const ReferenceEngine& engine : reference_engines) {
        if (engine.name == name) return engine;
        names.emplace_back(engine.name);
    }
    fail("unknown engine {}; the engines are {}, and uci:COMMAND runs any other", quote(name), join(names, ", "));
}

}  // namespace chessrl
