#include <chessrl/games/any_game.hpp>
#include <chessrl/games/record.hpp>

namespace chessrl {

AnyGame::AnyGame(std::string_view game, std::optional<std::string_view> position, bool shuffled) {
    with_game(game, [&]<class G>(G) {
        check_shuffled_starts<G>(shuffled);
        const std::string usual = G::format_position(G::start());
        played_ = Played<G>{GameState<G>(parse_position<G>(position.value_or(usual), shuffled)), {}};
    });
}

void AnyGame::play(std::string_view move) {
    std::visit([&]<class G>(Played<G>& played) { played.play(G::parse_move(played.state.position(), move)); }, played_);
}

std::string AnyGame::undo() {
    return std::visit(
        []<class G>(Played<G>& played) {
            if (played.before.empty()) fail("there is no move to take back");
            std::string move = G::format_move(played.before.back(), played.state.moves().back());
            played.state.undo(played.before.back());
            played.before.pop_back();
            return move;
        },
        played_);
}

std::string_view AnyGame::name() const {
    return visit([]<class G>(const GameState<G>&) { return G::name; });
}

bool AnyGame::shuffled() const {
    return visit(
        []<class G>(const GameState<G>& game) { return G::variant_tag(game.start()) != G::variant_tag(G::start()); });
}

std::string AnyGame::start() const {
    return visit([]<class G>(const GameState<G>& game) { return G::format_position(game.start()); });
}

std::string AnyGame::position() const {
    return visit([]<class G>(const GameState<G>& game) { return G::format_position(game.position()); });
}

std::vector<std::string> AnyGame::moves() const {
    return visit([]<class G>(const GameState<G>& game) { return format_line<G>(game.start(), game.moves()); });
}

std::vector<std::string> AnyGame::legal_moves() const {
    return visit([]<class G>(const GameState<G>& game) {
        std::vector<std::string> texts;
        for (const auto move : game.legal_moves()) texts.push_back(G::format_move(game.position(), move));
        return texts;
    });
}

std::vector<int> AnyGame::legal_actions(Color viewer) const {
    return visit([&]<class G>(const GameState<G>& game) {
        std::vector<int> actions;
        for (const auto move : game.legal_moves()) actions.push_back(action_of<G>(move, viewer));
        return actions;
    });
}

std::string AnyGame::record_move(std::string_view move) const {
    return visit([&]<class G>(const GameState<G>& game) {
        return G::record_move(game.position(), G::parse_move(game.position(), move));
    });
}

Color AnyGame::side_to_move() const {
    return visit([](const auto& game) { return game.side_to_move(); });
}

Outcome AnyGame::outcome() const {
    return visit([](const auto& game) { return game.outcome(); });
}

std::uint64_t AnyGame::hash() const {
    return visit([]<class G>(const GameState<G>& game) { return G::hash(game.position()); });
}

std::vector<Placed> AnyGame::pieces() const {
    return visit([]<class G>(const GameState<G>& game) {
        std::vector<Placed> pieces;
        G::for_each_piece(game.position(), [&](Placed piece) { pieces.push_back(piece); });
        return pieces;
    });
}

int AnyGame::cell(int square) const {
    return visit([&]<class G>(const GameState<G>&) { return G::cell(square); });
}

std::string AnyGame::diagram() const {
    return visit([]<class G>(const GameState<G>& game) { return G::diagram(game.position(), white); });
}

std::string AnyGame::record() const {
    return visit([](const auto& game) { return format_record(game, {.outcome = game.outcome()}); });
}

AnyPositions::AnyPositions(std::string_view game, std::size_t expected) {
    with_game(game, [&]<class G>(G) { positions_.emplace<Positions<G>>().list.reserve(expected); });
}

void AnyPositions::add(const AnyGame& game) {
    std::visit([&]<class G>(Positions<G>& positions) { positions.list.push_back(game.as<G>().position()); },
               positions_);
}

std::size_t AnyPositions::size() const {
    return std::visit([](const auto& positions) { return positions.list.size(); }, positions_);
}

void AnyPositions::expect(std::string_view game) const {
    const std::string_view own = std::visit([]<class G>(const Positions<G>&) { return G::name; }, positions_);
    if (own != game) fail("the positions are of {}, not of {}", own, game);
}

}  // namespace chessrl
