#include "support.hpp"

namespace chessrl::test {

TEST(StepContext, ChunksAreSharedOutByCost) {
    EXPECT_EQ(share_out(std::array{3.0, 1.0, 1.0, 1.0, 1.0, 1.0}, 2), (std::vector{0, 1, 1, 1, 0, 1}));
    EXPECT_EQ(share_out(std::array{1.0, 2.0}, 3), (std::vector{1, 0}));
}

TEST(StepContext, BuffersAreAddedInTheOrderOfTheirChunks) {
    constexpr std::size_t size = 9001;
    Random random(1);
    std::vector<Buffer> parts(7, Buffer(cpu_backend(), size));
    Buffer expected = parts[0];
    for (std::size_t index = 0; index < parts.size(); ++index) {
        parts[index].upload(random_floats(size, random, static_cast<float>(1 << (3 * index))));
        if (index != 2) expected.blend(1, parts[index], 0.3F);
    }
    for (const int threads : {1, 3}) {
        ThreadExecutor executor(threads);
        StepContext context(executor);
        Buffer sum = parts[0];
        const auto chunk = [&](std::size_t index, int, ByteWriter&) { return index != 2 ? &parts[index] : nullptr; };
        context.sum_chunks(parts.size(), chunk, 0.3F, sum);
        EXPECT_EQ(sum.to_host(), expected.to_host());
        Buffer shorter(cpu_backend(), 5);
        EXPECT_REFUSED(context.sum_chunks(1, chunk, 1, shorter), "the sum has 5");
    }
}

}  // namespace chessrl::test
