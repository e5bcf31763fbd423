#include <chessrl/backend/devices.hpp>
#include <chessrl/match/player_spec.hpp>
#include <chessrl/match/uci_player.hpp>
#include <chessrl/search/model_agents.hpp>

namespace chessrl {
namespace fs = std::filesystem;
namespace {

constexpr std::array plain_kinds{"random", "greedy", "material", "heuristic"};
constexpr std::array kinds_with_argument{"depth", "uci", "stockfish"};

bool is_among(std::string_view word, const auto& words) { return std::ranges::find(words, word) != words.end(); }

int small_number(std::string_view kind, std::string_view text) {
    const auto value = parse_unsigned(text);
    if (!value || *value > 100'000) fail("{}: must be followed by a whole number, not {}", kind, quote(text));
    return static_cast<int>(*value);
}

bool names_model(std::string_view name) {
    std::error_code ignored;
    return name == "default" || name == "latest" || name.find_first_of("/.") != std::string_view::npos ||
           fs::exists(name, ignored);
}

}  // namespace

PlayerSpec::PlayerSpec(std::string_view text, double patience_seconds)
    : name_(text), patience_seconds_(patience_seconds) {
    const std::size_t colon = text.find(':');
    const bool prefixed = colon != std::string_view::npos;
    kind_ = text.substr(0, colon);
    if (prefixed) argument_ = text.substr(colon + 1);
    if (prefixed ? is_among(kind_, kinds_with_argument) : is_among(kind_, plain_kinds)) return;

    if (prefixed && is_among(kind_, ways_to_play)) {
        model_ = find_model(argument_);
    } else if (names_model(text)) {
        model_ = find_model(text);
        kind_ = model_->plays;
    } else {
        fail(
            "unknown player {}; give random, greedy, material, heuristic, depth:N, uci:COMMAND, stockfish:ELO, "
            "default, latest or "
            "a model file",
            quote(text));
    }
}

PlayerSpec::PlayerSpec(Model model, std::string name)
    : name_(std::move(name)), kind_(model.plays), model_(std::move(model)) {}

std::optional<std::string> PlayerSpec::game() const {
    if (model_) return model_->game;
    if (kind_ == "uci" || kind_ == "stockfish") return std::string(Chess::name);
    return std::nullopt;
}

template <Game G>
Player<G> PlayerSpec::unnamed_player() const {
    if (const auto bound = game(); bound && *bound != G::name) fail("it plays {}, not {}", one_line(*bound), G::name);
    if (has_batches() && backend_ != nullptr) return {kind_, mcts_agents<G>(model_predictors<G>(*model_, *backend_))};
    if (model_) return {kind_, model_agents<G>(*model_, kind_)};
    if (kind_ == "random") return RandomPlayer{};
    if (kind_ == "greedy") return GreedyPlayer{};
    if (kind_ == "heuristic") return HeuristicPlayer{};
    if (kind_ == "depth") return DepthPlayer{small_number(kind_, argument_)};
    if constexpr (std::is_same_v<G, Chess>) {
        if (kind_ != "material") {
            UciPlayer engine = kind_ == "uci" ? UciPlayer{split_command(argument_)}
                                              : UciPlayer::stockfish(small_number(kind_, argument_));
            engine.patience_seconds = patience_seconds_;
            return engine;
        }
    }
    return MaterialPlayer{};
}

template <Game G>
Player<G> PlayerSpec::player() const {
    return {name_, in_context("player " + quote(name_), [&] { return unnamed_player<G>().make_agent; })};
}

#define CHESSRL_DEFINE(G) template Player<G> PlayerSpec::player<G>() const;
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

void use_device(std::string_view name, std::initializer_list<PlayerSpec*> players) {
    Backend& backend = find_device(name);
    if (!backend.on_host() && std::ranges::none_of(players, &PlayerSpec::has_batches))
        fail("only mcts: players run on a GPU");
    for (PlayerSpec* player : players) player->use(backend);
}

Model find_model(std::string_view name) {
    if (name == "default") return default_model();
    fs::path path = name;
    if (name == "latest") {
        const auto run = newest_run("model.safetensors");
        if (!run) fail("there is no latest model: no folder under runs/ holds one");
        path = *run;
    }
    std::error_code ignored;
    return Model::load(fs::is_directory(path, ignored) ? path / "model.safetensors" : path);
}

std::optional<fs::path> newest_run(const fs::path& file, const fs::path& runs) {
    std::optional<std::pair<fs::file_time_type, fs::path>> newest;
    std::error_code error;
    for (const fs::directory_entry& entry : fs::directory_iterator(runs, error)) {
        const std::pair candidate{fs::last_write_time(entry.path() / file, error), entry.path()};
        if (!error && candidate > newest) newest = candidate;
    }
    return newest ? std::optional(newest->second) : std::nullopt;
}

}  // namespace chessrl
