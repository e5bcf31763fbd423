#pragma once

#include <chessrl/games/detail/action_space.hpp>
#include <chessrl/games/detail/catalog.hpp>
#include <chessrl/games/detail/game_state.hpp>
#include <chessrl/models/encodings/detail/encoding.hpp>

namespace chessrl {

struct EnvOptions {
    std::uint64_t seed = 1;
    View view = View::mover;
    /// A game is truncated after this many steps, or at the game's own ply limit if that is less.
    int ply_cap = 200;
    /// A game starts with from 0 to this many random plies.
    int opening_plies = 0;
    bool chess960 = false;
    /// Whether the step after a game's end starts a new game in its place. If not, it stays as it ended.
    bool auto_reset = true;
    ActionSpace actions{};
};

/// Many games in step, for reinforcement learning. Each step makes one move in every game, for whichever side is to
/// move.
///
/// A game that ends shows its last position, so that a truncated one can be bootstrapped. The next step ignores its
/// choice, as Gymnasium's vector environments do.
template <Game G>
class VectorEnv {
public:
    using Move = typename G::Move;

    /// Its observations are in the encoding `board-state`, from the options' view.
    explicit VectorEnv(std::size_t size, const EnvOptions& options = {})
        : VectorEnv(size, options, GameEncodings::of<G>().get(Encoding::Kind::board_state, options.view)) {}

    /// With observations in any of the game's encodings, whose view takes the place of the options'.
    VectorEnv(std::size_t size, const EnvOptions& options, Encoding encoding)
        : options_(options),
          encoding_(std::move(encoding)),
          slots_(size),
          rewards_(size),
          terminated_(size),
          truncated_(size) {
        check_shuffled_starts<G>(options.chess960);
        if (options.ply_cap < 1 || options.opening_plies < 0)
            fail("ply_cap must be positive, and opening_plies not negative");
        reset(options.seed);
    }

    /// Starts every game again. A slot's games depend only on the seed, the slot and the choices.
    void reset(std::uint64_t seed) {
        for (std::size_t i = 0; i < size(); ++i) {
            slots_[i].random = Random(seed, {i});
            reset_game(i);
        }
    }

    /// Starts a new game in one slot, as the step after its game's end would.
    void reset_game(std::size_t i) {
        restart(i);
        observations_are_stale_ = true;
    }
    /// Puts a game into a slot, as if `steps` of its moves had been made here.
    void set_game(std::size_t i, GameState<G> game, int steps = 0) {
        const bool is_over = game.outcome().over();
        slots_[i].moves = is_over ? typename G::MoveList() : game.legal_moves();
        slots_[i].game = std::move(game);
        slots_[i].steps = steps;
        rewards_[i] = 0;
        terminated_[i] = is_over;
        truncated_[i] = !is_over && steps >= std::min(options_.ply_cap, G::ply_limit);
        observations_are_stale_ = true;
    }
    /// The source of a slot's later openings. With its game and its steps, it is all of the slot's state.
    [[nodiscard]] Random& random(std::size_t i) { return slots_[i].random; }

    /// `choices[i]` is an index into `legal_moves(i)`. If one is out of range, this throws and no game changes.
    void step(std::span<const std::uint32_t> choices);
    /// The same with actions, each taken as its `choice_of`.
    void step_actions(std::span<const std::int64_t> actions);
    /// Fills [size] with legal actions, each move as likely as any other, and 0 where there is none.
    void random_actions(Random& random, std::span<std::int64_t> out) const;

    [[nodiscard]] std::size_t size() const { return slots_.size(); }
    [[nodiscard]] const Encoding& encoding() const { return encoding_; }
    [[nodiscard]] std::size_t action_count() const { return options_.actions.size<G>(); }
    [[nodiscard]] const GameState<G>& game(std::size_t i) const { return slots_[i].game; }
    /// The steps since the game began.
    [[nodiscard]] int steps(std::size_t i) const { return slots_[i].steps; }
    /// Empty once the game has terminated.
    [[nodiscard]] std::span<const Move> legal_moves(std::size_t i) const { return slots_[i].moves; }
    /// Each game's position and legal moves, ready for a network.
    [[nodiscard]] const InputBatch& observations() const;

    /// For the side that made the last move: 1 for a win, -1 for a loss, and otherwise 0.
    [[nodiscard]] std::span<const float> rewards() const { return rewards_; }
    /// 1 where the rules have ended the game.
    [[nodiscard]] std::span<const std::uint8_t> terminated() const { return terminated_; }
    /// 1 where the ply cap has cut a game that the rules have not ended.
    [[nodiscard]] std::span<const std::uint8_t> truncated() const { return truncated_; }
    [[nodiscard]] bool done(std::size_t i) const { return terminated_[i] != 0 || truncated_[i] != 0; }

    /// The floats of one dense observation: the inputs of each view, or [planes, ranks, files].
    [[nodiscard]] std::size_t observation_size() const { return encoding_.dense_size(); }

    /// Fills [size, observation_size()].
    void dense_observations(std::span<float> out) const {
        prepare(out, observation_size());
        encoding_.scatter(observations(), out);
    }

    /// Fills [size, action_count()] with 1 for each legal action.
    void legal_masks(std::span<std::uint8_t> out) const {
        const std::size_t width = action_count();
        prepare(out, width);
        for (std::size_t i = 0; i < size(); ++i) {
            for (std::size_t choice = 0; choice < slots_[i].moves.size(); ++choice)
                out[i * width + action(i, choice)] = 1;
        }
    }

    [[nodiscard]] std::uint32_t action(std::size_t i, std::size_t choice) const {
        const Move move = slots_[i].moves[choice];
        const Color viewer = encoding_.view == View::mover ? slots_[i].game.side_to_move() : white;
        return options_.actions.action<G>(move, viewer);
    }

    /// The first choice with this action: in chess, promotion to a queen. Throws if there is none.
    [[nodiscard]] std::uint32_t choice_of(std::size_t i, std::uint32_t wanted) const {
        for (std::uint32_t choice = 0; choice < slots_[i].moves.size(); ++choice) {
            if (action(i, choice) == wanted) return choice;
        }
        fail("action {} is not legal in game {}", wanted, i);
    }

private:
    struct Slot {
        GameState<G> game;
        typename G::MoveList moves;
        Random random;
        int steps = 0;
    };

    [[gnu::noinline]] void restart(std::size_t i) {
        Slot& slot = slots_[i];
        // A game that ends in its opening is cut shorter, since few may last that long.
        int plies = static_cast<int>(slot.random.below(options_.opening_plies + 1U));
        while (!try_random_opening(slot.game, plies, options_.chess960, slot.random))
            plies = static_cast<int>(slot.random.below(slot.game.plies()));
        slot.moves = slot.game.legal_moves();
        slot.steps = 0;
        rewards_[i] = 0;
        terminated_[i] = truncated_[i] = 0;
    }

    CHESSRL_INLINE void advance(std::size_t i, std::uint32_t choice) {
        Slot& slot = slots_[i];
        const Color mover = slot.game.side_to_move();
        slot.game.play(slot.moves[choice]);
        slot.moves.clear();
        G::legal_moves(slot.game.position(), slot.moves);
        const Outcome outcome = outcome_of<G>(slot.game.position(), slot.game.earlier(), !slot.moves.empty());
        if (outcome.over()) slot.moves.clear();
        rewards_[i] = static_cast<float>(reward(outcome.result, mover));
        terminated_[i] = outcome.over();
        truncated_[i] = ++slot.steps >= std::min(options_.ply_cap, G::ply_limit) && !outcome.over();
    }

    template <class T>
    void prepare(std::span<T> out, std::size_t width) const {
        if (out.size() != size() * width) fail("the array needs {} rows of {}", size(), width);
        if (!out.empty()) std::memset(out.data(), 0, out.size_bytes());
    }

    EnvOptions options_;
    Encoding encoding_;
    std::vector<Slot> slots_;
    /// They are made when they are asked for, since a caller may encode the games in its own way.
    mutable InputBatch observations_;
    mutable bool observations_are_stale_ = false;
    std::vector<float> rewards_;
    std::vector<std::uint8_t> terminated_;
    std::vector<std::uint8_t> truncated_;
};

// Outside the class, so that the library's optimised copy is the one that callers use.
template <Game G>
void VectorEnv<G>::step(std::span<const std::uint32_t> choices) {
    if (choices.size() != size()) fail("{} choices for {} games", choices.size(), size());
    for (std::size_t i = 0; i < size(); ++i) {
        if (!done(i) && choices[i] >= slots_[i].moves.size())
            fail("game {} has no legal move number {}", i, choices[i]);
    }
    observations_are_stale_ = true;
    isa::run([&] {
        for (std::size_t i = 0; i < size(); ++i) {
            rewards_[i] = 0;
            if (!done(i)) {
                advance(i, choices[i]);
            } else if (options_.auto_reset) {
                restart(i);
            }
        }
    });
}

template <Game G>
const InputBatch& VectorEnv<G>::observations() const {
    if (!std::exchange(observations_are_stale_, false)) return observations_;
    observations_.clear();
    isa::run([&] {
        for (const Slot& slot : slots_) encoding_.add<G>(slot.game.position(), slot.moves, observations_);
    });
    return observations_;
}

template <Game G>
void VectorEnv<G>::step_actions(std::span<const std::int64_t> actions) {
    if (actions.size() != size()) fail("{} actions for {} games", actions.size(), size());
    std::vector<std::uint32_t> choices(size());
    for (std::size_t i = 0; i < size(); ++i) {
        if (done(i)) continue;
        if (!std::in_range<std::uint32_t>(actions[i])) fail("action {} is not legal in game {}", actions[i], i);
        choices[i] = choice_of(i, static_cast<std::uint32_t>(actions[i]));
    }
    step(choices);
}

template <Game G>
void VectorEnv<G>::random_actions(Random& random, std::span<std::int64_t> out) const {
    prepare(out, 1);
    for (std::size_t i = 0; i < size(); ++i) {
        if (!slots_[i].moves.empty()) out[i] = action(i, random.below(slots_[i].moves.size()));
    }
}

#define CHESSRL_DECLARE(G) extern template class VectorEnv<G>;
CHESSRL_FOR_EACH_GAME(CHESSRL_DECLARE)
#undef CHESSRL_DECLARE

}  // namespace chessrl
