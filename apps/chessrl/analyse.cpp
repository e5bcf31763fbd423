#include "arguments.hpp"
#include "output.hpp"
#include "signals.hpp"

namespace chessrl::cli {
namespace {

Json side_json(const SideAnalysis& side) {
    return {{"name", side.name},         {"moves", side.moves},
            {"accuracy", side.accuracy}, {"inaccuracies", side.inaccuracies},
            {"mistakes", side.mistakes}, {"blunders", side.blunders}};
}

void print_analysis(const CommonArguments& common, const Analysis& analysis, const std::filesystem::path& out) {
    Json json{{"games", analysis.games.size()},
              {"moves", analysis.total(&SideAnalysis::moves)},
              {"inaccuracies", analysis.total(&SideAnalysis::inaccuracies)},
              {"mistakes", analysis.total(&SideAnalysis::mistakes)},
              {"blunders", analysis.total(&SideAnalysis::blunders)},
              {"skipped", analysis.skipped}};
    std::string text = "Game  Side   Accuracy    ?!     ?    ??  Player\n";
    for (std::size_t number = 1; const auto& sides : analysis.games) {
        json["sides"].push_back({{"white", side_json(sides[white])}, {"black", side_json(sides[black])}});
        for (const Color color : {white, black}) {
            const SideAnalysis& side = sides[color];
            text += fmt::format("{:>4}  {}  {:7.1f}% {:5} {:5} {:5}  {}\n",
                                color == white ? std::to_string(number++) : "", color == white ? "White" : "Black",
                                side.accuracy, side.inaccuracies, side.mistakes, side.blunders, one_line(side.name));
        }
    }
    text += fmt::format("{} is written. Games: {}, moves: {}.", one_line(out.string()), analysis.games.size(),
                        analysis.total(&SideAnalysis::moves));
    if (analysis.skipped > 0) text += fmt::format(" Bad games that were left out: {}.", analysis.skipped);
    print_result(common.json, json, text);
}

}  // namespace

void run_analyse(const CommonArguments& common, const AnalyseArguments& arguments) {
    const PlayerSpec player = players_from({{arguments.player}, arguments.options}, MatchArguments().engine_timeout)[0];
    AnalysisOptions options{.games = {arguments.games},
                            .out = arguments.out,
                            .game = common.game,
                            .threads = arguments.threads,
                            .force = arguments.force};
    options.limits = limits_from(arguments.limits, options.limits);
    options.limits.stop = &StopOnSignal::flag();
    const StopOnSignal signals;
    Analysis analysis;
    try {
        ProgressLine progress;
        options.notes = [&](const std::string& note) { progress.note(note); };
        options.on_progress = [&](std::uint64_t games, std::uint64_t positions) {
            if (progress.due()) progress.show(fmt::format("{} games and {} positions analysed", games, positions));
        };
        analysis = analyse_games(player, options);
    } catch (const Interrupted&) {
        fail("interrupted; nothing was written");
    }
    print_analysis(common, analysis, options.out);
}

}  // namespace chessrl::cli
