#include <chessrl/autodiff/schedules.hpp>
#include <chessrl/core/math.hpp>
#include <chessrl/learn/td/td_trainer.hpp>

namespace chessrl {
namespace {

struct TdStream {
    enum : std::uint8_t { initial_weights, self_play, sampling, widening };
};

/// The average moves once in this many updates, which costs little and loses nothing.
constexpr std::uint64_t updates_per_averaging = 4;

struct GameTotals {
    std::uint64_t games = 0;
    std::uint64_t plies = 0;
    std::uint64_t nodes = 0;
    std::uint64_t draws = 0;
};

JobInfo td_info(const PieceSquares& encoding, std::string_view record_extension, TdSettings settings) {
    return {"td",
            std::string(encoding.game()),
            std::string(record_extension),
            to_json(validated(settings).describe()),
            {{"loss", "Cross-entropy loss"},
             {"draw_rate", "Share of games drawn"},
             {"game_plies", "Plies a game"},
             {"move_nodes", "Nodes a move"},
             {"lr", "Learning rate"},
             {"replay", "Positions in replay"}},
            /*data_sha256=*/"",
            /*sequential=*/false,
            /*revision=*/2};
}

std::unique_ptr<ValueNetwork> first_network(const PieceSquares& encoding, const TdSettings& settings, const Model* init,
                                            Backend& backend) {
    if (init == nullptr) {
        const Nnue::Design design{static_cast<std::size_t>(settings.hidden), settings.relations};
        return std::make_unique<Nnue>(encoding, design, Random(settings.seed, {TdStream::initial_weights}), backend);
    }
    auto network =
        in_context("td cannot train the init model", [&] { return load_value_network(*init, encoding, backend); });
    TdSettings adopted;
    adopted.adopt(*init);
    if (adopted.hidden != settings.hidden)
        fail("hidden is {}, but the init model has a size of its own", settings.hidden);
    if (adopted.relations != settings.relations)
        fail("relations is {}, but the init model settles that", settings.relations);
    if (init->architecture != Nnue::architecture && (settings.widening > 0 || settings.square_decay > 0))
        fail("widening and square_decay apply only to an nnue");
    return network;
}

}  // namespace

// A sample is a packed board, then its target.
TdTrainer::TdTrainer(const PieceSquares& encoding, std::string_view record_extension, TdSettings settings,
                     const Model* init, Backend& backend)
    : Learner(td_info(encoding, record_extension, settings), init),
      settings_(settings),
      encoding_(encoding),
      network_(first_network(encoding, settings, init, backend)),
      state_(fresh_state()),
      replay_(encoding.packed_size() + sizeof(float), settings.replay_share, settings.replay_limit) {}

Trainable TdTrainer::fresh_state() const {
    return {network_->parameters(), {.weight_decay = static_cast<float>(settings_.weight_decay)}};
}

float TdTrainer::scheduled(double start, double exponent) const {
    return power_schedule(start, settings_.schedule_scale, exponent, static_cast<double>(replay_.total()));
}

std::size_t TdTrainer::batch_size() const {
    return static_cast<std::size_t>(std::min(scheduled(settings_.batch, settings_.batch_growth), 16384.0F));
}

void TdTrainer::widen_if_due() {
    if (settings_.widening == 0 || nnue() == nullptr) return;
    const std::size_t hidden = nnue()->design().hidden;
    if (2 * hidden > NnueWeights::max_hidden ||
        static_cast<double>(replay_.total()) < settings_.widening * static_cast<double>(hidden * hidden))
        return;
    network_ = std::make_unique<Nnue>(nnue()->wider(Random(settings_.seed, {TdStream::widening, hidden})));
    state_.widen(network_->parameters());
}

void TdTrainer::update_chunk(std::size_t updates, const std::atomic<bool>* stop, ByteWriter& result) const {
    const ProfileZone zone("td: update");
    Trainable state = state_;
    Buffer gradients = state.weights.zeros();
    GradGraph graph(gradients.backend());
    graph.stop_on(stop);
    Random random(settings_.seed, {TdStream::sampling, progress().steps});
    const float rate = scheduled(settings_.lr, -settings_.lr_decay);
    std::vector<const std::byte*> samples(batch_size());
    std::vector<float> targets(samples.size());
    SparseBatch boards;
    KahanSum losses;
    for (std::size_t update = 0; update < updates; ++update) {
        for (const std::byte*& sample : samples) {
            sample = replay_.draw(random);
            __builtin_prefetch(sample);
            __builtin_prefetch(sample + encoding_.packed_size());
        }
        boards.clear();
        for (std::size_t i = 0; i < samples.size(); ++i) {
            encoding_.unpack(samples[i], i % 2 == 1, network_->both_views(), boards);
            std::memcpy(&targets[i], samples[i] + encoding_.packed_size(), sizeof(float));
        }
        graph.reset(state.weights, &gradients);
        const Var logits = network_->forward(graph, boards);
        const Var loss = logistic_loss(logits, graph.constant(targets, logits.shape));
        graph.backward(loss);
        losses.add(graph.item(loss));
        state.adam.step(state.weights, gradients, rate);
        if (settings_.square_decay > 0 && nnue() != nullptr) {
            const Parameter& squares = nnue()->square_weights();
            float* values = state.weights.values().data() + squares.offset;
            const float keep = 1 - rate * static_cast<float>(settings_.square_decay);
            gradients.backend().combine(keep, values, 0, values, values, squares.shape.size());
        }
        if (state.adam.steps % updates_per_averaging == 0) {
            state.update_average(state.adam.steps / updates_per_averaging, settings_.averaging);
        }
    }
    check_divergence(progress().steps + 1, [&] {
        state.check_finite();
        network_->check_playable(state.average);
    });
    result.write(losses.value());
    state.write(result);
}

void TdTrainer::games_chunk(std::size_t chunk, const GamePlayer& play, ByteWriter& result) const {
    const ProfileZone zone("td: self-play");
    const std::size_t first = chunk * settings_.games_per_chunk;
    const std::size_t last = std::min<std::size_t>(first + settings_.games_per_chunk, settings_.games_per_step);
    GameTotals totals;
    Bytes samples;
    std::string record;
    for (std::size_t index = first; index < last; ++index) {
        const SelfPlayGame game = play(Random(settings_.seed, {TdStream::self_play, progress().steps, index}),
                                       index == 0 && is_sampled(progress().steps + 1) ? &record : nullptr);
        totals = {totals.games + 1, totals.plies + game.plies.size(), totals.nodes + game.nodes,
                  totals.draws + (game.outcome.result == Result::draw ? 1 : 0)};
        const std::vector<float> targets =
            td_targets(game.plies, game.adjudicated ? Result::unfinished : game.outcome.result, settings_.lambda);
        const std::byte* board = game.boards.data();
        for (std::size_t ply = 0; ply < targets.size(); ++ply) {
            if (!game.plies[ply].kept) continue;
            samples.insert(samples.end(), board, board + encoding_.packed_size());
            ByteWriter(samples).write(targets[ply]);
            board += encoding_.packed_size();
        }
    }
    result.write(totals);
    result.write_list(samples);
    result.write_list(record);
}

StepReport TdTrainer::step(StepContext& context) {
    const auto soft_nodes =
        static_cast<std::uint64_t>(std::min(scheduled(settings_.nodes, settings_.nodes_growth), 1e7F));
    const auto make_player = self_players(current_model(), soft_nodes, context.stop_flag());
    const auto earned = static_cast<std::uint64_t>(settings_.reuse * static_cast<double>(replay_.total()));
    const std::size_t updates = (earned - std::min(earned, drawn_)) / batch_size();
    const std::size_t game_chunks =
        (settings_.games_per_step + settings_.games_per_chunk - 1) / settings_.games_per_chunk;
    const auto results =
        context.run_chunks(1 + game_chunks, [&](std::size_t chunk, int /*worker*/, ByteWriter& result) {
            if (chunk == 0) {
                update_chunk(updates, context.stop_flag(), result);
            } else {
                games_chunk(chunk - 1, make_player(), result);
            }
        });

    const ProfileZone zone("td: merge");
    const float rate = scheduled(settings_.lr, -settings_.lr_decay);
    ByteReader updated(results[0]);
    const auto losses = updated.read<double>();
    state_.read(updated);
    drawn_ += updates * batch_size();

    StepReport report;
    GameTotals all;
    Bytes samples;
    std::string record;
    for (const Bytes& bytes : results.subspan(1)) {
        ByteReader chunk(bytes);
        const auto totals = chunk.read<GameTotals>();
        all = {all.games + totals.games, all.plies + totals.plies, all.nodes + totals.nodes, all.draws + totals.draws};
        chunk.read_list(samples);
        replay_.add(samples);
        chunk.read_list(record);
        report.records += record;
    }

    widen_if_due();
    report.games = all.games;
    report.positions = all.plies;
    report.metrics = {
        per(losses, updates), per(all.draws, all.games), per(all.plies, all.games), per(all.nodes, all.plies), rate,
        replay_.size()};
    return report;
}

void TdTrainer::save(TensorFile& state) const {
    state.metadata["state.drawn"] = std::to_string(drawn_);
    state_.save(state);
    replay_.save(state);
}

void TdTrainer::load(const Model& checkpoint) {
    network_ = load_value_network(checkpoint, encoding_, state_.weights.values().backend());
    state_ = fresh_state();
    state_.load(checkpoint.file);
    replay_.load(checkpoint.file, [&](const std::byte* sample) { return encoding_.is_valid(sample); });
    drawn_ = checkpoint.file.count("state.drawn");
}

}  // namespace chessrl
