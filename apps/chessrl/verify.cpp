#include <chessrl/data/record_files.hpp>
#include <chessrl/learn/verify.hpp>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

void run_verify(const CommonArguments& common, const VerifyArguments& arguments) {
    const Model model = find_model(arguments.model);
    const std::optional<Model> init = arguments.init ? std::optional(find_model(*arguments.init)) : std::nullopt;
    std::optional<RecordFiles> data;
    if (!arguments.data.empty()) data.emplace(arguments.data, print_note);

    const Verification result = [&] {
        ProgressLine progress;
        const auto on_step = [&](std::uint64_t done, std::uint64_t all) {
            if (progress.due()) progress.show(fmt::format("step {} of {}", done, all));
        };
        return verify(model, {init ? &*init : nullptr, data ? &*data : nullptr, arguments.threads, on_step});
    }();
    JsonObject json;
    json.add("same", result.same()).add("steps", result.steps);
    print_result(common.json, json.add("sha256", result.given).add("retrained_sha256", result.retrained),
                 fmt::format("{} after {} steps.\nThe model   {}\nIts recipe  {}",
                             result.same() ? "The same" : "Different", result.steps, result.given, result.retrained));
    if (!result.same()) throw std::runtime_error("the model is not what its recipe gives in this version");
}

}  // namespace chessrl::cli
