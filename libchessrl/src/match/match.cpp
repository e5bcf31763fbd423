#include <chessrl/match/detail/match_journal.hpp>

#include <map>
#include <mutex>
#include <unordered_set>

namespace chessrl::detail {
namespace {

using PairPlayer = std::function<GamePair(int pair, int worker)>;

/// Takes pairs in any order, and counts and reports them in theirs.
class PairTally {
public:
    PairTally(const MatchOptions& options, std::size_t book_size)
        : options_(options), enough_repeats_(std::max<std::size_t>(book_size, 50)) {}

    /// Whether it has had this pair.
    [[nodiscard]] bool has(int pair) const { return pair < next_ || waiting_.contains(pair); }
    void add(GamePair games) {
        const int pair = games[0].index / 2;
        if (options_.journal && !games[0].is_resumed) options_.journal->add(options_.seed, games);
        waiting_.emplace(pair, std::move(games));
        while (!decided() && waiting_.contains(next_)) count(waiting_.extract(next_++).mapped());
    }
    [[nodiscard]] bool decided() const {
        if (repeats_in_a_row_ >= enough_repeats_) return true;
        return options_.sprt && options_.sprt->verdict(result_) != Sprt::Verdict::open;
    }
    [[nodiscard]] const MatchResult& result() const { return result_; }

private:
    void count(const GamePair& games) {
        if (!seen_.insert(mix64(games[0].fingerprint) + games[1].fingerprint).second) {
            ++result_.repeats;
            ++repeats_in_a_row_;
            return;
        }
        repeats_in_a_row_ = 0;
        for (const int leg : {0, 1}) {
            // The first player is White in leg 0, and Black in leg 1.
            const Verdict& verdict = games[leg].verdict;
            if (!verdict.complaint.empty() && verdict.outcome.result != Result::draw)
                ++result_.forfeits[verdict.culprit == leg ? 0 : 1];
        }
        result_.add_pair(reward(games[0].verdict.outcome.result, white),
                         reward(games[1].verdict.outcome.result, black));
        if (!leads(options_.cluster)) return;
        for (const MatchGame& game : games) {
            if (options_.on_warning && !game.warning.empty() && !game.is_resumed) options_.on_warning(game.warning);
            if (options_.on_game) options_.on_game(game, result_);
        }
    }

    const MatchOptions& options_;
    /// After this many, no opening is likely to bring a new pair.
    std::size_t enough_repeats_;
    std::size_t repeats_in_a_row_ = 0;
    std::unordered_set<std::uint64_t> seen_;
    std::map<int, GamePair> waiting_;
    int next_ = 0;
    MatchResult result_;
};

void play_on_threads(int pairs, Executor& executor, const PairPlayer& play, PairTally& tally) try {
    std::mutex mutex;
    executor.for_each(pairs, [&](std::size_t pair, int worker) {
        std::unique_lock lock(mutex);
        if (!tally.has(static_cast<int>(pair)) && !tally.decided()) {
            lock.unlock();
            GamePair games = play(static_cast<int>(pair), worker);
            lock.lock();
            tally.add(std::move(games));
        }
        if (tally.decided()) throw Interrupted{};
    });
} catch (const Interrupted&) {
    if (!tally.decided()) throw;
}

/// Counts the pairs that the journal has. It lies with rank 0, which tells the others.
void count_earlier_pairs(const MatchOptions& options, PairTally& tally) {
    std::map<int, GamePair> earlier = options.journal ? options.journal->take(options.seed) : std::map<int, GamePair>();
    earlier.erase(earlier.lower_bound(options.pairs), earlier.end());
    if (options.cluster != nullptr) {
        ByteReader in = options.cluster->gather([&](ByteWriter& out) {
            for (const auto& [pair, games] : earlier) write_pair(out, games);
        })[0];
        while (!leads(options.cluster) && in.remaining() > 0) tally.add(read_pair(in));
    }
    for (auto& [pair, games] : earlier) tally.add(std::move(games));
}

/// In rounds of a few pairs for each thread, so that little time goes into waiting for the slowest.
void play_on_ranks(const MatchOptions& options, Executor& executor, const PairPlayer& play, PairTally& tally) {
    constexpr int pairs_per_thread = 8;
    Cluster& cluster = *options.cluster;
    const Sprt test = options.sprt.value_or(Sprt{0, 0, 0});
    cluster.expect_same("settings", fmt::format("{} {} {} {} {} {}", terms_text(options), options.pairs, test.elo0,
                                                test.elo1, test.error, test.scale_name()));
    count_earlier_pairs(options, tally);
    std::vector<int> rank_of_thread;
    for (int rank = 0; ByteReader & in : cluster.gather([&](ByteWriter& out) { out.write(executor.workers()); }))
        rank_of_thread.insert(rank_of_thread.end(), in.read<int>(), rank++);

    for (int first = 0, last = 0; first < options.pairs && !tally.decided(); first = last) {
        last = std::min(options.pairs, first + pairs_per_thread * static_cast<int>(rank_of_thread.size()));
        const auto rank_of = [&](int pair) { return rank_of_thread[pair % rank_of_thread.size()]; };
        std::vector<int> own;
        for (int pair = first; pair < last; ++pair) {
            if (rank_of(pair) == cluster.rank() && !tally.has(pair)) own.push_back(pair);
        }
        std::vector<ByteReader> readers = cluster.gather([&](ByteWriter& out) {
            std::vector<GamePair> played(own.size());
            executor.for_each(own.size(), [&](std::size_t i, int worker) { played[i] = play(own[i], worker); });
            for (const GamePair& games : played) write_pair(out, games);
        });
        for (int pair = first; pair < last; ++pair) {
            if (!tally.has(pair)) tally.add(read_pair(readers[rank_of(pair)]));
        }
    }
}

}  // namespace

std::vector<std::string> move_comments(int opening_plies, std::span<const MoveNote> notes) {
    std::vector<std::string> comments{""};
    comments.insert(comments.end(), opening_plies, "book");
    for (const MoveNote& note : notes) comments.push_back(note.comment());
    return comments;
}

GameTerms match_terms(const MatchOptions& options) {
    if (options.pairs < 1 || options.pairs > MatchOptions::max_pairs) {
        fail("pairs must be from 1 to {}, not {}", MatchOptions::max_pairs, options.pairs);
    }
    if (options.random_starts && !options.openings.empty()) fail("give openings or random starts, not both");
    if (options.sprt) options.sprt->check();
    if (options.adjudication.win_moves > 0 && options.adjudication.win_score < 1)
        fail("a win is adjudicated at a score above 0, not {}", options.adjudication.win_score);

    GameTerms terms{.adjudication = options.adjudication, .time_margin = options.time_margin};
    for (const int side : {0, 1}) {
        Allowance& allowance = terms.allowances[side];
        allowance = options.own_allowances[side].value_or(Allowance{options.limits, options.time_control});
        if (options.stop != nullptr) allowance.limits.stop = options.stop;
        if (allowance.is_unlimited()) allowance.limits.nodes = MatchOptions::default_nodes;
    }
    return terms;
}

MatchResult run_pairs(const MatchOptions& options, std::size_t book_size, Executor& executor, const PairPlayer& play) {
    PairTally tally(options, book_size);
    if (options.cluster != nullptr) {
        play_on_ranks(options, executor, play, tally);
    } else {
        count_earlier_pairs(options, tally);
        play_on_threads(options.pairs, executor, play, tally);
    }
    return tally.result();
}

}  // namespace chessrl::detail

namespace chessrl {

#define CHESSRL_DEFINE(G) \
    template MatchResult match<G>(const Player<G>&, const Player<G>&, const MatchOptions&, const GameAnalysis<G>&);
CHESSRL_FOR_EACH_GAME(CHESSRL_DEFINE)
#undef CHESSRL_DEFINE

}  // namespace chessrl
