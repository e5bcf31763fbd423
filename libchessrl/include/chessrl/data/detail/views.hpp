#pragma once

#include <chessrl/data/detail/scored_position.hpp>

// Text gives its scores and results for White or for the side to move, and seldom says which.

namespace chessrl {

/// The side that a score or a result is for.
enum class LabelView : std::uint8_t { white, mover };

/// Whose view a file's scores have, and whose its results have.
struct Views {
    LabelView scores = LabelView::white;
    LabelView results = LabelView::white;

    /// What `--view` takes. The first leaves the choice to the reader.
    static constexpr std::array names{"auto", "white", "mover", "mover-scores", "mover-results"};
    /// None for "auto". Throws if it is not among the `names`.
    static std::optional<Views> parse(std::string_view name);
    [[nodiscard]] std::string_view name() const;

    bool operator==(const Views&) const = default;
};

/// Notices that positions were read with the wrong view, which turns the sign for one side to move. Scores and results
/// mostly favour the side with more material, whoever is to move, and a score mostly agrees with the one before it.
class ViewCheck {
public:
    void add(const ScoredPosition& scored);
    /// Throws if the positions so far show beyond doubt that their view is wrong. `read_as` is how they were read, if
    /// the user can change that, and the message then names the `--view` that fits.
    void check(const std::optional<Views>& read_as) const;

private:
    /// How often two signs agreed.
    struct Tally {
        double agreed = 0;
        double count = 0;

        void add(int first, int second);
        [[nodiscard]] double share() const { return count > 0 ? agreed / count : 0; }
    };
    /// By the side to move.
    using Tallies = std::array<Tally, 2>;

    [[nodiscard]] static bool contradict_material(const Tallies& tallies);
    [[nodiscard]] bool scores_alternate() const;

    Tallies scores_with_material_{};
    Tallies results_with_material_{};
    /// With Black to move.
    Tally scores_with_results_{};
    Tally scores_with_previous_{};
    ScoredPosition previous_{};
};

}  // namespace chessrl
