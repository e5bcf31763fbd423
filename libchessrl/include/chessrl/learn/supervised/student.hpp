#pragma once

#include <chessrl/learn/supervised/data_set.hpp>
#include <chessrl/learn/supervised/supervised_settings.hpp>
#include <chessrl/models/conv_net.hpp>
#include <chessrl/models/nnue.hpp>

namespace chessrl {

/// Samples in the encoding of the network that learns from them. `clear` keeps the memory.
struct Examples {
    PlaneBatch planes;
    /// The index of each move that was played, among all the moves of `planes`.
    std::vector<std::uint32_t> played;
    /// In place of those two, for a network without a policy.
    SparseBatch boards;
    /// The mover's reward, and 1 where the game has a result or else 0.
    std::vector<float> rewards;
    std::vector<float> known;

    void clear();

    template <Game G>
    void add(const BoardPlanes& encoding, const Sample<G>& sample) {
        typename G::MoveList moves;
        G::legal_moves(sample.position, moves);
        played.push_back(planes.offsets.back() +
                         static_cast<std::uint32_t>(std::ranges::find(moves, sample.move) - moves.begin()));
        encoding.add<G>(sample.position, moves, planes);
        add_result(sample.result, G::side_to_move(sample.position));
    }

    /// As in `td`, a value network learns only from quiet positions.
    template <Game G>
    void add_quiet(const Sample<G>& sample) {
        if (sample.result == Result::unfinished || G::must_respond(sample.position) ||
            G::is_noisy(sample.position, sample.move))
            return;
        const Color mover = G::side_to_move(sample.position);
        for (const Color viewer : {mover, !mover}) {
            PieceSquares::add<G>(sample.position, viewer, boards);
            boards.end_row();
        }
        add_result(sample.result, mover);
    }

private:
    void add_result(Result result, Color mover);
};

/// Sums over examples.
struct Tally {
    /// Those with a move, and how often it was the likeliest or among the likeliest three.
    std::uint64_t moves = 0;
    std::uint64_t top1 = 0;
    std::uint64_t top3 = 0;
    double policy_loss = 0;
    /// Those with a result.
    std::uint64_t results = 0;
    double value_loss = 0;
    /// Of the distance between the value and the reward.
    double value_error = 0;

    void add(const Tally& other);
};

/// A network as the supervised learner sees it.
class Student {
public:
    /// The sums of the two losses over the examples. The first is missing if the network has no policy.
    struct Losses {
        std::optional<Var> policy;
        Var value;
    };

    /// The encodings of one game, of which each network uses one.
    struct Encodings {
        BoardPlanes planes;
        PieceSquares pieces;
    };

    /// With random weights, or with those of `init`, which must be the network that the settings describe.
    static std::unique_ptr<Student> make(const Encodings& encodings, const SupervisedSettings& settings, Random random,
                                         const Model* init, Backend& backend = cpu_backend());
    /// The network of a model, as it plays.
    static std::unique_ptr<Student> for_inference(const Encodings& encodings, const Model& model,
                                                  Backend& backend = cpu_backend());

    virtual ~Student() = default;

    [[nodiscard]] virtual const Parameters& parameters() const = 0;
    [[nodiscard]] virtual const Parameters& statistics() const = 0;
    [[nodiscard]] virtual Model model(const Parameters& parameters, const Parameters& statistics) const = 0;
    virtual void check_playable(const Parameters& /*parameters*/) const {}
    /// Runs on the parameters that `graph` was reset to, and adds to the tally. There must be some examples.
    virtual Losses losses(GradGraph& graph, const Examples& examples, Buffer* moments, Tally& tally) const = 0;
};

}  // namespace chessrl
