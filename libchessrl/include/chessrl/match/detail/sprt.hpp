#pragma once

#include <chessrl/match/detail/statistics.hpp>

namespace chessrl {

/// A sequential test of whether the first player is `elo0` or `elo1` better: Wald's, in Van den Bergh's generalised
/// form on game pairs.
struct Sprt {
    enum class Verdict : std::uint8_t { open, h0, h1 };

    /// Logistic Elo is the usual kind, which follows from the score. Normalised Elo divides the score's lead by the
    /// spread of the results, so that a test takes about as long at any rate of draws.
    enum class Scale : std::uint8_t { logistic, normalised };

    double elo0 = 0;
    double elo1 = 5;
    /// The chance of each wrong verdict, where the truth is at one of the two ends.
    double error = 0.05;
    Scale scale = Scale::logistic;

    /// Reads a `scale_name`, and also fastchess's spelling "normalized".
    static Scale parse_scale(std::string_view name);
    [[nodiscard]] const char* scale_name() const { return scale == Scale::logistic ? "logistic" : "normalised"; }

    /// Throws if a field is out of range.
    void check() const;
    /// The log-likelihood ratio of the likeliest chances of a pair's five results under each of the two bounds.
    [[nodiscard]] double llr(const MatchResult& result) const;
    /// The test ends when the ratio is this far from zero.
    [[nodiscard]] double bound() const;
    [[nodiscard]] Verdict verdict(const MatchResult& result) const;
    static const char* name_of(Verdict verdict) {
        return std::array{"open", "h0", "h1"}[static_cast<std::size_t>(verdict)];
    }
};

}  // namespace chessrl
