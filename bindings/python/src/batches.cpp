#include <chessrl/learn/supervised/batch_reader.hpp>
#include <chessrl/learn/vector_env.hpp>

#include "support.hpp"

namespace chessrl::python {
namespace {

py::array as_bool(const Array<std::uint8_t>& flags) { return flags.attr("view")("bool"); }

class Env {
public:
    Env(std::string_view game, std::size_t size, bool white_view, int ply_cap, int opening_plies, bool chess960)
        : env_(with_game(game, [&]<class G>(G) -> PerGame<VectorEnv> {
              return VectorEnv<G>(size, {.view = white_view ? View::white : View::mover,
                                         .ply_cap = ply_cap,
                                         .opening_plies = opening_plies,
                                         .chess960 = chess960});
          })) {}

    py::tuple reset(std::uint64_t seed) {
        return after([&](auto& env) {
            env.reset(seed);
            random_ = Random(seed, {UINT64_MAX - 1});
        });
    }
    py::tuple step(const Array<std::int64_t>& actions) {
        return after(
            [own = std::vector(actions.data(), actions.data() + actions.size())](auto& env) { env.step_actions(own); });
    }
    Array<std::int64_t> random_actions() {
        const auto lock = sole_use(mutex_);
        Array<std::int64_t> actions = rows_of<std::int64_t>(size());
        std::visit([&](const auto& env) { env.random_actions(random_, span_of(actions)); }, env_);
        return actions;
    }
    AnyGame game(std::size_t index) {
        const auto lock = sole_use(mutex_);
        if (index >= size()) fail("there is no game {} among {}", index, size());
        return std::visit([&](const auto& env) { return AnyGame(env.game(index)); }, env_);
    }
    /// Of an observation, and of a mask.
    [[nodiscard]] std::pair<std::size_t, std::size_t> widths() const {
        return std::visit(
            []<class G>(const VectorEnv<G>& env) {
                return std::pair(env.encoding().inputs, VectorEnv<G>::action_count);
            },
            env_);
    }

private:
    [[nodiscard]] std::size_t size() const {
        return std::visit([](const auto& env) { return env.size(); }, env_);
    }

    /// The observations, masks, rewards, terminations and truncations once `work` is done.
    template <class Work>
    py::tuple after(const Work& work) {
        const auto lock = sole_use(mutex_);
        Array<float> observations = rows_of<float>(size(), {widths().first});
        Array<std::uint8_t> masks = rows_of<std::uint8_t>(size(), {widths().second});
        const auto run = [&](auto& env) -> py::tuple {
            released([&, dense = span_of(observations), legal = span_of(masks)] {
                work(env);
                env.dense_observations(dense);
                env.legal_masks(legal);
            });
            return py::make_tuple(observations, as_bool(masks), array_of(env.rewards()),
                                  as_bool(array_of(env.terminated())), as_bool(array_of(env.truncated())));
        };
        return std::visit(run, env_);
    }

    PerGame<VectorEnv> env_;
    Random random_;
    std::mutex mutex_;
};

class Loader {
public:
    Loader(const std::vector<std::string>& paths, const BatchOptions& options, py::function note)
        : note_(std::move(note)),
          reader_(RecordFiles({paths.begin(), paths.end()},
                              [this](const std::string& text) {
                                  const py::gil_scoped_acquire locked;
                                  note_(text_of(text));
                              }),
                  options) {}

    /// The inputs, actions, rewards, whether those are known, and the masks or None.
    py::tuple next(bool with_masks) {
        const auto lock = sole_use(mutex_);
        const BatchReader::Batch& batch = *released([&] { return &reader_.next(); });
        Array<float> inputs = rows_of<float>(batch.actions.size(), reader_.encoding().shape());
        Array<std::uint8_t> masks =
            rows_of<std::uint8_t>(with_masks ? batch.actions.size() : 0, {reader_.action_count()});
        released([&, dense = span_of(inputs), legal = span_of(masks)] {
            reader_.encoding().write(batch.positions, dense);
            if (with_masks) reader_.legal_masks(legal);
        });
        return py::make_tuple(inputs, array_of<std::int64_t>(batch.actions), array_of<float>(batch.rewards),
                              as_bool(array_of<std::uint8_t>(batch.known)),
                              with_masks ? py::object(as_bool(masks)) : py::object(py::none()));
    }

private:
    py::function note_;
    BatchReader reader_;
    std::mutex mutex_;
};

}  // namespace

void bind_batches(py::module_& module) {
    py::class_<Env>(module, "Env")
        .def(py::init<std::string_view, std::size_t, bool, int, int, bool>())
        .def("reset", &Env::reset)
        .def("step", &Env::step)
        .def("random_actions", &Env::random_actions)
        .def("game", &Env::game)
        .def("widths", &Env::widths);

    py::class_<Loader>(module, "Loader")
        .def(py::init([](const std::vector<std::string>& paths, const std::string& game, const std::string& encoding,
                         std::size_t size, std::size_t shuffle, std::uint64_t seed, int min_rating,
                         const py::function& note) {
            return std::make_unique<Loader>(paths, BatchOptions{game, encoding, size, shuffle, seed, min_rating}, note);
        }))
        .def("next", &Loader::next);
}

}  // namespace chessrl::python
