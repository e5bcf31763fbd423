#include <chessrl/learn/alphazero/detail/game_replay.hpp>
#include <chessrl/learn/detail/td_lambda.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {
namespace {

constexpr std::int8_t no_reward = 2;

}  // namespace

void write_searched_game(ByteWriter& out, const SearchedGame& game) {
    out.write(game.seed);
    out.write_list(game.turns);
    out.write_list(game.policies);
    out.write(static_cast<std::int8_t>(game.last_reward.value_or(no_reward)));
}

SearchedGame read_searched_game(ByteReader& in) {
    SearchedGame game{in.read<std::uint64_t>()};
    in.read_list(game.turns);
    in.read_list(game.policies);
    if (const auto reward = in.read<std::int8_t>(); reward != no_reward) game.last_reward = reward;
    return game;
}

std::vector<float> value_targets(const SearchedGame& game, double lambda) {
    // The returns are taken from the view of the side that moved last.
    const auto turned = [&](std::size_t turn, double value) {
        return static_cast<float>((game.turns.size() - turn) % 2 == 1 ? value : -value);
    };
    std::vector<float> values(game.turns.size());
    for (std::size_t turn = 0; turn < values.size(); ++turn) values[turn] = turned(turn, game.turns[turn].value);
    const std::vector<double> returns = lambda_returns(values, std::optional<float>(game.last_reward), lambda);
    // A search's value is a mean, which rounding can leave just beyond a win or a loss.
    for (std::size_t turn = 0; turn < values.size(); ++turn)
        values[turn] = turned(turn, std::clamp(returns[turn], -1.0, 1.0));
    return values;
}

void GameReplay::append(ReplayedGame entry) {
    std::uint32_t start = 0;
    for (const SearchedGame::Turn& turn : entry.game.turns) {
        entry.policy_starts.push_back(start);
        start += turn.policy_size;
    }
    if (start != entry.policies.size() || entry.game.turns.empty()) fail("a stored game of self-play is damaged");
    const std::size_t turns = entry.game.turns.size();
    add_page(std::move(entry));
    count_samples(turns);
}

void GameReplay::add(const SearchedGame& game, std::span<const float> targets, Bytes positions) {
    ReplayedGame entry{{game.seed, game.turns}, {}, {}, std::move(positions)};
    std::span<const float> rest = game.policies;
    entry.policies.reserve(rest.size());
    for (std::size_t turn = 0; turn < targets.size(); ++turn) {
        entry.game.turns[turn].value = targets[turn];
        const std::size_t size = game.turns[turn].policy_size;
        if (size > rest.size()) fail("a stored game of self-play is damaged");
        if (size == 0) continue;
        // A byte for each move is enough for a target, and the likeliest move gets its whole range.
        const float scale = UINT8_MAX / std::ranges::max(rest.first(size));
        for (const float chance : rest.first(size))
            entry.policies.push_back(static_cast<std::uint8_t>(std::lround(scale * chance)));
        rest = rest.subspan(size);
    }
    append(std::move(entry));
}

GameReplay::Sample GameReplay::at(std::uint64_t number) const {
    const auto [entry, turn] = place_of(number);
    return {entry.positions.data() + turn * (entry.positions.size() / entry.game.turns.size()),
            std::span(entry.policies).subspan(entry.policy_starts[turn], entry.game.turns[turn].policy_size),
            entry.game.turns[turn].value};
}

void GameReplay::save(TensorFile& state) const {
    auto bytes = std::make_shared<Bytes>();
    ByteWriter out(*bytes);
    for (const ReplayedGame& entry : pages()) {
        write_searched_game(out, entry.game);
        out.write_list(entry.policies);
    }
    state.add("state.replay", {"U8", {bytes->size()}, bytes});
    state.metadata["state.replay.games"] = std::to_string(pages().size());
    state.metadata["state.replay.first"] = std::to_string(first());
}

void GameReplay::load(const TensorFile& state, const PositionsOf& positions_of) {
    restart_at(state.count("state.replay.first"));
    ByteReader in(*state.at("state.replay").bytes);
    for (std::uint64_t left = state.count("state.replay.games"); left > 0; --left) {
        ReplayedGame entry{read_searched_game(in), {}};
        in.read_list(entry.policies);
        entry.positions = positions_of(entry.game);
        append(std::move(entry));
    }
}

}  // namespace chessrl
