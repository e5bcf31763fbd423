#pragma once

#include <variant>

#include "data/formats/marlin_board.hpp"
#include "data/temporary_list.hpp"

// Scored positions in records of a fixed size, for temporary files.

namespace chessrl {

/// All of a scored chess position in 40 bytes.
struct StoredPosition {
    MarlinBoard board;
    /// All zeros for none.
    chess::Move move;

    static StoredPosition of(const ScoredPosition& scored) {
        return {MarlinBoard::of(scored), scored.move.value_or(chess::Move::from_bits(0))};
    }
    [[nodiscard]] ScoredPosition unpack() const {
        ScoredPosition scored = board.unpack();
        if (move.bits() != 0) scored.move = move;
        return scored;
    }
};

/// The same for any other game.
struct StoredText {
    std::array<char, 250> position;
    std::uint16_t game;
    std::int16_t score;
    Result result;
    bool has_score;

    static StoredText of(const ScoredPosition& scored) {
        const auto game = static_cast<std::uint16_t>(detail::game_number(scored.other->name()));
        StoredText stored{{}, game, scored.score, scored.result, scored.has_score};
        const std::string text = scored.text();
        if (text.size() >= stored.position.size())
            fail("a position of over {} characters cannot be set aside", stored.position.size() - 1);
        std::ranges::copy(text, stored.position.begin());
        return stored;
    }
    [[nodiscard]] ScoredPosition unpack() const {
        return {.score = score,
                .result = result,
                .has_score = has_score,
                .other = AnyGame(game_names()[game], position.data())->clone()};
    }
};

/// A `TemporaryList` of the scored positions of one game.
class TemporaryPositions {
public:
    static constexpr std::size_t block = TemporaryList<StoredPosition>::block;

    TemporaryPositions(const std::filesystem::path& folder, std::string_view game)
        : list_(game == Chess::name ? List(TemporaryList<StoredPosition>(folder))
                                    : List(TemporaryList<StoredText>(folder))) {}

    [[nodiscard]] std::uint64_t size() const {
        return std::visit([](const auto& list) { return list.size(); }, list_);
    }
    void add(const ScoredPosition& scored) {
        std::visit([&]<class Record>(TemporaryList<Record>& list) { list.add(Record::of(scored)); }, list_);
    }
    [[nodiscard]] std::vector<ScoredPosition> read(std::uint64_t first, std::size_t count) const {
        std::vector<ScoredPosition> positions;
        std::visit(
            [&](const auto& list) {
                for (const auto& record : list.read(first, count)) positions.push_back(record.unpack());
            },
            list_);
        return positions;
    }

private:
    using List = std::variant<TemporaryList<StoredPosition>, TemporaryList<StoredText>>;
    List list_;
};

}  // namespace chessrl
