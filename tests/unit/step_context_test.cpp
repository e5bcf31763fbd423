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

/// A cluster of one rank, which takes the ranks' path through a step.
class LoneRank final : public Cluster {
public:
    [[nodiscard]] int rank() const override { return 0; }
    [[nodiscard]] int size() const override { return 1; }
    [[nodiscard]] int cores() const override { return 1; }
    void broadcast(Bytes& /*bytes*/) override {}
    std::span<const std::span<const std::byte>> all_gather(std::span<const std::byte> own) override {
        gathered_ = own;
        return {&gathered_, 1};
    }
    std::span<const Bytes> all_to_all(std::span<const Bytes> to_each) override { return to_each; }

private:
    std::span<const std::byte> gathered_;
};

TEST(StepContext, ShardsAddUpInOrderOnThreadsAndRanksAndEndAtZero) {
    constexpr std::size_t size = 10'000;
    Random random(1);
    std::vector<std::vector<float>> parts;
    std::vector<float> expected(size);
    while (parts.size() < 5)
        std::ranges::transform(expected, parts.emplace_back(random_floats(size, random)), expected.begin(),
                               std::plus());

    ThreadExecutor threads(3);
    LoneRank rank;
    for (Cluster* cluster : std::array<Cluster*, 2>{nullptr, &rank}) {
        std::atomic<bool> stop = false;
        StepContext context(threads, &stop, {}, cluster);
        std::vector shards(parts.size(), Buffer(cpu_backend(), size));
        std::vector<float> sum(size);
        const auto use = [&](std::size_t first, std::size_t count) {
            shards[0].download(std::span(sum).subspan(first, count), first);
            cpu_backend().fill(shards[0].data() + first, 0, count);
        };
        const auto fill = [&](std::size_t shard, int /*worker*/, ByteWriter& /*result*/) {
            shards[shard].upload(parts[shard]);
        };
        const auto fill_and_stop = [&](std::size_t shard, int worker, ByteWriter& result) {
            fill(shard, worker, result);
            stop = true;
        };
        context.run_shards(shards, fill);
        context.add_shards(shards, use);
        EXPECT_TRUE(sum == expected);
        for (const Buffer& shard : shards) EXPECT_TRUE(shard.to_host() == std::vector<float>(size));
        EXPECT_THROW(context.run_shards(shards, fill_and_stop), Interrupted);
        for (const Buffer& shard : shards) EXPECT_TRUE(shard.to_host() == std::vector<float>(size));
    }
}

}  // namespace chessrl::test
