#include <chessrl/core/detail/math.hpp>
#include <chessrl/games/detail/record_reader.hpp>
#include <chessrl/match/detail/comparison.hpp>

#include <algorithm>

namespace chessrl {
namespace {

constexpr int max_comparisons = 1000;

std::uint64_t tag_number(const RawRecord& record, std::string_view name, std::uint64_t limit = INT32_MAX) {
    const auto number = parse_unsigned(record.tag(name).value_or(""));
    if (!number || *number > limit) fail("the game has no valid {} tag, so it is not from a comparison's log", name);
    return *number;
}

int small_tag(const RawRecord& record, std::string_view name, int limit = INT32_MAX) {
    return static_cast<int>(tag_number(record, name, limit));
}

double share(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

std::array<Interval, 2> bootstrap_intervals(std::span<const double> differences, int comparisons, Random random) {
    std::vector<double> pool(differences.begin(), differences.end());
    pool.insert(pool.end(), {-1, 1});
    // At least 50 resamples lie beyond each end of the wider interval.
    std::vector<double> means(std::max(20'000, 2000 * comparisons));
    for (double& mean : means) {
        KahanSum sum;
        for (std::size_t draw = 0; draw < differences.size(); ++draw) sum.add(random.pick(pool));
        mean = sum.value() / static_cast<double>(differences.size());
    }
    std::ranges::sort(means);
    const auto between_tails = [&](std::size_t tail) { return Interval{means[tail], means[means.size() - 1 - tail]}; };
    return {between_tails(means.size() / 40), between_tails(means.size() / 40 / comparisons)};
}

double Comparison::disagreement_rate() const { return share(disagreements, decisions); }

double Comparison::promotions_per_100_moves(int player) const { return 100 * share(promotions[player], moves[player]); }

std::string Comparison::summary() const {
    std::string text = fmt::format("A is {}, and B is {}.\n", one_line(names[0]), one_line(names[1]));
    for (const auto& [opponent, results, difference, interval, adjusted] : rows) {
        text += fmt::format("Against {}:\n  A: {}\n  B: {}\n", one_line(opponent), results[0], results[1]);
        text += fmt::format("  A - B: {:+.2f} points (paired 95% interval {:+.2f} to {:+.2f}", 100 * difference,
                            100 * interval.low, 100 * interval.high);
        if (comparisons > 1)
            text += fmt::format("; for {} comparisons {:+.2f} to {:+.2f}", comparisons, 100 * adjusted.low,
                                100 * adjusted.high);
        text += ")\n";
    }
    text += fmt::format("Their best moves differ in {} of {} decisions ({:.1f}%).\n", disagreements, decisions,
                        100 * disagreement_rate());
    return text + fmt::format("Promotions in 100 moves: A {:.2f}, B {:.2f}. Games cut off: A {}, B {}.",
                              promotions_per_100_moves(0), promotions_per_100_moves(1), cutoffs[0], cutoffs[1]);
}

ComparisonTally::ComparisonTally(const Plan& plan) : plan_(plan) {
    if (plan.pairs < 1 || plan.opponents < 1) fail("a comparison needs a pair of games and an opponent");
    if (plan.comparisons < plan.opponents || plan.comparisons > max_comparisons) {
        fail("comparisons must be from the number of opponents, {}, to {}", plan.opponents, max_comparisons);
    }
    totals_.comparisons = plan.comparisons;
    totals_.rows.resize(plan.opponents);
}

Tags ComparisonTally::tags(const ComparedGame& game) const {
    const bool by_referee = game.outcome.reason == "cutoff" || game.outcome.reason == "forfeit";
    Tags tags{{"Seed", std::to_string(plan_.seed)},
              {"Ending", std::string(by_referee ? game.outcome.reason : "rules")}};
    for (const auto& [name, number] :
         std::initializer_list<std::pair<const char*, int>>{{"Pairs", plan_.pairs},
                                                            {"Opponents", plan_.opponents},
                                                            {"Comparisons", plan_.comparisons},
                                                            {"Subject", game.subject},
                                                            {"Opponent", game.opponent},
                                                            {"OpeningPlies", game.opening_plies},
                                                            {"Decisions", game.decisions},
                                                            {"Disagreements", game.disagreements}}) {
        tags.emplace_back(name, std::to_string(number));
    }
    return tags;
}

ComparisonTally::Plan ComparisonTally::plan_of(const RawRecord& record) {
    return {small_tag(record, "Pairs"), small_tag(record, "Opponents"), small_tag(record, "Comparisons"),
            tag_number(record, "Seed", UINT64_MAX)};
}

ComparedGame ComparisonTally::game_of(const RawRecord& record) const {
    if (plan_of(record) != plan_) fail("the game is from another comparison than the first");
    const int index = small_tag(record, "Round") - 1;
    if (index < 0 || index / 2 >= plan_.pairs) fail("the Round tag is outside the comparison");
    Outcome outcome{record.result, "rules"};
    for (const char* reason : {"cutoff", "forfeit"}) {
        if (record.tag("Ending") == reason) outcome.reason = reason;
    }
    return {small_tag(record, "Subject", 1),
            small_tag(record, "Opponent", plan_.opponents - 1),
            index / 2,
            index % 2 == 0 ? white : black,
            small_tag(record, "OpeningPlies"),
            outcome,
            small_tag(record, "Decisions"),
            small_tag(record, "Disagreements")};
}

void ComparisonTally::add(const ComparedGame& game, std::string_view subject, std::string_view opponent) {
    if (!rewards_
             .emplace(std::array<int, 4>{game.opponent, game.pair, game.subject, game.color},
                      reward(game.outcome.result, game.color))
             .second) {
        fail("the game is there twice");
    }
    totals_.names[game.subject] = subject;
    totals_.rows[game.opponent].opponent = opponent;
    totals_.decisions += game.decisions;
    totals_.disagreements += game.disagreements;
    totals_.moves[game.subject] += game.moves;
    totals_.promotions[game.subject] += game.promotions;
    if (game.outcome.reason == "forfeit") {
        const bool by_subject = reward(game.outcome.result, game.color) < 0;
        ++totals_.rows[game.opponent].results[game.subject].forfeits[by_subject ? 0 : 1];
    }
    totals_.cutoffs[game.subject] += game.outcome.reason == "cutoff" ? 1 : 0;
}

Comparison ComparisonTally::result() const {
    const std::size_t planned = std::size_t{4} * plan_.pairs * plan_.opponents;
    if (rewards_.size() != planned) fail("there are {} of the comparison's {} games", rewards_.size(), planned);
    Comparison comparison = totals_;
    for (int opponent = 0; opponent < plan_.opponents; ++opponent) {
        Comparison::Row& row = comparison.rows[opponent];
        std::vector<double> differences(plan_.pairs);
        for (int pair = 0; pair < plan_.pairs; ++pair) {
            for (const int subject : {0, 1}) {
                const int as_white = rewards_.at({opponent, pair, subject, white});
                const int as_black = rewards_.at({opponent, pair, subject, black});
                row.results[subject].add_pair(as_white, as_black);
                differences[pair] += (subject == 0 ? 0.25 : -0.25) * (as_white + as_black);
            }
        }
        row.difference = row.results[0].score() - row.results[1].score();
        const auto intervals = bootstrap_intervals(differences, plan_.comparisons, Random(plan_.seed));
        row.interval = intervals[0];
        row.adjusted = intervals[1];
    }
    return comparison;
}

}  // namespace chessrl
