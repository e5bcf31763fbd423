#include <chessrl/chessrl.hpp>
#include <chessrl/learn/vector_env.hpp>

#include "support.hpp"

namespace chessrl::python {
namespace {

class Env {
public:
    Env(std::string_view game, std::size_t size, std::string_view encoding, std::string_view action_space, int ply_cap,
        int opening_plies, bool chess960)
        : encoding_(game, encoding), env_(with_built_in_game(game, [&]<class G>(G) -> PerGame<VectorEnv> {
              return VectorEnv<G>(size,
                                  {.ply_cap = ply_cap,
                                   .opening_plies = opening_plies,
                                   .chess960 = chess960,
                                   .actions = {action_space, game}},
                                  encoding_.base());
          })) {
        seed_actions(EnvOptions().seed);
    }

    /// With a seed, the chosen games' streams start again. A game is null where it is to be a new one.
    py::tuple reset(std::optional<std::uint64_t> seed, const std::map<std::size_t, std::optional<AnyGame>>& chosen) {
        return after([&]<class G>(VectorEnv<G>& env) {
            for (const auto& [index, game] : chosen) {
                if (game && game->template as<G>().outcome().over())
                    fail("the board for game {} shows a game that is over", index);
            }
            if (seed) seed_actions(*seed);
            for (const auto& [index, game] : chosen) {
                if (seed) env.random(checked(index)) = Random(*seed, {index});
                game ? env.set_game(checked(index), game->template as<G>()) : env.reset_game(checked(index));
            }
        });
    }
    py::tuple step(const Array<std::int64_t>& actions) {
        return after(
            [own = std::vector(actions.data(), actions.data() + actions.size())](auto& env) { env.step_actions(own); });
    }
    /// Each choice is an index among the legal moves.
    py::tuple step_choices(const std::vector<std::uint32_t>& choices) {
        return after([&](auto& env) { env.step(choices); });
    }
    Array<std::int64_t> random_actions() {
        const auto lock = sole_use(mutex_);
        Array<std::int64_t> actions = rows_of<std::int64_t>(size());
        std::visit([&](const auto& env) { env.random_actions(random_, span_of(actions)); }, env_);
        return actions;
    }
    AnyGame game(std::size_t index) {
        const auto lock = sole_use(mutex_);
        return std::visit([&](const auto& env) { return AnyGame(env.game(checked(index))); }, env_);
    }

    /// The state of `random_actions`, and for each game its steps and the state of its openings.
    using Streams = std::pair<std::uint64_t, std::vector<std::pair<int, std::uint64_t>>>;

    Streams streams() {
        const auto lock = sole_use(mutex_);
        Streams streams{std::bit_cast<std::uint64_t>(random_), {}};
        std::visit(
            [&](auto& env) {
                for (std::size_t i = 0; i < env.size(); ++i)
                    streams.second.emplace_back(env.steps(i), std::bit_cast<std::uint64_t>(env.random(i)));
            },
            env_);
        return streams;
    }
    void restore(const std::vector<AnyGame>& games, const Streams& streams) {
        const auto lock = sole_use(mutex_);
        if (games.size() != size() || streams.second.size() != size()) fail("the state is of another environment");
        random_ = Random(streams.first);
        std::visit(
            [&]<class G>(VectorEnv<G>& env) {
                for (std::size_t i = 0; i < size(); ++i) {
                    env.set_game(i, games[i].as<G>(), streams.second[i].first);
                    env.random(i) = Random(streams.second[i].second);
                }
            },
            env_);
    }

    [[nodiscard]] std::vector<std::size_t> observation_shape() const {
        return {encoding_.shape().sizes().begin(), encoding_.shape().sizes().end()};
    }
    [[nodiscard]] std::size_t action_count() const {
        return std::visit([](const auto& env) { return env.action_count(); }, env_);
    }

private:
    [[nodiscard]] std::size_t size() const {
        return std::visit([](const auto& env) { return env.size(); }, env_);
    }
    [[nodiscard]] std::size_t checked(std::size_t index) const {
        if (index >= size()) fail("there is no game {} among {}", index, size());
        return index;
    }
    void seed_actions(std::uint64_t seed) { random_ = Random(seed, {UINT64_MAX - 1}); }

    template <Game G>
    void observe(const VectorEnv<G>& env, std::span<float> out) const {
        // The environment has encoded its positions already, unless they need relations too.
        if (env.observation_size() == encoding_.shape().size()) return env.dense_observations(out);
        AnyPositions positions(G::name, env.size());
        for (std::size_t i = 0; i < env.size(); ++i) positions.of<G>().push_back(env.game(i).position());
        encoding_.write(positions, out);
    }

    /// The observations, rewards, terminations, truncations, masks, movers and winners once `work` is done.
    template <class Work>
    py::tuple after(const Work& work) {
        const auto lock = sole_use(mutex_);
        Array<float> observations = rows_of<float>(size(), encoding_.shape());
        Array<std::uint8_t> masks = rows_of<std::uint8_t>(size(), {action_count()});
        Array<std::int8_t> movers = rows_of<std::int8_t>(size());
        Array<std::int8_t> winners = rows_of<std::int8_t>(size());
        const auto run = [&](auto& env) -> py::tuple {
            released([&, dense = span_of(observations), legal = span_of(masks), mover = span_of(movers),
                      winner = span_of(winners)] {
                work(env);
                observe(env, dense);
                env.legal_masks(legal);
                for (std::size_t i = 0; i < env.size(); ++i) {
                    const int for_white = env.terminated()[i] != 0 ? reward(env.game(i).outcome().result, white) : 0;
                    mover[i] = static_cast<std::int8_t>(env.game(i).side_to_move() == white ? 0 : 1);
                    winner[i] = std::array<std::int8_t, 3>{1, -1, 0}[for_white + 1];
                }
            });
            return py::make_tuple(observations, array_of(env.rewards()), as_bool(array_of(env.terminated())),
                                  as_bool(array_of(env.truncated())), as_bool(masks), movers, winners);
        };
        return std::visit(run, env_);
    }

    DenseEncoding encoding_;
    PerGame<VectorEnv> env_;
    Random random_;
    std::mutex mutex_;
};

std::vector<std::string> texts_of(const AnyPositions& positions, std::string_view game) {
    std::vector<std::string> texts;
    with_built_in_game(game, [&]<class G>(G) {
        for (const auto& position : positions.of<G>()) texts.push_back(G::format_position(position));
    });
    return texts;
}

/// A batch's positions, which become text only if that is asked for.
struct BatchPositions {
    AnyPositions positions;
    std::string game;
};

class Loader {
public:
    Loader(const std::vector<std::string>& paths, BatchOptions options, py::function note)
        : note_(std::move(note)), reader_({paths.begin(), paths.end()}, with_notes(std::move(options))) {}

    /// The inputs, actions, rewards, whether those are known, and the masks or None. Then where they came from: the
    /// positions, games, plies, ratings and scores.
    py::tuple next(bool with_masks) {
        using Label = BatchReader::Label;
        const auto lock = sole_use(mutex_);
        const BatchReader::Batch& batch = *released([&] { return &reader_.next(); });
        const std::size_t rows = batch.labels.size();
        Array<float> inputs = rows_of<float>(rows, reader_.encoding().shape());
        Array<std::uint8_t> masks = rows_of<std::uint8_t>(with_masks ? rows : 0, {reader_.action_count()});
        released([&, dense = span_of(inputs), legal = span_of(masks)] {
            reader_.encoding().write(batch.positions, dense);
            if (with_masks) reader_.legal_masks(legal);
        });
        Array<std::int64_t> ratings = rows_of<std::int64_t>(rows, {2});
        for (std::int64_t* out = ratings.mutable_data(); const Label& label : batch.labels)
            out = std::ranges::copy(label.ratings, out).out;
        return py::make_tuple(
            py::make_tuple(inputs, column<std::int64_t>(batch, &Label::action), column<float>(batch, &Label::reward),
                           as_bool(column<std::uint8_t>(batch, &Label::has_result)),
                           with_masks ? py::object(as_bool(masks)) : py::object(py::none())),
            BatchPositions{batch.positions, reader_.game()}, column<std::int64_t>(batch, &Label::game),
            column<std::int64_t>(batch, &Label::ply), ratings, column<float>(batch, &Label::score));
    }

private:
    [[nodiscard]] BatchOptions with_notes(BatchOptions options) const {
        options.notes = lines_to(note_);
        return options;
    }

    template <class T>
    static Array<T> column(const BatchReader::Batch& batch, auto field) {
        Array<T> array = rows_of<T>(batch.labels.size());
        std::ranges::transform(batch.labels, array.mutable_data(),
                               [&](const auto& label) { return static_cast<T>(label.*field); });
        return array;
    }

    py::function note_;
    BatchReader reader_;
    std::mutex mutex_;
};

}  // namespace

void bind_batches(py::module_& module) {
    py::class_<Env>(module, "Env")
        .def(py::init<std::string_view, std::size_t, std::string_view, std::string_view, int, int, bool>())
        .def("reset", &Env::reset)
        .def("step", &Env::step)
        .def("step_choices", &Env::step_choices)
        .def("random_actions", &Env::random_actions)
        .def("game", &Env::game)
        .def("streams", &Env::streams)
        .def("restore", &Env::restore)
        .def("observation_shape", &Env::observation_shape)
        .def("action_count", &Env::action_count);

    py::class_<BatchPositions>(module, "Positions").def("fens", [](const BatchPositions& batch) {
        return texts_of(batch.positions, batch.game);
    });
    py::class_<Loader>(module, "Loader")
        .def(py::init([](const std::vector<std::string>& paths, const std::string& game, const std::string& encoding,
                         const std::string& action_space, std::size_t size, std::size_t shuffle, int min_rating,
                         bool scored, const std::string& format, const std::string& view,
                         const std::array<std::uint64_t, 3>& stream, std::uint64_t share, std::uint64_t shares,
                         const py::function& note) {
            const Random random(stream[0], {stream[1], stream[2], share});
            BatchOptions options{game,   encoding,   action_space, size,  shuffle,
                                 random, min_rating, scored,       share, shares};
            if (format != "auto") options.format = &find_position_format(format);
            options.views = Views::parse(view);
            return std::make_unique<Loader>(paths, std::move(options), note);
        }))
        .def("next", &Loader::next);
}

}  // namespace chessrl::python
