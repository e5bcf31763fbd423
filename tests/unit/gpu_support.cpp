#include "gpu_support.hpp"

#include <fstream>

namespace chessrl::test {

std::vector<OpCase> library_cases() {
    return {{"convolution for a library",
             {{9, 8, 8, 19}, {3, 3, 19, 27}, {27}, {9, 8, 8, 27}},
             [](const Inputs& x) {
                 const Var y = convolve(x[0], 0.2F * x[1], {x[2], x[3]});
                 return y * y;  // so that the gradients depend on the forward pass too
             }},
            {"product for a library", {{301, 107}, {107, 133}, {133}}, [](const Inputs& x) {
                 return dense(x[0], 0.2F * x[1], x[2], Activation::tanh);
             }}};
}

OpCase packed_layers_case() {
    return {
        "normalised convolutions", {{9, 8, 8, 17}, {3, 3, 17, 18}, {18}, {3, 3, 18, 17}, {17}}, [](const Inputs& x) {
            const Var inner = convolve_normalised(x[0], x[1], x[2], {.bias = x[2], .may_stay_packed = true}).output;
            const Var y = convolve_normalised(inner, x[3], x[4], {.bias = x[4], .residual = x[0]}).output;
            return y * y;
        }};
}

OpCase packed_tower_case(std::size_t boards, std::size_t channels) {
    const auto apply = [](const Inputs& x) {
        const Epilogue plain{.bias = x[2], .may_stay_packed = true};
        const Var stem = convolve_normalised(x[0], x[1], x[2], {.relu = true, .may_stay_packed = true}).output;
        Epilogue joined{.bias = x[2], .residual = stem, .relu = true, .may_stay_packed = true};
        const Var block = convolve_normalised(convolve(stem, x[1], plain), x[1], x[2], joined).output;
        joined.residual = block;
        const Var first = convolve(block, 0.1F * x[3], joined);
        const Var second = convolve(block, 0.2F * x[3], plain);
        const Var third = convolve(block, x[3]);
        return first * first + second * third + block * block;
    };
    return {"packed tower",
            {{boards, 8, 8, channels}, {3, 3, channels, channels}, {channels}, {1, 1, channels, channels}},
            apply};
}

void expect_like_the_cpu(Backend& backend, const std::vector<OpCase>& ops, double tolerance, int runs) {
    for (const OpCase& op : ops) {
        SCOPED_TRACE(op.name + " on " + backend.description());
        const auto expected = run_op(cpu_backend(), op, values_for(op));
        GradGraph graph(backend);
        const auto results = run_op(graph, op, values_for(op));
        for (std::size_t i = 1; i < expected.size(); ++i)
            EXPECT_LT(relative_error(results[i], expected[i]), tolerance) << "input " << i;
        for (int run = 1; run < runs; ++run) EXPECT_TRUE(run_op(graph, op, values_for(op)) == results);
    }
}

SmallLearners::SmallLearners() {
    std::ofstream(folder / "games.pgn") << "1. e4 e5 2. Qh5 Nc6 3. Bc4 Nf6 4. Qxf7# 1-0\n\n1. f3 e5 2. g4 Qh4# 0-1\n";
    std::ofstream positions(folder / "positions.txt");
    for_random_positions<Chess>(2, 1, [&, count = 0](const GameState<Chess>& game) mutable {
        if (++count % 4 != 0) return;
        // The scores follow the material, from White's view, or the reader would refuse them.
        int score = count % 50;
        Chess::for_each_piece(game.position(),
                              [&](Placed piece) { score += piece.color == Color::white ? 100 : -100; });
        positions << Chess::format_position(game.position()) << " | " << score << " | 0.5\n";
    });
}

SettingValues SmallLearners::settings_of(std::string_view text) {
    SettingValues settings;
    for (const std::string_view word : split_words(text)) {
        const std::size_t equals = word.find('=');
        settings.emplace_back(settings.empty() ? "learner" : word.substr(0, equals), word.substr(equals + 1));
    }
    return settings;
}

std::unique_ptr<Learner> SmallLearners::make(const SettingValues& settings, Backend& backend) const {
    const LearnerEntry::Data kind = find_learner(last_value(settings, "learner").value()).data;
    TrainingData data({folder / (kind == LearnerEntry::Data::games ? "games.pgn" : "positions.txt")});
    return make_learner(settings, nullptr, kind != LearnerEntry::Data::none ? &data : nullptr, backend);
}

}  // namespace chessrl::test
