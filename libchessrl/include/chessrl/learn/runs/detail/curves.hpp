#pragma once

#include <chessrl/learn/learner.hpp>
#include <chessrl/match/detail/statistics.hpp>

namespace chessrl {

/// One metric over the steps, in bounded memory: neighbouring points merge into their mean as the run grows.
class Curve {
public:
    struct Point {
        double step;
        double value;
    };

    void add(double step, double value);
    [[nodiscard]] std::vector<Point> points() const;

private:
    struct Bucket {
        double steps = 0;
        double values = 0;
        std::size_t count = 0;
    };

    std::vector<Bucket> buckets_;
    std::size_t bucket_size_ = 1;
};

/// A page with one chart for each metric.
std::string curves_svg(std::string_view heading, const std::vector<Metric>& metrics, const std::vector<Curve>& curves);

/// A curve with a band around it.
struct BandedCurve {
    struct Point {
        /// Its place on each chart.
        std::vector<double> x;
        Spread y;
    };

    std::string label;
    std::vector<Point> points{};
};

/// A page with a chart for each of the `axes`, whose scales are logarithmic. Each chart has all the curves, but for
/// points at zero.
std::string bands_svg(std::string_view heading, std::span<const std::string> axes, std::span<const BandedCurve> curves);

/// Whether a file that starts with this text is one of those pages.
bool is_curves_svg(std::string_view start);

}  // namespace chessrl
