#include "support.hpp"

PYBIND11_MODULE(_core, module) {  // NOLINT: the macro's own code
    using namespace chessrl;
    using namespace chessrl::python;
    active_simd();  // refuses a bad CHESSRL_SIMD at the import
    module.attr("version") = CHESSRL_VERSION;
    module.attr("listed_moves") = DenseEncoding::listed_moves;
    py::register_local_exception_translator([](std::exception_ptr thrown) {
        try {
            std::rethrow_exception(std::move(thrown));
        } catch (const Error& error) {
            PyErr_SetObject(PyExc_ValueError, text_of(error.what()).ptr());
        } catch (const Interrupted&) {
            PyErr_SetNone(PyExc_InterruptedError);
        }
    });
    py::class_<SearchSignals>(module, "Stop").def(py::init()).def("set", [](SearchSignals& signals) {
        signals.stop = true;
    });
    bind_boards(module);
    bind_models(module);
    bind_batches(module);
    bind_players(module);
    bind_self_play(module);
    bind_measurements(module);
    bind_steps(module);
    bind_training(module);
}
