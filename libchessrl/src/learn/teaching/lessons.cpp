#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/teaching/detail/lessons.hpp>

#include <numeric>

namespace chessrl {

Lessons::Lessons(StepContext& context, const LessonGame& play, std::size_t sample_size, std::size_t count,
                 Random random, std::size_t passes)
    : sample_size_(sample_size) {
    const std::uint64_t seed = random.next();
    const std::size_t wanted = count * sample_size;
    samples_.reserve(wanted);
    for (std::size_t games = 0; samples_.size() < wanted;) {
        constexpr std::size_t first_games = 16;
        constexpr std::size_t most_games = 1024;
        if (samples_.empty() && games > 0)
            fail("the teacher gives no scores for the quiet positions of {} games", games);
        // The games so far show how many more are needed. What the last ones give too much is dropped.
        const std::size_t needed =
            samples_.empty() ? first_games : (wanted - samples_.size()) * games / samples_.size() + 1;
        const auto chunk = [&](std::size_t index, int worker, ByteWriter& result) {
            const ProfileZone zone("teaching: labels");
            Bytes samples;
            play(Random(seed, {games + index}), worker, samples);
            std::ranges::copy(samples, result.extend(samples.size()));
        };
        for (const Bytes& game : context.run_chunks(std::min(needed, most_games), chunk)) {
            const std::span part = std::span(game).first(std::min(game.size(), wanted - samples_.size()));
            samples_.insert(samples_.end(), part.begin(), part.end());
            ++games;
        }
    }
    order_.resize(passes * count);
    for (std::size_t pass = 0; pass < passes; ++pass) {
        const std::span order = std::span(order_).subspan(pass * count, count);
        std::iota(order.begin(), order.end(), 0);
        random.shuffle(order);
    }
}

}  // namespace chessrl
