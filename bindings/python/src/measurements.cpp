// Matches, and the other work that players do.

#include <chessrl/chessrl.hpp>
#include <chessrl/learn/datagen/datagen.hpp>

#include "players.hpp"

namespace chessrl::python {
namespace {

std::vector<PlayerSpec> specs_of(const std::vector<const Contender*>& contenders) {
    std::vector<PlayerSpec> players;
    players.reserve(contenders.size());
    for (const Contender* contender : contenders) players.push_back(contender->spec);
    return players;
}

/// Returns the result, and with a sequential test its log-likelihood ratio and its verdict.
py::tuple play_match(const Contender& first, const Contender& second, std::string_view game, ContestOptions options,
                     const py::function& on_game, const py::function& on_warning, const SearchSignals& stop) {
    options.on_game = [tell = lines_to(on_game)](const MatchGame& played, const MatchResult&) { tell(played.record); };
    options.on_warning = lines_to(on_warning);
    options.stop = &stop.stop;
    const MatchResult result = released([&] { return find_game(game).match(first.spec, second.spec, options); });
    if (!options.sprt) return py::make_tuple(result, py::none(), py::none());
    return py::make_tuple(result, options.sprt->llr(result), Sprt::name_of(options.sprt->verdict(result)));
}

using RatedPlay = std::function<MatchResult(Contender, ContestOptions)>;

RatedMatch rated_match(const RatedPlay& play) {
    return [&play](const PlayerSpec& opponent, const MatchOptions& options) { return play({opponent}, {options}); };
}

/// Returns each engine's name with its result.
auto rate_engines(ContestOptions options, const RatedPlay& play, const py::function& on_warning) {
    options.on_warning = lines_to(on_warning);
    return rate_on_engines(options, rated_match(play)).results;
}

/// Returns the result at each rung, and the estimate with the ends of its interval.
py::tuple rate_rungs(const ContestOptions& options, const RatedPlay& play) {
    const LadderResult result = rate_on_rungs(options, rated_match(play)).result;
    const auto estimate = result.estimate();
    if (!estimate) return py::make_tuple(result.rungs, py::none(), py::none(), py::none());
    return py::make_tuple(result.rungs, estimate->rung, estimate->low, estimate->high);
}

py::list rate_levels(const std::vector<const Contender*>& contenders, std::string_view game,
                     const ContestOptions& given, const std::string& keep, const py::function& on_warning,
                     const SearchSignals& stop) {
    std::vector<PlayerSpec> players = specs_of(contenders);
    number_namesakes(players);
    RatingOptions options{given, std::make_shared<KeptGames>(keep)};
    options.match.on_warning = lines_to(on_warning);
    options.match.stop = &stop.stop;
    py::list rows;
    for (const RatedPlayer& row : released([&] { return rate(find_game(game), players, options); }))
        rows.append(py::make_tuple(text_of(row.name), row.games, row.elo, row.elo_low, row.elo_high, row.best_rank,
                                   row.worst_rank, row.tied_with));
    return rows;
}

py::list play_round_robin(std::size_t players, ContestOptions options,
                          const std::function<MatchResult(std::size_t, std::size_t, ContestOptions)>& play_with) {
    const std::uint64_t seed = options.seed;
    const auto play = [&](std::size_t first, std::size_t second, std::uint64_t own_seed) {
        options.seed = own_seed;
        return play_with(first, second, options);
    };
    py::list rows;
    for (const auto& [total, elo, low, high] : standings(players, round_robin(players, seed, play, options.gauntlet)))
        rows.append(py::make_tuple(total.games(), total.score(), elo, low, high));
    return rows;
}

py::tuple compare_players(const std::vector<const Contender*>& contenders, std::string_view game, int pairs,
                          const GivenLimits& limits, bool chess960, std::uint64_t seed, int threads,
                          const py::function& on_game, const py::function& on_warning, const SearchSignals& stop) {
    std::vector<PlayerSpec> players = specs_of(contenders);
    number_namesakes(std::span(players).first(2));
    number_namesakes(std::span(players).subspan(2));
    const auto on_record = [&, tell = lines_to(on_game)](const std::string& record) {
        if (stop.stop) throw Interrupted{};
        tell(record);
    };
    const Comparison comparison = released([&] {
        return find_game(game).compare(
            players, {pairs, limits_of(limits, stop), chess960, seed, threads, 0, on_record, lines_to(on_warning)});
    });
    py::list rows;
    for (const auto& [opponent, results, difference, interval, adjusted] : comparison.rows)
        rows.append(py::make_tuple(text_of(opponent), results[0], results[1], difference, interval.low, interval.high,
                                   adjusted.low, adjusted.high));
    return py::make_tuple(rows, comparison.disagreement_rate());
}

/// Scores on puzzles if there are no games. Returns the hits in all, and those of each band.
py::tuple score_player(const Contender& player, const std::vector<std::string>& games, const std::string& puzzles,
                       bool chess960, const GivenLimits& limits, std::uint64_t count, std::uint64_t seed, int threads,
                       const std::tuple<int, int, std::string>& filter, const py::function& note,
                       const SearchSignals& stop) {
    const ScoreOptions options{.limits = limits_of(limits, stop),
                               .count = count,
                               .seed = seed,
                               .threads = threads,
                               .on_progress =
                                   [&](const Score&) {
                                       if (stop.stop) throw Interrupted{};
                                   },
                               .filter = {std::get<0>(filter), std::get<1>(filter), std::get<2>(filter)}};
    const Score score = released([&] {
        if (games.empty()) {
            PuzzleReader reader(puzzles, chess960);
            return score_puzzles(player.spec.player<Chess>(), reader, options);
        }
        RecordFiles files({games.begin(), games.end()}, lines_to(note));
        files.stop_on(&stop.stop);
        return game_of(files).score(player.spec, files, options);
    });
    const auto row_of = [](const Hits& hits) {
        return py::make_tuple(hits.share(), hits.interval().low, hits.interval().high, hits.tried);
    };
    py::dict bands;
    for (const auto& [rating, hits] : score.bands) bands[py::int_(rating)] = row_of(hits);
    return py::make_tuple(row_of(score.all), bands);
}

/// Returns each game's two sides, and the number of bad games.
py::tuple analyse(const Contender& player, const std::vector<std::string>& games, const std::string& out,
                  const std::optional<std::string>& game, const GivenLimits& limits, int threads, bool force,
                  const std::function<void(std::uint64_t, std::uint64_t)>& on_progress, const py::function& note,
                  const SearchSignals& stop) {
    AnalysisOptions options{.games = {games.begin(), games.end()},
                            .out = out,
                            .game = game,
                            .threads = threads,
                            .force = force,
                            .on_progress = on_progress,
                            .notes = lines_to(note)};
    if (limits != GivenLimits{}) options.limits = limits_of(limits, stop);
    options.limits.stop = &stop.stop;
    const Analysis analysis = released([&] { return analyse_games(player.spec, options); });
    const auto row_of = [](const SideAnalysis& side) {
        return py::make_tuple(text_of(side.name), side.moves, side.accuracy, side.inaccuracies, side.mistakes,
                              side.blunders);
    };
    py::list rows;
    for (const auto& sides : analysis.games) rows.append(py::make_tuple(row_of(sides[white]), row_of(sides[black])));
    return py::make_tuple(rows, analysis.skipped);
}

py::tuple generate(const Contender& player, const std::string& out, std::uint64_t positions, int nodes,
                   std::optional<int> random_plies, const std::string& openings, bool chess960, bool all_positions,
                   std::optional<std::uint64_t> seed, const std::vector<int>& adjudicate_win, int threads, bool resume,
                   bool force, const py::function& note, const SearchSignals& stop) {
    const DatagenOptions options{.out = out,
                                 .positions = positions,
                                 .settings = {.nodes = nodes,
                                              .random_plies = random_plies,
                                              .openings = openings,
                                              .chess960 = chess960,
                                              .all_positions = all_positions,
                                              .seed = seed,
                                              .adjudicate_win = adjudicate_win},
                                 .threads = threads,
                                 .resume = resume,
                                 .force = force,
                                 .stop = &stop.stop,
                                 .notes = lines_to(note)};
    const DatagenProgress done = released([&] { return generate_positions(player.spec, options); });
    return py::make_tuple(done.positions, done.games, done.seed);
}

}  // namespace

void bind_measurements(py::module_& module) {
    py::class_<MatchResult>(module, "Result")
        .def("totals",
             [](const MatchResult& result) {
                 return py::make_tuple(result.wins, result.draws, result.losses, result.score(), result.elo(),
                                       result.elo_low(), result.elo_high());
             })
        .def("remarks", [](const MatchResult& result) {
            return py::make_tuple(result.elo_is_bounded(), py::make_tuple(result.forfeits[0], result.forfeits[1]),
                                  result.repeats);
        });
    py::enum_<Contest>(module, "Contest")
        .value("match", Contest::match)
        .value("tournament", Contest::tournament)
        .value("rate_on_levels", Contest::rate_on_levels)
        .value("rate_on_rungs", Contest::rate_on_rungs)
        .value("rate_on_engines", Contest::rate_on_engines);
    py::class_<ContestOptions>(module, "MatchOptions")
        .def(py::init([](Contest contest, const SettingValues& named) { return match_options(contest, named); }))
        .def("open_journal",
             [](ContestOptions& options, std::string_view game, const std::vector<const Contender*>& players) {
                 options.open_journal(game, specs_of(players));
             })
        .def("close_journal", [](ContestOptions& options) {
            if (options.journal) options.journal->close();
        });
    module.def("distinct_names", [](const std::vector<const Contender*>& contenders) {
        std::vector<PlayerSpec> players = specs_of(contenders);
        number_namesakes(players);
        py::list names;
        for (const PlayerSpec& player : players) names.append(text_of(player.name()));
        return names;
    });
    module.def("rate_on_levels", rate_levels);
    module.def("match", play_match);
    module.def("rate_on_rungs", rate_rungs);
    module.def("rate_on_engines", rate_engines);
    module.def("round_robin", play_round_robin);
    module.def("compare", compare_players);
    module.def("score", score_player);
    module.def("analyse", analyse);
    module.def("datagen", generate);
}

}  // namespace chessrl::python
