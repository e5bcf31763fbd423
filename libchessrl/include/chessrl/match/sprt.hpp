#pragma once

#include <chessrl/match/statistics.hpp>

namespace chessrl {

/// A sequential test of whether the first player is `elo0` or `elo1` better: Wald's, in Van den Bergh's generalised
/// form on game pairs.
struct Sprt {
    enum class Verdict : std::uint8_t { open, h0, h1 };

    double elo0 = 0;
    double elo1 = 5;
    /// The chance of each wrong verdict, where the truth is at one of the two ends.
    double error = 0.05;

    /// Throws if a field is out of range.
    void check() const;
    /// The log-likelihood ratio, by the normal approximation.
    [[nodiscard]] double llr(const MatchResult& result) const;
    /// The test ends when the ratio is this far from zero.
    [[nodiscard]] double bound() const;
    [[nodiscard]] Verdict verdict(const MatchResult& result) const;
    static const char* name_of(Verdict verdict) {
        return std::array{"open", "h0", "h1"}[static_cast<std::size_t>(verdict)];
    }
};

}  // namespace chessrl
