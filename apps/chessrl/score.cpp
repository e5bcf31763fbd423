#include <chessrl/chessrl.hpp>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {
namespace {

/// `key` names the share, and `unit` what was tried.
void print_score(const CommonArguments& common, const Score& score, const char* key, const char* unit) {
    const auto json_of = [&](const Hits& hits) -> Json {
        const Interval interval = hits.interval();
        return {{key, hits.share()},
                {fmt::format("{}_low", key), interval.low},
                {fmt::format("{}_high", key), interval.high},
                {"margin", interval.half_width()},
                {unit, hits.tried}};
    };
    const auto text_of = [&](const Hits& hits) {
        const auto [low, high] = hits.interval();
        return fmt::format("{:5.1f}% of {} {} (95% interval {:.1f}% to {:.1f}%)", 100 * hits.share(), hits.tried, unit,
                           100 * low, 100 * high);
    };
    std::string text = fmt::format("{:<11}{}", key, text_of(score.all));
    Json json = json_of(score.all);
    json["bands"] = Json::array();
    for (const auto& [low, hits] : score.bands) {
        const int high = low + Score::band_width - 1;
        json["bands"].emplace_back(Json{{"low", low}, {"high", high}}).update(json_of(hits));
        text += fmt::format("\n{:>4}-{:<6}{}", low, high, text_of(hits));
    }
    print_result(common.json, json, text);
}

Score measure(CommonArguments common, const ScoreArguments& arguments) {
    PlayerSpec spec(arguments.player);
    for (const std::string& option : arguments.options) spec.set_option(option);
    use_device(common.device, {&spec});
    ProgressLine progress;
    ScoreOptions options{.count = arguments.count, .seed = arguments.seed, .threads = arguments.threads};
    options.filter = arguments.filter;
    options.limits = limits_from(arguments.limits, options.limits);
    options.on_progress = [&](const Score& so_far) {
        if (progress.due()) progress.show(fmt::format("{:.1f}% of {}", 100 * so_far.all.share(), so_far.all.tried));
    };
    if (arguments.puzzles) {
        if (common.game.value_or(std::string(Chess::name)) != Chess::name) fail("puzzles are for chess");
        const Player<Chess> player = spec.player<Chess>();
        PuzzleReader puzzles(*arguments.puzzles, common.chess960);
        return score_puzzles(player, puzzles, options);
    }
    if (common.chess960) fail("--chess960 applies to puzzles; a game says so in its Variant tag");
    RecordFiles files(arguments.games, [&](const std::string& note) { progress.note(note); });
    if (!common.game) common.game = game_of(files).about().name;
    const Score score = chosen_game(common, {&spec, 1}).score(spec, files, options);
    if (files.skipped() > 0) progress.note(fmt::format("{} games, {} skipped", files.games(), files.skipped()));
    return score;
}

}  // namespace

void run_score(const CommonArguments& common, const ScoreArguments& arguments) {
    if (arguments.games.empty() && !arguments.puzzles) fail("give --games FILE or --puzzles FILE");
    const bool puzzles = arguments.puzzles.has_value();
    print_score(common, measure(common, arguments), puzzles ? "solved" : "top1", puzzles ? "puzzles" : "positions");
}

}  // namespace chessrl::cli
