#include <chessrl/backend/devices.hpp>
#include <chessrl/learn/run_request.hpp>

#include "support.hpp"

namespace chessrl::python {
namespace {

void report_step(const py::function& on_step, const StepEvent& event) {
    const py::gil_scoped_acquire locked;
    py::dict metrics;
    for (std::size_t i = 0; const Metric& metric : event.job.info().metrics) {
        if (const auto value = event.report.metrics[i++]) metrics[text_of(metric.name)] = *value;
    }
    const Progress& done = event.job.progress();
    on_step(done.steps, done.games, done.positions, event.seconds, event.seconds_left, metrics);
}

py::tuple run_training(const SettingValues& settings, const std::optional<Model>& init,
                       const std::vector<std::string>& data, const std::string& out, std::optional<double> minutes,
                       std::optional<std::uint64_t> steps, int threads, bool resume, bool force,
                       const std::string& device, const py::function& on_step, const py::function& note,
                       const SearchSignals& stop) {
    const Notes on_note = [&](const std::string& text) {
        const py::gil_scoped_acquire locked;
        note(text_of(text));
    };
    TrainOptions options{.out = out,
                         .minutes = minutes,
                         .steps = steps,
                         .threads = threads,
                         .resume = resume,
                         .force = force,
                         .stop = &stop.stop,
                         .on_step = [&](const StepEvent& event) { report_step(on_step, event); },
                         .on_note = on_note};
    Model model;
    const TrainResult result = released([&] {
        if (resume && out.empty()) fail("resume needs the run's folder");
        std::optional<TrainingData> files;
        if (!data.empty())
            files.emplace(std::vector<std::filesystem::path>(data.begin(), data.end()), on_note, &stop.stop);
        const PreparedRun run = prepare_run(
            {.settings = settings, .init = init, .data = files ? &*files : nullptr, .backend = &find_device(device)},
            options);
        TrainResult trained = train(*run.learner, options);
        model = run.learner->model();
        return trained;
    });
    const Progress& done = result.progress;
    return py::make_tuple(model, py::bytes(result.location.string()), done.steps, done.games, done.positions,
                          result.seconds, result.interrupted);
}

}  // namespace

void bind_training(py::module_& module) {
    module.def("train", run_training);
    module.def("settings", [](std::string_view learner) {
        py::list rows;
        for (const SettingSummary& setting : find_learner(learner).settings)
            rows.append(py::make_tuple(setting.name, setting.default_value, setting.range, setting.help));
        return rows;
    });
}

}  // namespace chessrl::python
