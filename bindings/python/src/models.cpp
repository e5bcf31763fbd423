#include <chessrl/chessrl.hpp>
#include <chessrl/learn/learner.hpp>

#include <sstream>

#include "support.hpp"

namespace chessrl::python {
namespace {

/// Read-only views that keep the model alive.
py::dict weights_of(const py::object& owner) {
    py::dict arrays;
    for (const auto& [name, tensor] : owner.cast<const Model&>().file.tensors) {
        if (name.starts_with("state.") || tensor.type == "U8") continue;
        const std::vector<std::size_t> shape(tensor.shape.sizes().begin(), tensor.shape.sizes().end());
        py::array array(py::dtype(tensor.type == "F32" ? "float32" : "uint32"), shape, tensor.bytes->data(), owner);
        array.attr("setflags")(false);
        arrays[text_of(name)] = array;
    }
    return arrays;
}

Model with_weights(const Model& model, const std::map<std::string, py::array>& arrays) {
    Model changed = model.without_state();
    changed.recipe = "{}";
    for (const auto& [name, array] : arrays) {
        const std::vector<std::size_t> sizes(array.shape(), array.shape() + array.ndim());
        if (!changed.file.tensors.contains(name))
            fail("the model has no tensor called {}; weights() lists its tensors", quote(name));
        if (changed.file.at(name).type == "F32") {
            changed.file.add(name, Shape(sizes), values_of(Array<float>(array)));
        } else {
            changed.file.add(name, Shape(sizes), values_of(Array<std::uint32_t>(array)));
        }
    }
    changed.check_finite();
    return changed;
}

/// For a long call without the GIL, which Ctrl-C should end.
auto signal_listener() {
    return [unheard = Stopwatch()]() mutable {
        if (unheard.seconds() < 0.05) return;
        const py::gil_scoped_acquire locked;
        if (PyErr_CheckSignals() != 0) throw py::error_already_set();
        unheard = {};
    };
}

Array<float> evaluate(const BatchEvaluator& network, std::string_view game, const py::list& boards) {
    const AnyPositions positions = positions_of(game, boards);
    Array<float> values = rows_of<float>(positions.size());
    released([&, out = span_of(values)] { network.values(positions, out, signal_listener()); });
    return values;
}

py::list policies(const BatchEvaluator& network, std::string_view game, const py::list& boards) {
    const AnyPositions positions = positions_of(game, boards);
    py::list arrays;
    for (const std::vector<float>& policy : released([&] { return network.policies(positions, signal_listener()); }))
        arrays.append(array_of<float>(policy));
    return arrays;
}

/// Each board is its pieces as (colour, kind, square), and the mover.
Array<float> evaluate_pieces(const BatchEvaluator& network,
                             const std::vector<std::pair<std::vector<std::array<int, 3>>, int>>& given) {
    const auto color_of = [](int number) {
        if (number != white && number != black)
            fail("a colour is 0 for the side that moves first, or 1, and not {}", number);
        return static_cast<Color>(number);
    };
    std::vector<BatchEvaluator::Board> boards;
    for (const auto& [pieces, mover] : given) {
        boards.push_back({{}, color_of(mover)});
        for (const auto& [color, kind, square] : pieces)
            boards.back().pieces.push_back({color_of(color), kind, square});
    }
    return array_of<float>(released([&] { return network.values_of_pieces(boards); }));
}

std::string graph_of(const Model& model) { return load_network(GameEncodings::of(model), model)->graph(); }

}  // namespace

void bind_models(py::module_& module) {
    const py::call_guard<py::gil_scoped_release> unlocked;
    py::class_<Model>(module, "Model")
        .def(py::init([](const std::string& name) { return released([&] { return find_model(name); }); }))
        .def_static("read",
                    [](const std::string& bytes) {
                        std::istringstream in(bytes);
                        return Model::read(in);
                    })
        .def("bytes",
             [](const Model& model) {
                 std::ostringstream out;
                 model.to_file().write_as_read(out);
                 return py::bytes(out.str());
             })
        .def(
            "save", [](const Model& model, const std::string& path) { model.save(path); }, unlocked)
        .def_readonly("game", &Model::game)
        .def_readonly("encoding", &Model::encoding)
        .def_readonly("architecture", &Model::architecture)
        .def_readonly("plays", &Model::plays)
        .def_readonly("recipe", &Model::recipe)
        .def("graph", graph_of)
        .def("weights", weights_of)
        .def("with_weights", with_weights);

    module.def("write_new_file", [](const std::string& path, std::string_view contents) {
        StagedFile file(path);
        file.stream() << contents;
        if (!file.commit_as_new()) fail("{} exists already; remove it, or pick another name", quote(path));
    });

    py::class_<BatchEvaluator>(module, "Network")
        .def(py::init<const Model&>())
        .def("values", evaluate)
        .def("values_of_pieces", evaluate_pieces)
        .def("policies", policies);
}

}  // namespace chessrl::python
