#include <chessrl/chessrl.hpp>
#include <chessrl/data/record_files.hpp>

#include "arguments.hpp"
#include "output.hpp"

namespace chessrl::cli {

void run_verify(const CommonArguments& common, const VerifyArguments& arguments) {
    const Model model = find_model(arguments.model);
    const std::optional<Model> init =
        arguments.init ? std::optional(find_model(*arguments.init, model.game)) : std::nullopt;
    TrainingData data(arguments.data, print_note, nullptr, teacher_from(arguments.teacher));

    const Verification result = [&] {
        ProgressLine progress;
        const auto on_step = [&](std::uint64_t done, std::uint64_t all) {
            if (progress.due()) progress.show(fmt::format("step {} of {}", done, all));
        };
        return verify(model, {init ? &*init : nullptr, data.if_given(), arguments.threads, on_step});
    }();
    std::string text =
        fmt::format("{} after {} steps.\nThe model   {}\nIts recipe  {}", result.same ? "The same" : "Different",
                    result.steps, result.given, result.retrained);
    if (result.same && result.given != result.retrained)
        text += "\nOnly the files' formats differ, and so their hashes do.";
    print_result(common.json,
                 {{"same", result.same},
                  {"steps", result.steps},
                  {"sha256", result.given},
                  {"retrained_sha256", result.retrained}},
                 text);
    if (!result.same) throw std::runtime_error("the model is not what its recipe gives");
}

}  // namespace chessrl::cli
