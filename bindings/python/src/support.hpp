#pragma once

#include <pybind11/functional.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <chessrl/chessrl.hpp>
#include <chessrl/data/input.hpp>

#include <mutex>

// `chessrl._core`. The package's Python checks the ranges of arguments, and gives these functions their documented
// form.
namespace chessrl::python {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style | py::array::forcecast>;

void bind_boards(py::module_& module);
void bind_models(py::module_& module);
void bind_batches(py::module_& module);
void bind_players(py::module_& module);
void bind_self_play(py::module_& module);
void bind_measurements(py::module_& module);
void bind_steps(py::module_& module);
void bind_training(py::module_& module);

template <class T>
std::span<T> span_of(Array<T>& array) {
    return {array.mutable_data(), static_cast<std::size_t>(array.size())};
}
template <class T>
std::span<const T> values_of(const Array<T>& array) {
    return {array.data(), static_cast<std::size_t>(array.size())};
}

/// Uninitialised, for the library to write into.
template <class T>
Array<T> rows_of(std::size_t rows, const Shape& row = {}) {
    std::vector<std::size_t> shape{rows};
    shape.insert(shape.end(), row.sizes().begin(), row.sizes().end());
    return Array<T>(shape);
}

template <class T>
Array<T> array_of(std::span<const T> values) {
    return Array<T>(static_cast<py::ssize_t>(values.size()), values.data());
}

/// Text from a file or a path, which need not be UTF-8.
inline py::str text_of(std::string_view bytes) { return py::bytes(bytes).attr("decode")("utf-8", "replace"); }

inline py::array as_bool(const Array<std::uint8_t>& flags) { return flags.attr("view")("bool"); }

/// Passes lines from any thread to a function, which must outlive the result.
inline Notes lines_to(const py::function& listener) {
    return [&listener](const std::string& text) {
        const py::gil_scoped_acquire locked;
        listener(text_of(text));
    };
}

/// A copy, so that other threads may change the boards while the GIL is released.
AnyPositions positions_of(std::string_view game, const py::list& boards);

/// Runs `work` with the GIL released.
decltype(auto) released(const auto& work) {
    const py::gil_scoped_release unlocked;
    return work();
}

/// Refuses a second caller of an object whose methods release the GIL.
inline std::unique_lock<std::mutex> sole_use(std::mutex& mutex) {
    std::unique_lock lock(mutex, std::try_to_lock);
    if (!lock) fail("it is in use by another call");
    return lock;
}

}  // namespace chessrl::python
