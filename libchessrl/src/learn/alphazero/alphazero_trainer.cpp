#include <chessrl/autodiff/detail/schedules.hpp>
#include <chessrl/core/detail/profile.hpp>
#include <chessrl/learn/alphazero/detail/alphazero_trainer.hpp>
#include <chessrl/learn/detail/network_settings.hpp>

#include "learn/alphazero/alphazero_streams.hpp"

namespace chessrl {
namespace {

JobInfo alphazero_info(const GameEncodings& game, std::string_view record_extension,
                       const AlphaZeroSettings& settings) {
    return {"alphazero",
            std::string(game.pieces.game()),
            std::string(record_extension),
            to_json(validated(settings).describe()),
            {{"loss", "Total loss"},
             {"policy_loss", "Cross-entropy against the search's policy"},
             {"value_loss", "Squared error of the value"},
             {"draw_rate", "Share of games not decided"},
             {"game_plies", "Searched plies a game"},
             {"move_simulations", "Simulations a move"},
             {"evaluated_share", "Share of simulations that needed the network"},
             {"leaf_batch", "Positions in a batch of self-play"},
             {"lr", "Learning rate"},
             {"replay", "Positions in replay"}},
            /*data_sha256=*/"",
            /*sequential=*/false,
            /*revision=*/2};
}

std::unique_ptr<Network> alphazero_network(const GameEncodings& game, AlphaZeroSettings settings, const Model* init,
                                           Backend& backend) {
    // Tuples are looked up from the mover's side.
    if (settings.tuple_phases < 0 && view_of_setting(settings.view) == View::white) settings.tuple_phases = 0;
    settings.tuple_phases = tuple_phases_for(settings.tuple_phases, settings.network, game.pieces, init);
    auto network = starting_network(game, settings.design(), init,
                                    Random(settings.seed, {AlphaZeroStream::initial_weights}), backend);
    if (!network->has_policy())
        fail("alphazero needs a network with a policy, and {} has none", network->architecture());
    check_network_settings(settings, *network, init != nullptr,
                           {"network", "widths", "blocks", "view", "relations", "tuple_phases", "move_units"});
    return network;
}

}  // namespace

AlphaZeroTrainer::AlphaZeroTrainer(const GameEncodings& game, std::string_view record_extension,
                                   const AlphaZeroSettings& settings, const Model* init, Backend& backend)
    : SelfPlayLearner(alphazero_info(game, record_extension, settings), init),
      settings_(settings),
      game_(game),
      trainer_(game, alphazero_network(game, settings, init, backend),
               {.weight_decay = settings.weight_decay, .averaging = settings.averaging}),
      replay_(settings.replay_share, settings.replay_limit) {
    Random seeds(settings.seed, {AlphaZeroStream::first_games});
    while (std::ssize(games_) < settings.parallel_games) games_.push_back({seeds.next()});
}

Schedule AlphaZeroTrainer::schedule() const {
    return {.lr = settings_.lr,
            .decay = settings_.lr_decay,
            .scale = settings_.schedule_scale,
            .progress = static_cast<double>(replay_.total()),
            .warmup = static_cast<double>(settings_.warmup),
            .earlier_updates = has_init() ? static_cast<std::uint64_t>(settings_.warmup) : 0};
}

SelfPlayOptions AlphaZeroTrainer::self_play_options() const {
    const float simulations =
        std::min(power_schedule(settings_.simulations, settings_.schedule_scale, settings_.simulations_growth,
                                static_cast<double>(replay_.total())),
                 1e6F);
    return {settings_.search,        static_cast<int>(simulations), settings_.full_share, settings_.cheap_simulations,
            settings_.opening_plies, settings_.temperature_plies,   settings_.ply_cap,    settings_.chess960};
}

Model AlphaZeroTrainer::model_of(const Trainer& trainer) const {
    Model model = trainer.model();
    settings_.search_for_play().store(model);
    return model;
}

/// The result is the totals, the games that go on, and then each game that ended, with its positions and any record.
void AlphaZeroTrainer::play_chunk(std::size_t chunk, const std::shared_ptr<const Network>& network,
                                  const std::atomic<bool>* stop, ByteWriter& result) const {
    const ProfileZone zone("alphazero: self-play");
    const std::size_t first = chunk * settings_.games_per_chunk;
    const std::span own =
        std::span(games_).subspan(first, std::min<std::size_t>(settings_.games_per_chunk, games_.size() - first));
    std::vector<SearchedGame> games(own.begin(), own.end());

    Bytes finished;
    std::uint64_t count = 0;
    const auto keep = [&](const SearchedGame& game, const std::function<std::string()>& record) {
        ByteWriter out(finished);
        write_searched_game(out, game);
        out.write_list(positions_of(game));
        const bool is_sample = chunk == 0 && count == 0 && is_sampled(progress().steps + 1);
        out.write_list(is_sample ? record() : std::string());
        ++count;
    };
    result.write(play(network, games, games.size() * settings_.moves_per_step, keep, stop));
    for (const SearchedGame& game : games) write_searched_game(result, game);
    result.write(count);
    std::ranges::copy(finished, result.extend(finished.size()));
}

void AlphaZeroTrainer::save_training(TensorFile& state) const {
    trainer_.save(state);
    replay_.save(state);
    Bytes games;
    ByteWriter out(games);
    for (const SearchedGame& game : games_) write_searched_game(out, game);
    state.add<std::byte>("state.games_under_way", {games.size()}, games);
}

void AlphaZeroTrainer::load_training(const Model& checkpoint) {
    const TensorFile& state = checkpoint.file;
    trainer_.load(checkpoint);
    replay_.load(state, [this](const SearchedGame& game) { return positions_of(game); });
    ByteReader in(*state.at("state.games_under_way").bytes);
    for (SearchedGame& game : games_) game = read_searched_game(in);
}

}  // namespace chessrl
