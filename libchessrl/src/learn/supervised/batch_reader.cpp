#include <chessrl/learn/supervised/detail/batch_reader.hpp>

namespace chessrl {
namespace {

using Paths = std::vector<std::filesystem::path>;

/// The files of scored positions, or none if the paths are to be read as games.
std::vector<PositionFile> scored_files_among(const Paths& paths, const BatchOptions& options) {
    const auto is_scored = [](const std::filesystem::path& path) {
        // Games are often saved as text files too, so that ending alone does not settle it.
        const PositionFormat* format = has_other_text_ending(path) ? &text_format : format_by_ending(path);
        if (format_by_ending(path) == &text_format && std::filesystem::is_regular_file(path))
            return holds_text_positions(path);
        return format != nullptr && format != &pgn_format;
    };
    const bool is_asked_for = options.scored || options.format != nullptr || options.views;
    if (!is_asked_for && std::ranges::none_of(paths, is_scored)) return {};
    if (!options.game.empty() && options.game != Chess::name)
        fail("scored positions are of chess, not of {}", quote(options.game));
    std::vector<PositionFile> files = list_position_files(paths, options.notes, options.format);
    check_views_apply(files, options.views);
    return files;
}

}  // namespace

BatchReader::BatchReader(const Paths& paths, BatchOptions options)
    : options_(std::move(options)),
      scored_files_(scored_files_among(paths, options_)),
      games_(scored_files_.empty() ? paths : Paths(), options_.notes),
      encoding_(options_.game = options_.game.empty() ? games_.game() : options_.game, options_.encoding),
      actions_(options_.action_space, game()),
      pool_{AnyPositions(game())},
      batch_{AnyPositions(game())} {
    if (options_.size < 1 || options_.size > BatchOptions::max_size)
        fail("a batch has from 1 to {} positions, not {}", BatchOptions::max_size, options_.size);
    if (options_.shuffle > BatchOptions::max_shuffle)
        fail("shuffle must be at most {}, not {}", BatchOptions::max_shuffle, options_.shuffle);
    if (options_.share >= options_.shares) fail("there is no share {} of {}", options_.share, options_.shares);
    games_.take_share(options_.share, options_.shares);
}

template <Game G>
bool BatchReader::read_game(GameState<G>& game) {
    const RawRecord* record = games_.next(game);
    if (record == nullptr) return false;
    if (!MoveFilter{options_.min_rating}.sides(*record)[white]) return true;
    const auto rating = [&](Color color) {
        return static_cast<std::int16_t>(std::min(record->rating(color), INT16_MAX));
    };
    Label label{.game = static_cast<std::int64_t>(games_.records()) - 1,
                .ply = 2 * (G::move_number(game.start()) - 1) + (G::side_to_move(game.start()) == white ? 0 : 1),
                .ratings = {rating(white), rating(black)},
                .has_result = record->result != Result::unfinished};
    auto& positions = pool_.positions.of<G>();
    isa::run([&] {
        for (auto position = game.start(); const auto move : game.moves()) {
            const Color mover = G::side_to_move(position);
            label.action = actions_.action<G>(move, encoding_.viewer(mover));
            label.reward = static_cast<std::int8_t>(reward(record->result, mover));
            positions.push_back(position);
            pool_.labels.push_back(label);
            position = G::play(position, move);
            ++label.ply;
        }
    });
    return true;
}

bool BatchReader::read_scored_position() {
    ScoredPosition scored;
    while (!scored_input_ || !scored_input_->next(scored)) {
        if (next_file_ == scored_files_.size()) return false;
        scored_input_ = std::make_unique<PositionInput>(
            scored_files_[next_file_++],
            PositionReading{.moves = {options_.min_rating}, .notes = options_.notes, .views = options_.views});
    }
    if (!std::exchange(last_scored_, scored).leads_to(scored)) ++scored_game_;
    if (scored_game_ % options_.shares != options_.share) return true;
    const Color mover = Chess::side_to_move(scored.position);
    pool_.positions.of<Chess>().push_back(scored.position);
    pool_.labels.push_back({.game = scored_game_,
                            .action = scored.move ? actions_.action<Chess>(*scored.move, encoding_.viewer(mover)) : -1,
                            .ply = scored_input_->format().has_plies ? scored.ply().value_or(-1) : -1,
                            .score = scored.has_score ? static_cast<float>(scored.score) : NAN,
                            .reward = static_cast<std::int8_t>(reward(scored.result, mover)),
                            .has_result = scored.has_result()});
    return true;
}

template <Game G>
void BatchReader::draw() {
    auto& pooled = pool_.positions.of<G>();
    const std::size_t wanted = options_.size + options_.shuffle;
    if (pooled.size() - first_ < wanted) {
        pooled.erase(pooled.begin(), pooled.begin() + first_);
        pool_.labels.erase(pool_.labels.begin(),
                           pool_.labels.begin() + static_cast<std::ptrdiff_t>(std::exchange(first_, 0)));
        GameState<G> game;
        while (pooled.size() < wanted && (scored_files_.empty() ? read_game(game) : read_scored_position())) {
        }
    }

    auto& positions = batch_.positions.of<G>();
    positions.clear();
    batch_.labels.clear();
    while (positions.size() < options_.size && first_ < pooled.size()) {
        const std::size_t row = options_.shuffle > 0 ? options_.random.below(pooled.size()) : first_++;
        positions.push_back(pooled[row]);
        batch_.labels.push_back(pool_.labels[row]);
        if (options_.shuffle == 0) continue;
        pooled[row] = pooled.back();
        pooled.pop_back();
        pool_.labels[row] = pool_.labels.back();
        pool_.labels.pop_back();
    }
}

const BatchReader::Batch& BatchReader::next() {
    with_built_in_game(game(), [&]<class G>(G) { draw<G>(); });
    return batch_;
}

std::size_t BatchReader::action_count() const {
    return with_built_in_game(game(), [&]<class G>(G) { return actions_.size<G>(); });
}

void BatchReader::legal_masks(std::span<std::uint8_t> out) const {
    const std::size_t width = action_count();
    if (out.size() != batch_.labels.size() * width) fail("the array needs {} rows of {}", batch_.labels.size(), width);
    std::ranges::fill(out, std::uint8_t{0});
    with_built_in_game(game(), [&]<class G>(G) {
        for (std::size_t row = 0; const auto& position : batch_.positions.of<G>()) {
            typename G::MoveList moves;
            G::legal_moves(position, moves);
            const Color viewer = encoding_.viewer(G::side_to_move(position));
            for (const auto move : moves) out[row * width + actions_.action<G>(move, viewer)] = 1;
            ++row;
        }
    });
}

}  // namespace chessrl
