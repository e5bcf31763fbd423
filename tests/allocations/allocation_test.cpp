// A program of its own, because it replaces the global allocator to count its calls.

#include <gtest/gtest.h>

#include <chessrl/autodiff/optimizers.hpp>
#include <chessrl/models/board_evaluator.hpp>
#include <chessrl/models/nnue/detail/nnue.hpp>
#include <chessrl/search/searchers.hpp>

#include <cstdlib>

namespace {

std::size_t allocations = 0;

void* counted(std::size_t size, std::size_t alignment) {
    ++allocations;
    return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

}  // namespace

// Out of line, so that the compiler does not see `free` paired with `new`.
[[gnu::noinline]] void* operator new(std::size_t size) { return counted(size, alignof(std::max_align_t)); }
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
    return counted(size, static_cast<std::size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}

namespace chessrl {

TEST(Allocations, ASteadyTrainingStepMakesNone) {
    const Nnue network(PieceSquares::of<Chess>(), 32, Random(1));
    Parameters parameters = network.parameters();
    Buffer gradients = parameters.zeros();
    Adam adam(parameters);
    GradGraph graph;
    SparseBatch boards;
    const std::vector targets(100, 0.75F);
    const auto allocations_of_step = [&] {
        const std::size_t before = allocations;
        boards.clear();
        for (int row = 0; row < 200; ++row) {
            PieceSquares::add<Chess>(Chess::start(), row % 2 == 0 ? white : black, boards);
            boards.end_row();
        }
        graph.reset(parameters, &gradients);
        graph.backward(logistic_loss(network.forward(graph, boards), graph.constant(targets, {100, 1})));
        clip_gradients(gradients, 1);
        adam.step(parameters, gradients, 1e-3F);
        return allocations - before;
    };
    EXPECT_GT(allocations_of_step(), 0);
    allocations_of_step();  // merges the arena's blocks
    for (int step = 0; step < 10; ++step) EXPECT_EQ(allocations_of_step(), 0);
}

TEST(Allocations, AnEvaluatorForAnotherBoardMakesNone) {
    BoardEvaluator evaluator(default_model());
    const std::size_t before = allocations;
    Chess::for_each_piece(Chess::start(), [&](Placed piece) { evaluator.add(piece); });
    evaluator.push_move({white, chess::pawn, 12}, 28);
    evaluator.remove({black, chess::queen, 59});
    EXPECT_LT(evaluator.score(black), -300);
    evaluator.pop();
    evaluator.clear();
    EXPECT_EQ(allocations, before);
}

TEST(Allocations, ASearchMakesNone) {
    const auto agent = model_searchers<Chess>(default_model())({});
    const GameState<Chess> game;
    agent->choose({game, {.nodes = 10}});
    const std::size_t before = allocations;
    agent->choose({game, {.nodes = 20000}});
    EXPECT_EQ(allocations, before);
}

}  // namespace chessrl
