// The parts of a step of td or alphazero, for a function in Python.

#include "steps.hpp"

namespace chessrl::python {
namespace {

/// A step for as long as its function runs. Python may keep this object for longer.
struct LentStep {
    /// Runs `work(step)` with the GIL released.
    auto use(const auto& work) {
        const auto lock = sole_use(mutex);
        if (step == nullptr) fail("this step has ended");
        return released([&] { return work(*step); });
    }

    SelfPlayStep* step = nullptr;
    const PlayedGames* games = nullptr;
    std::mutex mutex;
};

template <class T>
std::vector<T> list_of(const std::optional<Array<T>>& array) {
    return array ? std::vector<T>(array->data(), array->data() + array->size()) : std::vector<T>();
}

template <class... Lists>
py::tuple arrays_of(const Lists&... lists) {
    return py::make_tuple(array_of<typename Lists::value_type>(lists)...);
}

Samples samples_of(const Array<std::uint64_t>& numbers, const std::optional<Array<float>>& weights = {}) {
    return {list_of<std::uint64_t>(numbers), list_of(weights)};
}

/// For each board and square: 0, or the piece's kind from 1, which is negative for the side that is not to move.
Array<std::int8_t> squares_of(LentStep& lent, bool of_leaves) {
    std::size_t squares = 0;
    const std::vector<std::int8_t> codes = lent.use([&](SelfPlayStep& step) {
        if (lent.games == nullptr) fail("the step has not played its games");
        if (of_leaves && lent.games->leaf_plies.size() != lent.games->plies())
            fail("the games were played without their leaves");
        const PieceSquares& pieces = step.pieces();
        const Bytes& boards = of_leaves ? lent.games->leaves : lent.games->boards;
        const auto kinds = static_cast<int>(pieces.planes() / 2);
        squares = pieces.squares();
        std::vector<std::int8_t> all(lent.games->plies() * squares);
        for (std::size_t ply = 0; ply < lent.games->plies(); ++ply) {
            SparseBatch features;
            pieces.unpack(&boards[ply * pieces.packed_size()], 0, false, features);
            for (const std::size_t feature : features.columns) {
                const auto plane = static_cast<int>(feature / squares);
                all[ply * squares + feature % squares] =
                    static_cast<std::int8_t>(plane < kinds ? plane + 1 : kinds - plane - 1);
            }
        }
        return all;
    });
    Array<std::int8_t> rows = rows_of<std::int8_t>(codes.size() / squares, {squares});
    std::ranges::copy(codes, rows.mutable_data());
    return rows;
}

}  // namespace

SelfPlayParts parts_of(const py::object& function) {
    if (function.is_none()) return {};
    return {.step = [callable = py::handle(function)](SelfPlayStep& step) {
        const auto lent = std::make_shared<LentStep>();
        lent->step = &step;
        // However the function ends, a call that another thread has begun must end before the step does.
        const std::shared_ptr<void> take_back(nullptr, [&](void*) {
            const std::scoped_lock lock(lent->mutex);
            lent->step = nullptr;
        });
        const py::gil_scoped_acquire locked;
        if (!callable(lent).cast<bool>()) throw Interrupted{};
    }};
}

void bind_steps(py::module_& module) {
    using Numbers = Array<std::uint64_t>;
    using Floats = std::optional<Array<float>>;
    py::class_<LentStep, std::shared_ptr<LentStep>>(module, "Step")
        .def("facts",
             [](LentStep& lent) {
                 return lent.use([](SelfPlayStep& step) {
                     return std::tuple(step.number(), step.updates(), step.batch_size(), step.oldest_sample(),
                                       step.next_sample(), step.seed());
                 });
             })
        .def("state",
             [](LentStep& lent) {
                 py::dict state;
                 for (const auto& [name, bytes] : lent.use([](SelfPlayStep& step) { return step.state(); }))
                     state[text_of(name)] = py::bytes(reinterpret_cast<const char*>(bytes.data()), bytes.size());
                 return state;
             })
        .def("set_state",
             [](LentStep& lent, const std::map<std::string, std::string>& state) {
                 lent.use([&](SelfPlayStep& step) {
                     step.state().clear();
                     for (const auto& [name, text] : state) {
                         const auto bytes = std::as_bytes(std::span(text));
                         step.state()[name].assign(bytes.begin(), bytes.end());
                     }
                 });
             })
        .def("draw",
             [](LentStep& lent) {
                 return array_of<std::uint64_t>(lent.use([](SelfPlayStep& step) { return step.draw(); }).numbers);
             })
        .def("outputs",
             [](LentStep& lent, const Numbers& numbers, const Floats& weights) {
                 const SampleOutputs all = lent.use(
                     [samples = samples_of(numbers, weights)](SelfPlayStep& step) { return step.outputs(samples); });
                 return arrays_of(all.logits, all.log_policies, all.values, all.weights, all.policies,
                                  all.policy_sizes);
             })
        .def("update",
             [](LentStep& lent, const Numbers& numbers, const Floats& weights) {
                 return lent.use(
                     [samples = samples_of(numbers, weights)](SelfPlayStep& step) { return step.update(samples); });
             })
        .def("update_along",
             [](LentStep& lent, const Numbers& numbers, const Array<float>& logits, const Array<float>& policies,
                double loss) {
                 lent.use([samples = samples_of(numbers), of_logits = values_of(logits),
                           of_policies = values_of(policies),
                           loss](SelfPlayStep& step) { step.update(samples, of_logits, of_policies, loss); });
             })
        .def("play",
             [](LentStep& lent, bool with_leaves) {
                 const PlayedGames games =
                     lent.use([&](SelfPlayStep& step) { return *(lent.games = &step.play(with_leaves)); });
                 return arrays_of(games.starts, games.results, games.values, games.kept, games.leaf_plies,
                                  games.leaf_kept, games.policies, games.policy_starts);
             })
        .def("squares", squares_of)
        .def("targets",
             [](LentStep& lent) {
                 return array_of<double>(lent.use([](SelfPlayStep& step) { return step.targets(); }).values);
             })
        .def("add", [](LentStep& lent, const Array<double>& values, const std::optional<Array<std::uint8_t>>& kept,
                       const Floats& weights, const Floats& policies, bool at_leaves) {
            const Targets targets{list_of<double>(values), list_of(kept), list_of(weights), list_of(policies),
                                  at_leaves};
            return lent.use([&](SelfPlayStep& step) { return step.add(targets); });
        });
}

}  // namespace chessrl::python
