// The measurements of gpu_check.py. Each job is one argument, and prints one line of JSON.
//
// Usage: gpu_rates DEVICE SECONDS JOB...
//
//   describe
//   product M N K
//   update BLOCKS CHANNELS BATCH             a whole update of a residual network, on a batch that is already encoded
//   inference BLOCKS CHANNELS BATCH          policies and values, from an encoded batch to the host's memory
//   learner FILE|- NAME=VALUE...             the steps of a learner, with all that the host does for them
//   model STEPS THREADS FILE|- NAME=VALUE... the hash of the model that it trains

#include <chessrl/backend/detail/devices.hpp>
#include <chessrl/core/detail/profile.hpp>
#include <chessrl/core/threads.hpp>
#include <chessrl/learn/catalog.hpp>
#include <chessrl/learn/trainable.hpp>
#include <chessrl/models/detail/predictor.hpp>

#include "resnet_batch.hpp"

namespace chessrl {
namespace {

class Jobs {
public:
    using Words = std::span<const std::string_view>;

    Jobs(Backend& backend, double seconds) : backend_(&backend), seconds_(seconds) {}

    /// The members of the job's JSON object.
    std::string run(std::string_view job) {
        const std::vector<std::string_view> words = split_words(job);
        const std::string_view name = words.empty() ? "" : words[0];
        const auto size = [&](std::size_t index, std::uint64_t least = 1) {
            const auto value = index < words.size() ? parse_unsigned(words[index]) : std::nullopt;
            if (!value || *value < least) fail("word {} of {} must be {} or more", index + 1, quote(job), least);
            return *value;
        };
        if (name == "describe") return fmt::format(R"("description": "{}")", backend_->description());
        if (name == "product") return per_second(products(size(1), size(2), size(3)));
        if (name == "update") return per_second(resnet_samples(size(1, 0), size(2), size(3)));
        if (name == "inference") return per_second(resnet_inferences(size(1, 0), size(2), size(3)));
        if (name == "learner" && words.size() > 1) return learner_steps(Words(words).subspan(1));
        if (name == "model" && words.size() > 3) return model_hash(size(1), size(2), Words(words).subspan(3));
        fail("unknown job {}", quote(job));
    }

private:
    /// By then the arenas have their sizes, the libraries their plans, and the queue its graphs.
    static constexpr int warm_up_calls = 4;

    static std::string per_second(double rate) { return fmt::format(R"("per_second": {})", rate); }

    /// Calls a second, from rounds that double until one is long enough. Each ends when the device has done it.
    double rate_of(const std::function<void()>& call) const {
        const Buffer marker(*backend_, 1);
        for (int calls = warm_up_calls;; calls *= 2) {
            const Stopwatch watch;
            for (int i = 0; i < calls; ++i) {
                const std::scoped_lock turn(*backend_);
                call();
            }
            std::ignore = marker.to_host();
            if (calls > warm_up_calls && watch.seconds() > seconds_ / 4) return calls / watch.seconds();
        }
    }

    /// A turn has several, so that a short op is not lost in the cost of sending it.
    double rate_of_op(const std::function<void()>& op) const {
        constexpr int in_a_turn = 4;
        return in_a_turn * rate_of([&] {
                   for (int i = 0; i < in_a_turn; ++i) op();
               });
    }

    /// A card draws less power on zeros, and runs faster than it would in training.
    [[nodiscard]] Buffer noise(std::size_t size) const {
        Random random(size);
        std::vector<float> values(size);
        for (float& value : values) value = 2 * random.uniform() - 1;
        Buffer buffer(*backend_, size);
        buffer.upload(values);
        return buffer;
    }

    [[nodiscard]] double products(std::size_t m, std::size_t n, std::size_t k) const {
        const Buffer a = noise(m * k);
        const Buffer b = noise(k * n);
        Buffer c(*backend_, m * n);
        return rate_of_op(
            [&] { backend_->product({.m = m, .n = n, .k = k, .a = a.data(), .b = b.data(), .c = c.data()}); });
    }

    [[nodiscard]] double resnet_samples(int blocks, int channels, std::size_t batch) const {
        const ResnetExample example(blocks, channels, batch);
        const auto network = load_network(GameEncodings::of<Chess>(), example.network->model(), *backend_);
        Trainable state(network->parameters(), {});
        Buffer gradients = state.weights.zeros();
        Buffer moments = network->statistics().zeros();
        GradGraph graph(*backend_);
        const auto samples = static_cast<float>(batch);
        return samples * rate_of([&] {
                   graph.reset(state.weights, &gradients);
                   const SupervisedLosses losses = supervised_losses(graph, *network, example.examples, &moments);
                   graph.backward(combine(1 / samples, *losses.policy, 0.5F / samples, losses.value));
                   state.adam.step(state.weights, gradients, 1e-6F);
               });
    }

    [[nodiscard]] double resnet_inferences(int blocks, int channels, std::size_t batch) const {
        const ResnetExample example(blocks, channels, batch);
        const auto network = load_network_for_play(GameEncodings::of<Chess>(), example.network->model(), *backend_);
        Inference inference(*backend_);
        return static_cast<double>(batch) *
               rate_of([&] { inference.predict(*network, network->parameters(), example.examples.inputs); });
    }

    [[nodiscard]] std::unique_ptr<Learner> learner_of(Words words) const {
        SettingValues settings;
        for (const std::string_view word : words.subspan(1))
            settings.emplace_back(word.substr(0, word.find('=')), word.substr(word.find('=') + 1));
        TrainingData data({words[0]});
        return make_learner(settings, nullptr, words[0] == "-" ? nullptr : &data, *backend_);
    }

    /// Positions, samples that were trained on, and evaluations in searches, each for a second.
    [[nodiscard]] std::string learner_steps(Words words) const {
        const auto learner = learner_of(words);
        const auto batch = parse_unsigned(last_value(parse_setting_values(learner->config()), "batch").value_or("0"));
        const auto samples = [&] { return learner->checkpoint().file.count("state.adam.steps") * batch.value_or(0); };
        const auto metric = [&](const StepReport& report, std::string_view name) {
            for (std::size_t i = 0; i < report.metrics.size(); ++i) {
                if (learner->info().metrics[i].name == name) return report.metrics[i].value_or(0);
            }
            return 0.0;
        };
        ThreadExecutor threads;
        StepContext context(threads);
        for (int step = 0; step < warm_up_calls; ++step) learner->advance(context);
        const std::uint64_t earlier_samples = samples();

        const Buffer marker(*backend_, 1);
        const Stopwatch watch;
        double positions = 0;
        double evaluations = 0;
        do {
            const StepReport report = learner->advance(context);
            positions += report.positions;
            evaluations += report.positions * metric(report, "move_simulations") * metric(report, "evaluated_share");
        } while (watch.seconds() < seconds_);
        std::ignore = marker.to_host();
        const double seconds = watch.seconds();
        return fmt::format(R"("positions": {}, "samples": {}, "evaluations": {})", positions / seconds,
                           (samples() - earlier_samples) / seconds, evaluations / seconds);
    }

    [[nodiscard]] std::string model_hash(std::uint64_t steps, int workers, Words words) const {
        const auto learner = learner_of(words);
        ThreadExecutor threads(workers);
        StepContext context(threads);
        while (learner->progress().steps < steps) learner->advance(context);
        return fmt::format(R"("sha256": "{}")", sha256(learner->model()));
    }

    Backend* backend_;
    double seconds_;
};

}  // namespace
}  // namespace chessrl

int main(int argc, char** argv) try {
    using namespace chessrl;
    if (argc < 4) fail("usage: gpu_rates DEVICE SECONDS JOB...");
    Jobs jobs(find_device(argv[1]), std::stod(argv[2]));
    for (const char* job : std::span(argv, argc).subspan(3)) {
        fmt::print("{{{}}}\n", jobs.run(job));
        std::fflush(stdout);
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
