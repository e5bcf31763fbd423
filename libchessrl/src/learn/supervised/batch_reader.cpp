#include <chessrl/data/move_filter.hpp>
#include <chessrl/learn/supervised/batch_reader.hpp>

namespace chessrl {

BatchReader::BatchReader(RecordFiles files, const BatchOptions& options)
    : files_(std::move(files)),
      options_(options),
      game_(options.game.empty() ? files_.game() : options.game),
      encoding_(game_, options.encoding),
      random_(options.seed),

      batch_{AnyPositions(game_)} {
    if (options.size < 1 || options.size > BatchOptions::max_size)
        fail("a batch has from 1 to {} positions, not {}", BatchOptions::max_size, options.size);
    if (options.shuffle > BatchOptions::max_shuffle)
        fail("shuffle must be at most {}, not {}", BatchOptions::max_shuffle, options.shuffle);
    with_game(game_, [&]<class G>(G) { pool_.emplace<detail::SamplePool<G>>(); });
}

template <Game G>
int BatchReader::action(const typename G::Position& position, typename G::Move move) const {
    return action_of<G>(move, encoding_.view() == View::mover ? G::side_to_move(position) : white);
}

template <Game G>
void BatchReader::refill(detail::SamplePool<G>& pool) {
    const std::size_t wanted = options_.size + options_.shuffle;
    if (pool.samples.size() - pool.first >= wanted) return;
    pool.samples.erase(pool.samples.begin(), pool.samples.begin() + std::exchange(pool.first, 0));
    while (const RawRecord* record = pool.samples.size() < wanted ? files_.next(pool.game) : nullptr) {
        if (!MoveFilter{options_.min_rating}.sides(*record)[white]) continue;
        isa::run([&] {
            for (auto position = pool.game.start(); const auto move : pool.game.moves()) {
                pool.samples.push_back({position, move, record->result});
                position = G::play(position, move);
            }
        });
    }
}

template <Game G>
void BatchReader::draw(detail::SamplePool<G>& pool) {
    auto& positions = batch_.positions.of<G>();
    positions.clear();
    batch_.actions.clear();
    batch_.rewards.clear();
    batch_.known.clear();
    refill(pool);
    while (positions.size() < options_.size && pool.first < pool.samples.size()) {
        Sample<G>& sample = pool.samples[options_.shuffle > 0 ? random_.below(pool.samples.size()) : pool.first++];
        positions.push_back(sample.position);
        batch_.actions.push_back(action<G>(sample.position, sample.move));
        batch_.rewards.push_back(static_cast<float>(reward(sample.result, G::side_to_move(sample.position))));
        batch_.known.push_back(sample.result != Result::unfinished ? 1 : 0);
        if (options_.shuffle == 0) continue;
        sample = pool.samples.back();
        pool.samples.pop_back();
    }
}

const BatchReader::Batch& BatchReader::next() {
    with_game(game_, [&]<class G>(G) { draw<G>(std::get<detail::SamplePool<G>>(pool_)); });
    return batch_;
}

std::size_t BatchReader::action_count() const {
    return with_game(game_, []<class G>(G) -> std::size_t { return G::squares * G::squares; });
}

void BatchReader::legal_masks(std::span<std::uint8_t> out) const {
    const std::size_t width = action_count();
    if (out.size() != batch_.actions.size() * width)
        fail("the array needs {} rows of {}", batch_.actions.size(), width);
    std::ranges::fill(out, std::uint8_t{0});
    with_game(game_, [&]<class G>(G) {
        for (std::size_t row = 0; const auto& position : batch_.positions.of<G>()) {
            typename G::MoveList moves;
            G::legal_moves(position, moves);
            for (const auto move : moves) out[row * width + action<G>(position, move)] = 1;
            ++row;
        }
    });
}

}  // namespace chessrl
