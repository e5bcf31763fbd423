#include "conversation.hpp"

#include <chessrl/core/threads.hpp>

#include <iostream>
#include <random>

namespace chessrl::protocols {
namespace {

PlayingModel model_for_game(const std::string& name, const std::optional<std::string>& game) {
    PlayingModel playing = find_playing_model(name, game.value_or(std::string(Chess::name)));
    if (game) playing.model.expect(*game, playing.model.encoding);
    return playing;
}

}  // namespace

Conversation::Conversation(const std::string& model, const std::optional<std::string>& game, std::string_view prefix,
                           const Engine::Callbacks& callbacks)
    : first_model_(model),
      choice_{model},
      playing_(model_for_game(model, game)),
      player_(Conversation::player_for(choice_, playing_)),
      note_(callbacks.on_error),
      engine_(player_(agent_options_, std::nullopt), callbacks) {
    add_search_options();
    add_player_options(std::string(prefix));
}

void Conversation::add_search_options() {
    options_.add_spin("Hash", static_cast<int>(agent_options_.hash_bytes >> 20), 1, 16384,
                      [this](std::size_t megabytes) {
                          install_player({.hash_bytes = megabytes << 20, .threads = agent_options_.threads});
                      });
    options_.add_button("Clear Hash", [this] { new_game(); });
    options_.add_spin("Threads", 1, 1, 256, [this](int threads) {
        install_player({.hash_bytes = agent_options_.hash_bytes, .threads = std::make_shared<ThreadExecutor>(threads)});
    });
    options_.add_spin("MultiPV", 1, 1, 256, [this](int lines) { lines_ = lines; });
    options_.add_spin("Move Overhead", static_cast<int>(overhead_), 0, 5000,
                      [this](int overhead) { overhead_ = overhead; });
}

void Conversation::add_player_options(const std::string& prefix) {
    const bool is_bundled = first_model_ == bundled_model_name;
    options_.add_string("Model", is_bundled ? "default" : first_model_, [this, is_bundled](const std::string& name) {
        Choice changed = choice_;
        // A GUI sends back the default that it was told, and that still means the bundled model.
        changed.model = name.empty() || (name == "default" && is_bundled) ? first_model_ : name;
        // The same file is read again, since it may have been trained further, unless that would drop what was learned.
        if (changed != choice_ || !choice_.learn) choose_player(changed);
    });
    options_.add_check(prefix + "LimitStrength", [this](bool on) {
        if (std::exchange(limits_strength_, on) != on) install_player(agent_options_);
    });
    options_.add_spin(prefix + "Elo", elo_, Level::lowest_elo, Level::highest_elo, [this](int elo) {
        if (std::exchange(elo_, elo) != elo && limits_strength_) install_player(agent_options_);
    });
    options_.add_spin("Temperature", 0, 0, 1000,
                      [this](int hundredths) { change_choice(&Choice::temperature, hundredths); });
    options_.add_spin("Seed", 0, 0, INT32_MAX, [this](int seed) {
        if (std::exchange(seed_, seed) != seed) new_game();
    });
}

Conversation::AgentMaker Conversation::player_for(const Choice& /*choice*/, const PlayingModel& playing) const {
    return [playing](const AgentOptions& options, std::optional<Level> level) {
        return AnyAgent(playing.model, playing.style, options, level);
    };
}

std::uint64_t Conversation::game_seed() const {
    const bool should_vary = limits_strength_ || choice_.temperature > 0;
    return seed_ == 0 && should_vary ? std::random_device()() : seed_;
}

void Conversation::choose_player(const Choice& choice) {
    PlayingModel playing = model_for_game(choice.model, game_name());
    const SettingList settings = playing.style.describe();
    if (choice.temperature > 0 && !settings.empty())
        find_setting(settings, "temperature").assign(fmt::format("{}", choice.temperature / 100.0));
    AgentMaker player = player_for(choice, playing);
    const AnyAgent agent = player(agent_options_, level());
    choice_ = choice;
    playing_ = std::move(playing);
    player_ = std::move(player);
    engine_.set_agent(agent, game_seed());
}

void Conversation::install_player(const AgentOptions& options) {
    engine_.set_agent(player_(options, level()), game_seed());
    agent_options_ = options;
}

void Conversation::go(Engine::Order order) {
    const bool is_alpha_beta = !choice_.learn && playing_.style.way == "alphabeta";
    order.lines = is_alpha_beta ? lines_ : 1;

    const bool has_threads = agent_options_.threads && agent_options_.threads->workers() > 1;
    if (!is_alpha_beta && (lines_ > 1 || has_threads))
        note_("this model does not play by alpha-beta, so it has one thread and one line");
    if (choice_.temperature > 0 && playing_.style.describe().empty())
        note_("this model does not play by a policy, so Temperature has no effect");
    engine_.go(std::move(order));
}

void Conversation::finish() {
    engine_.stop_waiting_orders();
    engine_.finish(std::chrono::milliseconds(500));
}

void Conversation::serve() {
    std::cin.tie(nullptr);
    for (std::string line; std::getline(std::cin, line);) {
        if (!handle(line)) return;
    }
    finish();
}

}  // namespace chessrl::protocols
