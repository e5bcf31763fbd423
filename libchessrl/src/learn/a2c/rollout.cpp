#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/a2c/detail/rollout.hpp>

namespace chessrl {
namespace {

/// On the CPU, few enough positions to stay in the cache, and for a stop to be seen soon. On a GPU, enough to fill it.
std::size_t slice_size_on(const Backend& backend) { return backend.on_host() ? 128 : 4096; }

}  // namespace

Rollout::Rollout(Backend& backend, const A2cSettings& settings)
    : settings_(&settings), slice_size_(slice_size_on(backend)), inference_(backend) {}

void Rollout::stop_on(const std::atomic<bool>* flag) { inference_.stop_on(flag); }

void Rollout::start(const Network& network, const Parameters& weights, std::size_t games, float temperature,
                    bool may_resign, Random random) {
    network_ = &network;
    weights_ = &weights;
    temperature_ = temperature;
    random_ = random;
    totals_ = {.games = games};
    slices_used_ = 0;
    games_.resize(games);
    for (Played& game : games_) {
        game.trajectory.turns.clear();
        game.rows.clear();
        game.may_resign = random_.below(4) != 0 && may_resign;  // the rest keep the critic under audit
        game.despaired.reset();
    }
}

const Predictions& Rollout::infer(const InputBatch& observations, std::span<const Question> questions) {
    asked_.clear();
    for (const Question& question : questions)
        network_->encoding().append(observations, question.game, question.game + 1, asked_);
    return inference_.predict(*network_, *weights_, asked_, temperature_);
}

void Rollout::choose(const InputBatch& observations, std::span<const Question> questions,
                     std::span<std::uint32_t> choices) {
    for (std::size_t first = 0; first < questions.size(); first += slice_size_)
        choose_slice(observations, questions.subspan(first, std::min(slice_size_, questions.size() - first)), choices);
}

void Rollout::choose_slice(const InputBatch& observations, std::span<const Question> questions,
                           std::span<std::uint32_t> choices) {
    const Predictions& answers = infer(observations, questions);
    for (std::size_t i = 0; i < questions.size(); ++i) {
        Played& game = games_[questions[i].game];
        std::uint32_t& choice = choices[questions[i].game];
        Trajectory::Turn turn = questions[i].turn;
        turn.value = answers.value(i);
        if (!game.despaired && turn.value < -settings_->resign_value) {
            game.despaired = turn.mover;
            if (game.may_resign) {
                choice = resign;
                continue;
            }
        }
        choice = static_cast<std::uint32_t>(answers.sample(i, random_));
        game.trajectory.turns.push_back(turn);
        game.rows.push_back(static_cast<std::uint32_t>(totals_.turns));

        if (totals_.turns++ % slice_size_ == 0) {
            if (slices_used_ == slices_.size()) slices_.emplace_back();
            slices_[slices_used_].positions.clear();
            slices_[slices_used_++].chosen.clear();
        }
        A2cBatch& slice = slices_[slices_used_ - 1];
        slice.chosen.push_back(slice.positions.offsets.back() + choice);
        network_->encoding().append(asked_, i, i + 1, slice.positions);
    }
}

void Rollout::finish(const InputBatch& observations, const Question& last, Result result) {
    Played& game = games_[last.game];
    game.trajectory.end = last.turn;
    game.trajectory.result = result;
    if (result == Result::unfinished) game.trajectory.end.value = infer(observations, {&last, 1}).value(0);
    totals_.plies += last.turn.ply;
    totals_.decisive += reward(result, white) != 0 ? 1 : 0;
    if (game.despaired && game.may_resign) {
        ++totals_.resigned;
    } else if (game.despaired) {
        ++totals_.audits;
        totals_.audits_lost += result == win_for(!*game.despaired) ? 1 : 0;
    }
}

void Rollout::learn(Shard& shard) {
    const ProfileZone zone("a2c: gradient");
    std::vector<float> advantages(totals_.turns);
    std::vector<float> targets(totals_.turns);
    for (const Played& game : games_) {
        const std::vector<TurnTargets> estimates = estimate_advantages(game.trajectory, *settings_);
        for (std::size_t turn = 0; turn < estimates.size(); ++turn) {
            advantages[game.rows[turn]] = estimates[turn].advantage;
            targets[game.rows[turn]] = estimates[turn].value_target;
        }
    }
    whiten(advantages, settings_->whitening_floor);

    shard.samples = totals_.turns;
    std::size_t first = 0;
    for (std::size_t index = 0; index < slices_used_; ++index) {
        A2cBatch& slice = slices_[index];
        const std::size_t last = first + slice.chosen.size();
        slice.advantages.assign(advantages.begin() + first, advantages.begin() + last);
        slice.value_targets.assign(targets.begin() + first, targets.begin() + last);
        first = last;
        const A2cLoss loss = a2c_loss(shard.graph(), shard.network(), slice, temperature_, *settings_, shard.moments());
        shard.minimise(loss.total, {extent_of(loss.policy), extent_of(loss.value), extent_of(loss.entropy)});
    }
}

}  // namespace chessrl
