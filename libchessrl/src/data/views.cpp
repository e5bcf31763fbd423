#include <chessrl/core/detail/text.hpp>
#include <chessrl/data/detail/views.hpp>

namespace chessrl {
namespace {

/// In the order of `Views::names`, after the first.
constexpr std::array<Views, 4> named_views{{{LabelView::white, LabelView::white},
                                            {LabelView::mover, LabelView::mover},
                                            {LabelView::mover, LabelView::white},
                                            {LabelView::white, LabelView::mover}}};

/// Chance takes the square of a standard score past this about once in two thousand files that hold only noise.
constexpr double beyond_doubt = 12;

/// 1 or -1 for a lead of a pawn or more, and else 0.
int side_of_lead(int centipawns) { return centipawns >= 100 ? 1 : centipawns <= -100 ? -1 : 0; }

LabelView other_view(LabelView view) { return view == LabelView::white ? LabelView::mover : LabelView::white; }

}  // namespace

std::optional<Views> Views::parse(std::string_view name) {
    const auto* const found = std::ranges::find(names, lower_case(name));
    if (found == names.end()) fail("unknown view {}; give white, mover, mover-scores or mover-results", quote(name));
    return found == names.begin() ? std::nullopt : std::optional(named_views[found - names.begin() - 1]);
}

std::string_view Views::name() const { return names[std::ranges::find(named_views, *this) - named_views.begin() + 1]; }

void ViewCheck::Tally::add(int first, int second) {
    count += first * second != 0 ? 1 : 0;
    agreed += first * second > 0 ? 1 : 0;
}

void ViewCheck::add(const ScoredPosition& scored) {
    const Color mover = scored.mover();
    const int material = scored.other ? 0 : side_of_lead(Chess::material(scored.position));
    const int score = side_of_lead(scored.score);
    const int result = reward(scored.result, mover);
    // A mate is often bought with material.
    if (std::abs(scored.score) < ScoredPosition::least_mate_score) {
        scores_with_material_[mover].add(score, material);
        results_with_material_[mover].add(result, material);
    }
    if (mover == black) scores_with_results_.add(score, result);

    constexpr double enough_pairs = 10'000;
    if (scores_with_previous_.count >= enough_pairs) return;
    if (previous_.leads_to(scored)) scores_with_previous_.add(score, -side_of_lead(previous_.score));
    previous_ = scored;
}

bool ViewCheck::contradict_material(const Tallies& tallies) {
    const auto& [first, second] = tallies;
    const Tally both{first.agreed + second.agreed, first.count + second.count};
    // This finds a file that has one side to move only, or that is turned for both.
    if (both.count >= 1000 && both.share() < 0.2) return true;
    if (first.count == 0 || second.count == 0) return false;
    const double gap = std::abs(first.share() - second.share());
    const double variance = both.share() * (1 - both.share()) * (1 / first.count + 1 / second.count);
    return gap >= 0.3 && gap * gap >= beyond_doubt * variance;
}

bool ViewCheck::scores_alternate() const {
    const double lack = 0.5 - scores_with_previous_.share();
    return lack >= 0.25 && 4 * lack * lack * scores_with_previous_.count >= beyond_doubt;
}

void ViewCheck::check(const std::optional<Views>& read_as) const {
    bool wrong_scores = contradict_material(scores_with_material_) || scores_alternate();
    bool wrong_results = contradict_material(results_with_material_);
    if (!wrong_scores && !wrong_results) return;

    const Tallies& tallies = wrong_scores ? scores_with_material_ : results_with_material_;
    const std::string evidence =
        scores_alternate()
            ? fmt::format("{:.0f}% of its clear scores favour the other side than the score before",
                          100 * (1 - scores_with_previous_.share()))
            : fmt::format(
                  "its {} favour the side with more material in {} of {} positions with White to move, and in "
                  "{} of {} with Black to move",
                  wrong_scores ? "scores" : "results", tallies[white].agreed, tallies[white].count,
                  tallies[black].agreed, tallies[black].count);
    const bool turned_for_white = !scores_alternate() && tallies[white].count > 0 && tallies[white].share() < 0.2;
    if (!read_as || turned_for_white) fail("{}, so they were written with the wrong side's view", evidence);

    // Scores and results that agree with each other are both wrong, even where only one kind has shown it.
    if (scores_with_results_.share() > 0.5) wrong_scores = wrong_results = true;
    const Views fitting{wrong_scores ? other_view(read_as->scores) : read_as->scores,
                        wrong_results ? other_view(read_as->results) : read_as->results};
    fail("{}, so they seem to be from {} view; give --view {}", evidence,
         (wrong_scores ? fitting.scores : fitting.results) == LabelView::white ? "White's" : "the mover's",
         fitting.name());
}

}  // namespace chessrl
