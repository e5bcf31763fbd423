#include <chessrl/core/detail/sha256.hpp>
#include <chessrl/match/detail/round_robin.hpp>
#include <chessrl/match/detail/scale.hpp>

namespace chessrl {
namespace {

/// From this level on, no move is overlooked, and the nodes double.
constexpr std::size_t first_full_level = 10;
constexpr std::uint64_t fewest_nodes = 16;
constexpr int pairs_of_a_gap = 48;

struct MeasuredScale {
    std::string_view game;
    std::string_view model;
    double bundled_elo;
    /// Of the levels from 1 on.
    std::vector<double> elo;
};

/// The test `Scale.TheBuiltInFiguresAreThoseOfTheBundledModels` says how to measure these again.
const MeasuredScale* measured_scale(std::string_view game) {
    static const std::array<MeasuredScale, 3> scales{{
        {"chess",
         "9bab686e573d6206",
         2887,
         {550, 1094, 1401, 1602, 1778, 1927, 2067, 2161, 2270, 2366, 2413, 2481, 2619, 2858, 3159, 3432}},
        {"draughts",
         "8e509a5530bd3bf3",
         1587,
         {37, 172, 309, 448, 570, 683, 794, 869, 940, 1014, 1109, 1279, 1440, 1583, 1718, 1821}},
        {"international",
         "a9d7e74d06078508",
         2129,
         {184, 465, 751, 945, 1108, 1235, 1330, 1401, 1470, 1528, 1596, 1778, 1985, 2187, 2352, 2509}},
    }};
    const auto* found = std::ranges::find(scales, game, &MeasuredScale::game);
    return found != scales.end() ? found : nullptr;
}

PlayerSpec player_of_level(std::string_view game, std::size_t number) {
    const char* searcher = has_default_model(game) ? bundled_model_name : "builtin:material";
    PlayerSpec player(number == 0 ? "builtin:random" : searcher);
    if (number >= first_full_level) {
        player.hold_to({fewest_nodes << (number - first_full_level), 0});
    } else if (number > 0) {
        player.hold_to({fewest_nodes, 1 - static_cast<float>(number) / first_full_level});
    }
    player.rename(fmt::format("level {}", number));
    return player;
}

}  // namespace

Scale::Scale(const GameEntry& game, KeptGames& kept, MatchOptions terms)
    : game_(&game), kept_(&kept), terms_(std::move(terms)) {
    const std::string_view name = game.about().name;
    if (const MeasuredScale* known = measured_scale(name))
        elo_.insert(elo_.end(), known->elo.begin(), known->elo.end());
    const auto add_game = [&](const MatchGame& played, const MatchResult&) { fingerprint_ += played.fingerprint; };
    std::ignore = game.match(player_of_level(name, first_full_level + 1), player_of_level(name, 0),
                             {.pairs = 1, .threads = 1, .on_game = add_game, .hash_bytes = hash_bytes_for(0)});
}

std::string_view Scale::measured_model(std::string_view game) {
    return measured_scale(game) != nullptr ? measured_scale(game)->model : "";
}

std::optional<double> Scale::bundled_elo(std::string_view game) {
    return measured_scale(game) != nullptr ? std::optional(measured_scale(game)->bundled_elo) : std::nullopt;
}

const Entrant& Scale::level(std::size_t number) {
    while (levels_.size() <= number) {
        const std::size_t next = levels_.size();
        // The level limits the search, and this number only sizes its hash table.
        const std::uint64_t nodes = 20 * fewest_nodes << (std::max(next, first_full_level) - first_full_level);
        levels_.push_back(entrant(player_of_level(game_->about().name, next), {.nodes = nodes}, /*seed=*/0));
        levels_.back().is_lasting = true;
    }
    return levels_[number];
}

/// More nodes gain little for a search that sees only material, so its levels end early.
bool Scale::can_grow() const {
    return elo_.size() <= first_full_level + (has_default_model(game_->about().name) ? 20 : 6);
}

void Scale::grow(int pairs) {
    const Entrant& upper = level(elo_.size());
    const Entrant& lower = level(elo_.size() - 1);
    // Matches of one size give the same games, and so the same scale, whoever asks for it.
    constexpr int pairs_of_a_match = 8;
    for (; pairs > 0 && between(upper, lower).pairs_played() < pairs_of_a_gap; pairs -= pairs_of_a_match)
        play(upper, lower, pairs_of_a_match);
    if (between(upper, lower).pairs_played() >= pairs_of_a_gap)
        elo_.push_back(elo_.back() + gap_of(between(upper, lower)));
}

double Scale::gap_of(const MatchResult& result) {
    return RoughStandings(std::array{0.0, 0.0}, std::array{Pairing{1, 0, result}}).elo[1];
}

Entrant Scale::entrant(PlayerSpec player, const Limits& limits, std::uint64_t seed, std::size_t copy) const {
    // The identity of a function or of a registered player lacks its code, and a timed game depends on the machine.
    const bool plays_model = player.model() && std::ranges::count(ways_to_play, player.way()) > 0;
    const bool is_lasting = (plays_model || player.is_outside_engine()) && limits.movetime == 0;
    const std::string hash = sha256(fmt::format("{} {} {} {} {} {}", game_->about().name, fingerprint_,
                                                player.identity(), Allowance{limits}.text(), seed, copy));
    // A spreadsheet would take some hashes for numbers, were it not for the letter.
    return {std::move(player), limits, "p" + hash.substr(0, 16), is_lasting};
}

void Scale::play(const Entrant& first, const Entrant& second, int pairs) {
    MatchOptions options = terms_;
    options.pairs = pairs;
    options.own_allowances = {Allowance{first.limits}, Allowance{second.limits}};
    options.seed = between(first, second).pairs_played();
    for (const char letter : first.key + second.key) options.seed = mix64(options.seed) + letter;
    if (first.limits.nodes > 0 && second.limits.nodes > 0)
        options.hash_bytes = hash_bytes_for(std::max(first.limits.nodes, second.limits.nodes));
    MatchResult finished;
    options.on_game = [&](const MatchGame& game, const MatchResult& so_far) {
        finished = so_far;
        if (terms_.on_game) terms_.on_game(game, so_far);
    };
    const auto keep = [&] { kept_->add(first.key, second.key, finished, first.is_lasting && second.is_lasting); };
    try {
        finished = game_->match(first.player, second.player, options);
    } catch (const Interrupted&) {
        keep();
        throw;
    }
    keep();
}

}  // namespace chessrl
