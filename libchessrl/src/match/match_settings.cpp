#include <chessrl/match/detail/match_settings.hpp>
#include <chessrl/match/detail/reference_engines.hpp>
#include <chessrl/match/ratings.hpp>

#include <algorithm>

namespace chessrl {
namespace {

struct ContestPairs {
    int usual;
    const char* help;
};

ContestPairs pairs_of(Contest contest) {
    switch (contest) {
        case Contest::rate_on_levels:
            return {
                RatingOptions::usual_pairs,
                "Pairs of games (default: at most 250 for each player on levels, 100 on rungs, 25 for each engine)"};
        case Contest::rate_on_rungs:
            return {100, ""};
        case Contest::rate_on_engines:
            return {25, ""};
        case Contest::compare:
            return {128, "Starts, each played with both colours (default 128)"};
        case Contest::tune:
            return {8, "Pairs of games in a step (default 8)"};
        default:
            return {50, "Starts, each played with both colours (default 50)"};
    }
}

/// A setting of any text. `form` stands for that text in the help.
Setting text_setting(std::string_view name, std::string& field, std::string_view form, std::string_view help) {
    return Setting(name, field, {}, help).parsed_by([](std::string_view text) { return std::string(text); }, form);
}

/// The names and the help are those of the nodes, the time, the depth and the clock.
SettingList limit_settings(MatchSettings::SideLimits& limits, const std::array<const char*, 4>& names,
                           const std::array<const char*, 4>& help) {
    return {{names[0], limits.nodes, help[0]},
            {names[1], limits.movetime, 1, 1'000'000'000, help[1]},
            {names[2], limits.depth, 1, 100, help[2]},
            text_setting(names[3], limits.tc, "TC", help[3])};
}

/// Reads the settings that a user named, and checks them against each other.
class NamedMatchSettings : public MatchSettings {
public:
    NamedMatchSettings(Contest contest, const SettingValues& named, Spelling spelling)
        : MatchSettings(contest), named_(&named), spelling_(spelling) {
        const SettingList settings = describe();
        for (const auto& [name, text] : named) {
            Setting setting = find_setting(settings, name);
            const std::string shown = spelled(setting.name, spelling);
            setting.name = shown;
            if (text.empty()) fail("{} is empty", shown);
            setting.assign(text);
            if (const auto* const* numbers = std::get_if<std::vector<int>*>(&setting.field)) {
                if ((*numbers)->size() != split_words(setting.text_range).size())
                    fail("{} takes {}, not {}", shown, setting.text_range, quote(text));
            }
        }
    }

    [[nodiscard]] bool has(std::string_view name) const { return last_value(*named_, name).has_value(); }
    [[nodiscard]] std::string shown(std::string_view name) const { return spelled(name, spelling_); }

    /// The names of these limits start with `prefix`.
    [[nodiscard]] Allowance allowance(const SideLimits& limits, const std::string& prefix) const {
        constexpr std::uint64_t max_nodes = 1'000'000'000'000'000;
        if (has(prefix + "nodes") && (limits.nodes < 1 || limits.nodes > max_nodes))
            fail("{} must be a whole number from 1 to {}, not {}", shown(prefix + "nodes"), max_nodes, limits.nodes);
        std::vector<std::string> rivals;
        for (const char* name : {"nodes", "movetime", "tc"}) {
            if (has(prefix + name)) rivals.push_back(shown(prefix + name));
        }
        if (rivals.size() > 1) fail("{} excludes {}", rivals[0], rivals[1]);
        return {{.depth = limits.depth, .nodes = limits.nodes, .movetime = limits.movetime},
                limits.tc.empty() ? std::nullopt : std::optional(TimeControl::parse(limits.tc))};
    }

    [[nodiscard]] std::optional<Sprt> sequential_test() const {
        if (!has("sprt") && has("sprt_scale")) fail("{} needs {}", shown("sprt_scale"), shown("sprt"));
        if (!has("sprt")) return std::nullopt;
        std::string_view text = trim(sprt);
        if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
        const std::vector<std::string_view> bounds = split(text, ',');
        const auto elo0 = parse_real(trim(bounds.front()));
        const auto elo1 = parse_real(trim(bounds.back()));
        if (bounds.size() != 2 || !elo0 || !elo1)
            fail("{} must be two Elo bounds, such as 0 and 5, not {}", shown("sprt"), quote(sprt));
        return Sprt{.elo0 = *elo0, .elo1 = *elo1, .scale = Sprt::parse_scale(sprt_scale)};
    }

private:
    const SettingValues* named_;
    Spelling spelling_;
};

}  // namespace

SettingList MatchSettings::describe() {
    const bool is_rating = contest == Contest::rate_on_rungs || contest == Contest::rate_on_engines;
    const bool is_on_levels = contest == Contest::rate_on_levels;
    const bool has_terms = !is_rating && !is_on_levels && contest != Contest::compare;
    SettingList settings;
    const auto add_if = [&](bool applies, const SettingList& more) {
        if (applies) settings.insert(settings.end(), more.begin(), more.end());
    };
    const SettingList limits = limit_settings(
        both, {"nodes", "movetime", "depth", "tc"},
        {is_on_levels ? "For levels: nodes a move (default 500, or 100 for a tree search)" : "Nodes a move",
         is_on_levels ? "Milliseconds a move (on rungs: for both sides, default 50)" : "Milliseconds a move",
         is_on_levels ? "For levels: plies a move" : "Plies a move",
         is_rating ? "For engines: the clock (default 2+0.02)"
                   : "A clock: [MOVES/]SECONDS[+INCREMENT], as in 10+0.1, 40/10 or 1:30+1"});

    add_if(true, {{"pairs", pairs, 1, MatchOptions::max_pairs, pairs_of(contest).help}});
    add_if(!is_rating, {limits[0], limits[1], limits[2]});
    add_if(!is_rating && !is_on_levels, {{"chess960", chess960, "Chess960 start positions"}});
    add_if(is_rating, {limits[1]});
    add_if(contest != Contest::compare && !is_on_levels,
           {limits[3], text_setting("openings", openings, "FILE",
                                    "Start positions: EPD, FEN, PGN or PDN (default: random, balanced ones)")});
    add_if(has_terms,
           {{"time_margin", time_margin, 0, 1'000'000'000,
             "Milliseconds by which a move may overrun the clock (default 0)"},
            numbers_setting("adjudicate_win", adjudicate_win, "SCORE MOVES",
                            "A side wins once both have scored it that far ahead for that many moves"),
            numbers_setting(
                "adjudicate_draw", adjudicate_draw, "SCORE MOVES FROM",
                "From move FROM on, a game is drawn once both have scored it within SCORE for that many moves")});
    add_if(has_terms && contest != Contest::tune,
           {{"random_starts", random_starts, "Start after 8, 16, ... 56 random plies, as compare does"}});
    add_if(contest == Contest::tournament,
           {{"gauntlet", gauntlet, 1, 199, "The first N players each meet all the rest, and no others meet"}});
    add_if(contest == Contest::match || contest == Contest::tournament,
           {text_setting("out", out, "FILE", "A journal that gets each pair as it ends, for --resume"),
            {"resume", resume, "Go on with the journal in --out, under the same flags"},
            {"force", force, "Replace the journal in --out"}});
    if (contest == Contest::match) {
        add_if(true,
               limit_settings(own[0], {"a_nodes", "a_movetime", "a_depth", "a_tc"},
                              {"The first player's own nodes", "Its own time", "Its own depth", "Its own clock"}));
        add_if(true,
               limit_settings(own[1], {"b_nodes", "b_movetime", "b_depth", "b_tc"},
                              {"The second player's own nodes", "Its own time", "Its own depth", "Its own clock"}));
        add_if(true, {text_setting("sprt", sprt, "ELO0 ELO1",
                                   "Stop once a sequential test can tell these two Elo differences apart"),
                      text_setting("sprt_scale", sprt_scale, "NAME",
                                   "The Elo of those bounds: logistic (default), or normalised as in fastchess")});
    }
    add_if(true, {{"seed", seed, "The source of all randomness (default 1)"},
                  {"threads", threads, 1, 1024, "Threads (default: one for each core)"}});
    return settings;
}

std::string spelled(std::string_view setting, Spelling spelling) {
    if (spelling == Spelling::keywords) return std::string(setting);
    std::string flag = "--" + std::string(setting);
    std::ranges::replace(flag, '_', '-');
    return flag;
}

void ContestOptions::open_journal(std::string_view game, std::span<const PlayerSpec> players) {
    const MatchJournal::Request request = std::exchange(journal_request, {});
    from_leader(cluster, [&] {
        if (!request.file.empty()) journal = std::make_shared<MatchJournal>(request, game, players, *this);
        return "";
    });
}

ContestOptions match_options(Contest contest, const SettingValues& named, Spelling spelling) {
    constexpr int most_sprt_pairs = 20000;
    constexpr int rung_movetime = 50;
    NamedMatchSettings given(contest, named, spelling);
    if (contest == Contest::rate_on_rungs) {
        if (given.has("tc"))
            fail("rungs are played at a {}; {} is for the ladder of engines", given.shown("movetime"),
                 given.shown("tc"));
        if (!given.has("movetime")) given.both.movetime = rung_movetime;
    } else if (contest == Contest::rate_on_engines) {
        if (given.has("movetime"))
            fail("engines are played under a clock: give {}, not {}", given.shown("tc"), given.shown("movetime"));
        if (!given.has("tc")) given.both.tc = ReferenceEngine::time_control;
        given.time_margin = ReferenceEngine::time_margin;
    }
    if ((given.resume || given.force) && given.out.empty())
        fail("{} needs {}", given.shown(given.resume ? "resume" : "force"), given.shown("out"));
    given.adjudicate_win.resize(2);
    given.adjudicate_draw.resize(3);
    const auto& win = given.adjudicate_win;
    const auto& draw = given.adjudicate_draw;
    const Allowance common = given.allowance(given.both, "");
    const int usual_pairs = given.has("sprt") ? most_sprt_pairs : pairs_of(contest).usual;

    MatchOptions options{.pairs = given.has("pairs") ? given.pairs : usual_pairs,
                         .limits = common.limits,
                         .time_control = common.time_control,
                         .openings = given.openings,
                         .random_starts = given.random_starts,
                         .chess960 = given.chess960,
                         .seed = given.seed,
                         .threads = given.threads,
                         .sprt = given.sequential_test(),
                         .adjudication = {win[0], win[1], draw[0], draw[1], draw[2]},
                         .time_margin = given.time_margin,
                         .book_cache = std::make_shared<BookCache>()};
    for (const int side : {0, 1}) {
        const Allowance own = given.allowance(given.own[side], side == 0 ? "a_" : "b_");
        if (!own.is_unlimited()) options.own_allowances[side] = own;
    }
    if (options.own_allowances[0] && options.own_allowances[1] && !common.is_unlimited())
        fail("each player has limits of its own, so those for both would have no effect");
    const auto allowances = detail::match_terms(options).allowances;
    if (given.has("time_margin") && !allowances[0].time_control && !allowances[1].time_control)
        fail("{} needs a clock, such as {}", given.shown("time_margin"), given.shown("tc"));
    return {options, static_cast<std::size_t>(given.gauntlet), {given.out, given.resume, given.force}};
}

}  // namespace chessrl
