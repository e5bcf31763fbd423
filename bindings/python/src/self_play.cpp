#include <chessrl/chessrl.hpp>

#include "predictors.hpp"

namespace chessrl::python {
namespace {

/// Games of self-play that go on from one call to the next.
class SelfPlay {
public:
    SelfPlay(std::string game, ArrayFormat format, std::size_t parallel_games, std::uint64_t seed,
             SelfPlayOptions options)
        : game_(std::move(game)), format_(std::move(format)), options_(std::move(options)) {
        with_built_in_game(game_, [&]<class G>(G) { check_shuffled_starts<G>(options_.chess960); });
        for (std::uint64_t i = 0; i < parallel_games; ++i) games_.push_back({Random(seed, {i}).next()});
    }

    /// Plays until at least `wanted` games have ended. Returns their turns as arrays, and then the simulations done.
    py::tuple play(const py::function& evaluator, std::size_t wanted) {
        const auto lock = sole_use(mutex_);
        return with_built_in_game(game_, [&]<class G>(G) {
            // Each call of `play` starts with empty trees, so the rounds should not be short.
            constexpr std::size_t moves_per_round = 8;
            SelfPlayTotals totals;
            ArrayPredictor<G> predictor(evaluator, format_);
            MctsSelfPlay<G> self_play(options_);
            while (ended_.size() < wanted) {
                totals += released([&] {
                    return self_play.play(
                        predictor, games_, moves_per_round * games_.size(),
                        [&](const SearchedGame& game, const GameState<G>&) { ended_.push_back(game); });
                });
                if (PyErr_CheckSignals() != 0) throw py::error_already_set();
            }
            return py::make_tuple(arrays_of<G>(std::exchange(ended_, {})), totals.simulations);
        });
    }

private:
    /// The inputs, policies, results, whether those are known, the masks, the search's values, and the games' numbers.
    template <Game G>
    [[nodiscard]] py::tuple arrays_of(const std::vector<SearchedGame>& games) const {
        std::size_t rows = 0;
        for (const SearchedGame& game : games) rows += game.turns.size();
        const std::size_t width = format_.actions.size<G>();
        Array<float> policy_array = rows_of<float>(rows, {width});
        Array<std::uint8_t> mask_array = rows_of<std::uint8_t>(rows, {width});
        const std::span policies = span_of(policy_array);
        const std::span masks = span_of(mask_array);
        std::ranges::fill(policies, 0.0F);
        std::ranges::fill(masks, std::uint8_t{0});
        AnyPositions positions(G::name, rows);
        std::vector<float> results;
        std::vector<std::uint8_t> known;
        std::vector<float> values;
        std::vector<std::int64_t> numbers;

        for (const SearchedGame& searched : games) {
            const float* probability = searched.policies.data();
            replay_searched_game<G>(searched, options_, [&](const GameState<G>& game, const SearchedGame::Turn& turn) {
                for (const auto move : game.legal_moves()) {
                    const std::size_t entry = values.size() * width + format_.action<G>(game.position(), move);
                    policies[entry] += *probability++;
                    masks[entry] = 1;
                }
                const bool moved_last = (&searched.turns.back() - &turn) % 2 == 0;
                positions.of<G>().push_back(game.position());
                results.push_back(static_cast<float>(searched.last_reward.value_or(0) * (moved_last ? 1 : -1)));
                known.push_back(searched.last_reward ? 1 : 0);
                values.push_back(turn.value);
                numbers.push_back(&searched - games.data());
            });
        }
        Array<float> inputs = rows_of<float>(rows, format_.encoding.shape());
        format_.encoding.write(positions, span_of(inputs));
        return py::make_tuple(inputs, policy_array, array_of<float>(results), as_bool(array_of<std::uint8_t>(known)),
                              as_bool(mask_array), array_of<float>(values), array_of<std::int64_t>(numbers));
    }

    std::string game_;
    ArrayFormat format_;
    SelfPlayOptions options_;
    std::vector<SearchedGame> games_;
    /// Those that have ended and have not been returned. They wait here if the evaluator raises.
    std::vector<SearchedGame> ended_;
    std::mutex mutex_;
};

}  // namespace

void bind_self_play(py::module_& module) {
    py::class_<SelfPlay>(module, "SelfPlay")
        .def(py::init([](const std::string& game, const std::string& encoding, const std::string& action_space,
                         std::size_t parallel_games, std::uint64_t seed, int simulations, int opening_plies,
                         int temperature_plies, int ply_cap, bool chess960, const SettingValues& given) {
            SelfPlayOptions options{.search = AlphaZeroSettings().search,
                                    .simulations = simulations,
                                    .opening_plies = opening_plies,
                                    .temperature_plies = temperature_plies,
                                    .ply_cap = ply_cap,
                                    .chess960 = chess960};
            if (last_value(given, "batch")) fail("self-play's batch is its parallel_games");
            // A share of 1, which suits Gumbel noise, would leave nothing of PUCT's priors.
            if (last_value(given, "rule") == "puct") options.search = AlphaZeroSettings::preset("classic").search;
            assign(options.search.describe(), given);
            return std::make_unique<SelfPlay>(game, ArrayFormat(game, encoding, action_space), parallel_games, seed,
                                              options);
        }))
        .def("play", &SelfPlay::play);
}

}  // namespace chessrl::python
