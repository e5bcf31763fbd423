#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/core/detail/math.hpp>
#include <chessrl/learn/detail/network_settings.hpp>
#include <chessrl/learn/td/detail/td_trainer.hpp>
#include <chessrl/models/nnue/detail/nnue.hpp>

#include "learn/td/td_streams.hpp"

namespace chessrl {
namespace {

JobInfo td_info(const PieceSquares& encoding, std::string_view record_extension, const TdSettings& settings) {
    JobInfo info{"td",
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
                 /*revision=*/3};
    if (settings.has_pupil()) info.metrics.push_back({"plain_loss", "The plain network's loss against its teacher"});
    return info;
}

/// The settings for the network that learns from the search. With a pupil, `hidden` is not about that one.
TdSettings searchers_settings(TdSettings settings, const Model* init) {
    if (settings.has_pupil()) {
        const std::vector<int> widths = init != nullptr ? design_of(*init).widths : std::vector<int>();
        settings.hidden = widths.empty() ? TdSettings().hidden : widths.back();
        std::erase(settings.named, "hidden");
        return settings;
    }
    for (const char* name : {"teaching", "score_scale", "activation", "mirror", "king_buckets", "output_buckets",
                             "layers", "layer_activation"}) {
        if (is_asked_for(settings, name)) fail("{} applies to td only with the form plain", name);
    }
    return settings;
}

constexpr std::string_view teacher_prefix = "state.teacher.";

std::unique_ptr<Network> first_td_network(const GameEncodings& game, TdSettings settings, const Model* init,
                                          Backend& backend) {
    settings.tuple_phases = tuple_phases_for(settings.tuple_phases, settings.network, game.pieces, init);
    NetworkDesign design{.network = settings.network,
                         .widths = {settings.hidden},
                         .relations = settings.relations,
                         .related_units = settings.related_units,
                         .patterns = settings.patterns,
                         .mixing_units = settings.mixing_units,
                         .tuple_phases = settings.tuple_phases};
    const auto network_of_design = [&] {
        const Random random(settings.seed, {TdStream::initial_weights});
        const Model start = init != nullptr ? with_parts(game.pieces, *init, design, random) : Model();
        return starting_network(game, design, init != nullptr ? &start : nullptr, random, backend);
    };
    // The settings describe the whole network, even if the run starts with less.
    auto network = network_of_design();
    require_sparse_value_network(*network, "td");
    check_network_settings(
        settings, *network, init != nullptr,
        {"network", "hidden", "relations", "related_units", "patterns", "mixing_units", "tuple_phases"});
    const NnueDesign* nnue = nnue_design_of(*network);
    if (settings.widening > 0 && is_asked_for(settings, "widening") && (nnue == nullptr || !nnue->can_double()))
        fail("widening applies only to an nnue with a linear path, and no output buckets or later layers");
    if (settings.square_decay > 0 && is_asked_for(settings, "square_decay") && (nnue == nullptr || !nnue->linear_path))
        fail("square_decay applies only to an nnue with a linear path");
    const bool has_late_parts = nnue != nullptr && (nnue->patterns || nnue->mixing_units > 0);
    if (settings.lean_positions > 0 && is_asked_for(settings, "lean_positions") && !has_late_parts)
        fail("lean_positions applies only to an nnue with patterns or mixing units");
    if (!has_late_parts || settings.head_start >= settings.lean_positions) return network;
    design.patterns = false;
    design.mixing_units = 0;
    return network_of_design();
}

Trainer first_td_trainer(const GameEncodings& game, const TdSettings& settings, const Model* init, Backend& backend) {
    // An average that moves once in four updates costs little and loses nothing.
    return {game,
            first_td_network(game, searchers_settings(settings, init), init, backend),
            {.weight_decay = settings.weight_decay,
             .averaging = settings.averaging,
             .updates_per_averaging = 4,
             .decaying_tensor = "hidden.weight"}};
}

}  // namespace

// A sample is a packed board, then its target.
TdTrainer::TdTrainer(const GameEncodings& game, std::string_view record_extension, TdSettings settings,
                     const Model* init, Backend& backend)
    : SelfPlayLearner(td_info(game.pieces, record_extension, settings), init),
      settings_(validated(std::move(settings))),
      game_(game),
      trainer_(first_td_trainer(game, settings_, init, backend)),
      replay_(game.pieces.packed_size() + sizeof(float), settings_.replay_share, settings_.replay_limit) {
    if (settings_.has_pupil()) pupil_.emplace(game, settings_, backend);
}

float TdTrainer::scheduled(double start, double exponent) const {
    return power_schedule(start, settings_.schedule_scale, exponent,
                          settings_.head_start + static_cast<double>(replay_.total()));
}

float TdTrainer::rate() const {
    const float usual = scheduled(settings_.lr, -settings_.lr_decay);
    if (settings_.head_start == 0) return usual;
    // A trained network would learn a small replay buffer by heart, so the rate rises as the buffer fills.
    const auto positions = static_cast<double>(replay_.total());
    return usual * static_cast<float>(positions / (positions + settings_.head_start));
}

std::size_t TdTrainer::batch_size() const {
    return static_cast<std::size_t>(std::min(scheduled(settings_.batch, settings_.batch_growth), 16384.0F));
}

/// Each shard has a gradient of its own, which costs as much to clear and add as some samples for each hidden unit.
std::size_t TdTrainer::shards(std::size_t samples) const {
    if (settings_.shards > 0) return settings_.shards;
    const NnueDesign* nnue = nnue_design_of(trainer_.network());
    const std::size_t samples_per_shard = std::max<std::size_t>(128, nnue != nullptr ? 2 * nnue->hidden : 0);
    return std::max<std::size_t>(samples / samples_per_shard, 1);
}

/// The more positions there are, the less a square needs to keep to the weights that its piece has on all squares.
double TdTrainer::square_decay() const {
    const NnueDesign* nnue = nnue_design_of(trainer_.network());
    return nnue != nullptr && nnue->linear_path ? scheduled(settings_.square_decay, -settings_.square_decay_fall) : 0;
}

/// A step waits for its longest game, so more games keep more cores busy. They grow with the replay buffer alone, and
/// not with the head start, so that they stay a small part of it.
std::size_t TdTrainer::games_of_step() const { return settings_.games_after(static_cast<double>(replay_.total())); }

void TdTrainer::widen_if_due() {
    const NnueDesign* nnue = nnue_design_of(trainer_.network());
    if (settings_.widening == 0 || nnue == nullptr) return;
    const std::size_t hidden = nnue->hidden;
    if (static_cast<double>(replay_.total()) < settings_.widening * static_cast<double>(hidden * hidden)) return;
    if (auto wider = trainer_.network().doubled(Random(settings_.seed, {TdStream::widening, hidden})))
        trainer_.widen(std::move(wider));
}

void TdTrainer::add_parts_if_due() {
    const NnueDesign* nnue = nnue_design_of(trainer_.network());
    if (nnue == nullptr || !nnue->relations) return;
    const bool lacks_patterns = settings_.patterns && !nnue->patterns && game_.pieces.relations().patterns > 0;
    const bool lacks_mixing = settings_.mixing_units > 0 && nnue->mixing_units == 0 && nnue->picks_scales();
    if (!lacks_patterns && !lacks_mixing) return;
    if (settings_.head_start + static_cast<double>(replay_.total()) < settings_.lean_positions) return;
    const Model lean = trainer_.model();
    NetworkDesign parts = design_of(lean);
    parts.patterns = settings_.patterns;
    parts.mixing_units = settings_.mixing_units;
    const Model whole = with_parts(game_.pieces, lean, parts, Random(settings_.seed, {TdStream::late_parts}));
    trainer_.widen(load_network(game_, whole, trainer_.network().backend()));
}

void TdTrainer::save_training(TensorFile& state) const {
    state.metadata["state.drawn"] = std::to_string(drawn_);
    replay_.save(state);
    if (!pupil_) return trainer_.save(state);
    pupil_->trainer().save(state);
    TensorFile teacher = trainer_.model().to_file();
    trainer_.save(teacher);
    state.add_part(teacher_prefix, teacher);
}

void TdTrainer::load_training(const Model& checkpoint) {
    if (pupil_) pupil_->trainer().load(checkpoint);
    trainer_.load(pupil_ ? Model::from_file(checkpoint.file.part(teacher_prefix)) : checkpoint);
    require_sparse_value_network(trainer_.network(), "td");
    replay_.load(checkpoint.file, [&](const std::byte* sample) { return game_.pieces.is_valid(sample); });
    drawn_ = checkpoint.file.count("state.drawn");
}

}  // namespace chessrl
