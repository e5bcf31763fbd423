#include <chessrl/chessrl.hpp>

#include "players.hpp"
#include "steps.hpp"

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

py::tuple run_training(const Training& training, const py::object& step, const py::function& on_step,
                       const py::function& note, const SearchSignals& stop) {
    TrainOptions options = observed(training.options, on_step, note, stop);
    const SelfPlayParts parts = parts_of(step);
    Model model;
    const TrainResult result = released([&] {
        TrainingData files(training.data, options.on_note, options.stop, training.teacher);
        RunRequest request = training.request;
        request.parts = parts;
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

py::tuple run_sweep(const Training& training, const decltype(SweepOptions::varied)& varied, const py::object& step,
                    const std::map<std::string, py::object>& steps, int seeds, int points, const Contender* opponent,
                    int pairs, const GivenLimits& limits, const py::function& on_run, const py::function& on_step,
                    const py::function& note, const SearchSignals& stop) {
    SweepOptions options{
        .request = training.request,
        .data = training.data,
        .teacher = training.teacher,
        .varied = varied,
        .seeds = seeds,
        .points = points,
        .training = observed(training.options, on_step, note, stop),
        .opponent = opponent != nullptr ? std::optional(opponent->spec) : std::nullopt,
        .match = {.pairs = pairs, .limits = limits_of(limits, stop), .threads = training.options.threads},
        .on_run = lines_to(on_run)};
    options.request.parts = parts_of(step);
    for (const auto& [name, function] : steps) options.parts[name] = parts_of(function);
    const SweepResult result = released([&] { return sweep(options); });
    const auto spread_row = [](const Spread& spread) {
        const auto mean = spread.values.empty() ? std::nullopt : std::optional(spread.mean());
        const auto low = spread.interval ? std::optional(spread.interval->low) : std::nullopt;
        const auto high = spread.interval ? std::optional(spread.interval->high) : std::nullopt;
        return py::make_tuple(mean, low, high, spread.values);
    };
    py::list rows;
    for (const SweepResult::Row& row : result.rows)
        rows.append(spread_row(row.score) + py::make_tuple(row.steps.mean()) + spread_row(row.elo));
    return py::make_tuple(rows, text_of(result.summary()), py::bytes(result.table.string()),
                          py::bytes(result.plot.string()), py::bytes(result.curves.string()));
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
