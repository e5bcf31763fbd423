#include <chessrl/chessrl.hpp>

#include "players.hpp"

namespace chessrl::python {
namespace {

/// What `train` and `sweep` share.
struct Training {
    RunRequest request;
    std::vector<std::filesystem::path> data;
    std::optional<PlayerSpec> teacher;
    TrainOptions options;
};

Training training_of(const SettingValues& settings, const std::optional<Model>& init,
                     const std::vector<std::string>& data, const std::string& out, std::optional<double> minutes,
                     std::optional<std::uint64_t> steps, int threads, bool resume, bool force,
                     const std::string& device, std::uint64_t snapshot_every, const Contender* teacher) {
    if (resume && out.empty()) fail("resume needs the run's folder");
    return {{.settings = settings, .init = init, .backend = &find_device(device)},
            {data.begin(), data.end()},
            teacher != nullptr ? std::optional(teacher->spec) : std::nullopt,
            {.out = out,
             .minutes = minutes,
             .steps = steps,
             .threads = threads,
             .resume = resume,
             .force = force,
             .snapshot_every = snapshot_every}};
}

TrainOptions observed(TrainOptions options, const py::function& on_step, const py::function& note,
                      const SearchSignals& stop) {
    options.stop = &stop.stop;
    options.on_note = lines_to(note);
    options.on_step = [&on_step](const StepEvent& event) {
        const py::gil_scoped_acquire locked;
        py::dict metrics;
        for (std::size_t i = 0; const Metric& metric : event.job.info().metrics) {
            if (const auto value = event.report.metrics[i++]) metrics[text_of(metric.name)] = *value;
        }
        const Progress& done = event.job.progress();
        on_step(done.steps, done.games, done.positions, event.seconds, event.seconds_left, metrics);
    };
    return options;
}

py::tuple run_training(const Training& training, const py::function& on_step, const py::function& note,
                       const SearchSignals& stop) {
    TrainOptions options = observed(training.options, on_step, note, stop);
    Model model;
    const TrainResult result = released([&] {
        TrainingData files(training.data, options.on_note, options.stop, training.teacher);
        RunRequest request = training.request;
        request.data = files.if_given();
        const PreparedRun run = prepare_run(request, options);
        TrainResult trained = train(*run.learner, options);
        model = run.learner->model();
        return trained;
    });
    const Progress& done = result.progress;
    return py::make_tuple(model, py::bytes(result.location.string()), done.steps, done.games, done.positions,
                          result.seconds, result.interrupted);
}

py::tuple run_sweep(const Training& training, const decltype(SweepOptions::varied)& varied, int seeds,
                    const Contender* opponent, int pairs, const GivenLimits& limits, const py::function& on_run,
                    const py::function& on_step, const py::function& note, const SearchSignals& stop) {
    const SweepOptions options{
        .request = training.request,
        .data = training.data,
        .teacher = training.teacher,
        .varied = varied,
        .seeds = seeds,
        .training = observed(training.options, on_step, note, stop),
        .opponent = opponent != nullptr ? std::optional(opponent->spec) : std::nullopt,
        .match = {.pairs = pairs, .limits = limits_of(limits, stop), .threads = training.options.threads},
        .on_run = lines_to(on_run)};
    const SweepResult result = released([&] { return sweep(options); });
    py::list rows;
    for (const auto& [settings, score, steps] : result.rows) {
        const auto low = score.interval ? std::optional(score.interval->low) : std::nullopt;
        const auto high = score.interval ? std::optional(score.interval->high) : std::nullopt;
        rows.append(py::make_tuple(score.mean(), low, high, score.values, steps.mean()));
    }
    return py::make_tuple(rows, text_of(result.summary()), py::bytes(result.table.string()),
                          py::bytes(result.plot.string()));
}

}  // namespace

void bind_training(py::module_& module) {
    py::class_<Training>(module, "Training")
        .def(py::init(&training_of))
        .def("train", run_training)
        .def("sweep", run_sweep);
    module.def("settings", [](std::string_view learner) {
        py::list rows;
        for (const SettingSummary& setting : find_learner(learner).settings)
            rows.append(py::make_tuple(setting.name, setting.default_value, setting.range, setting.help));
        return rows;
    });
}

}  // namespace chessrl::python
