#include <chessrl/learn/runs/detail/curves.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {
namespace {

constexpr int columns = 3;
constexpr int cell_width = 400;
constexpr int cell_height = 270;
constexpr int heading_height = 50;
constexpr double plot_left = 64;
constexpr double plot_right = cell_width - 24;
constexpr double plot_top = 34;
constexpr double plot_bottom = cell_height - 52;

std::string escape_xml(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        const bool special = c == '<' || c == '>' || c == '&' || c == '"';
        escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c >= 0 && c < ' ' ? ' ' : c);
    }
    return escaped;
}

/// A range widened to whole ticks of 1, 2 or 5 times a power of ten.
struct Axis {
    Axis(double low, double high) {
        if (high - low <= 1e-9 * std::abs(high)) {
            const double pad = high == 0 ? 1 : std::abs(high) / 10;
            low -= pad;
            high += pad;
        }
        const double rough = (high - low) / 5;
        tick = std::pow(10, std::floor(std::log10(rough)));
        for (const double factor : {2.0, 2.5, 2.0}) tick *= tick < rough ? factor : 1;
        first = std::floor(low / tick);
        ticks = static_cast<int>(std::ceil(high / tick) - first);
    }

    [[nodiscard]] double at(int index) const { return (first + index) * tick; }
    [[nodiscard]] double place(double value, double from, double to) const {
        return from + (to - from) * (value / tick - first) / ticks;
    }

    double tick;
    double first;
    int ticks;
};

std::string text_at(double x, double y, std::string_view anchor, std::string_view text, std::string_view style = "") {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)", x, y, anchor, style,
                       escape_xml(text)) +
           "\n";
}

std::string chart(const Metric& metric, const std::vector<Curve::Point>& points) {
    constexpr double middle = (plot_left + plot_right) / 2;
    std::string svg = text_at(plot_left, 20, "start", metric.title, R"(font-size="14" font-weight="bold")");
    if (points.empty()) return svg + text_at(middle, cell_height / 2.0, "middle", "no data yet");

    const auto [lowest, highest] = std::ranges::minmax(points, {}, &Curve::Point::value);
    const Axis x(0, std::max(points.back().step, 5.0));
    const Axis y(lowest.value, highest.value);
    std::string grid;
    for (int i = 0; i <= y.ticks; ++i) {
        const double level = y.place(y.at(i), plot_bottom, plot_top);
        grid += fmt::format("M{} {:.1f}H{}", plot_left, level, plot_right);
        svg += text_at(plot_left - 6, level + 4, "end", fmt::format("{:.6g}", y.at(i)));
    }
    for (int i = 0; i <= x.ticks; ++i) {
        const double across = x.place(x.at(i), plot_left, plot_right);
        grid += fmt::format("M{:.1f} {}V{}", across, plot_top, plot_bottom);
        svg += text_at(across, plot_bottom + 16, "middle", fmt::format("{:.6g}", x.at(i)));
    }
    std::string line;
    for (const auto& [step, value] : points) {
        line += fmt::format("{}{:.1f} {:.1f}", line.empty() ? 'M' : 'L', x.place(step, plot_left, plot_right),
                            y.place(value, plot_bottom, plot_top));
    }
    svg += text_at(middle, plot_bottom + 34, "middle", "step");
    return svg + fmt::format(R"(<path d="{}" fill="none" stroke="#ddd"/>
<path d="{}h0" fill="none" stroke="#1f6feb" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round"/>
)",
                             grid, line, points.size() == 1 ? 6 : 1.6);
}

std::string page(std::string_view heading, std::size_t height, const std::string& charts) {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" font-family="sans-serif" font-size="11" fill="#333">
<rect width="100%" height="100%" fill="#fff"/>
{2}{3}</svg>
)",
        columns * cell_width, heading_height + height, text_at(plot_left, 32, "start", heading, R"(font-size="18")"),
        charts);
}

}  // namespace

void Curve::add(double step, double value) {
    constexpr std::size_t max_buckets = 512;
    if (buckets_.empty() || buckets_.back().count == bucket_size_) {
        if (buckets_.size() == max_buckets) {
            for (std::size_t i = 0; i < max_buckets / 2; ++i) {
                const Bucket a = buckets_[2 * i];
                const Bucket b = buckets_[2 * i + 1];
                buckets_[i] = {a.steps + b.steps, a.values + b.values, a.count + b.count};
            }
            buckets_.resize(max_buckets / 2);
            bucket_size_ *= 2;
        }
        buckets_.emplace_back();
    }
    Bucket& last = buckets_.back();
    last = {last.steps + step, last.values + value, last.count + 1};
}

std::vector<Curve::Point> Curve::points() const {
    std::vector<Point> means;
    for (const auto& [steps, values, count] : buckets_) {
        means.push_back({steps / static_cast<double>(count), values / static_cast<double>(count)});
    }
    return means;
}

std::string curves_svg(std::string_view heading, const std::vector<Metric>& metrics, const std::vector<Curve>& curves) {
    const std::size_t rows = (metrics.size() + columns - 1) / columns;
    std::string svg;
    for (std::size_t i = 0; i < metrics.size(); ++i) {
        svg += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", i % columns * cell_width,
                           heading_height + i / columns * cell_height, chart(metrics[i], curves[i].points()));
    }
    return page(heading, rows * cell_height, svg);
}

std::string spreads_svg(std::string_view heading, const std::vector<std::pair<std::string, Spread>>& rows) {
    constexpr std::size_t row_height = 32;
    std::vector<double> extremes;
    for (const auto& [label, spread] : rows) {
        extremes.insert(extremes.end(), spread.values.begin(), spread.values.end());
        if (spread.interval) extremes.insert(extremes.end(), {spread.interval->low, spread.interval->high});
    }
    const auto [lowest, highest] = std::ranges::minmax(extremes);
    const Axis axis(lowest, highest);
    const auto across = [&](double value) { return axis.place(value, cell_width, columns * cell_width - plot_left); };
    const auto bottom = static_cast<double>(heading_height + rows.size() * row_height);

    std::string svg;
    for (int i = 0; i <= axis.ticks; ++i) {
        svg += fmt::format("<path d=\"M{:.1f} {}V{}\" stroke=\"#ddd\"/>\n", across(axis.at(i)), heading_height, bottom);
        svg += text_at(across(axis.at(i)), bottom + 16, "middle", fmt::format("{:.6g}", axis.at(i)));
    }
    for (double level = heading_height + row_height / 2.0; const auto& [label, spread] : rows) {
        const auto dot = [&](double value, int radius, const char* colour) {
            svg += fmt::format("<circle cx=\"{:.1f}\" cy=\"{}\" r=\"{}\" fill=\"{}\"/>\n", across(value), level, radius,
                               colour);
        };
        const auto [low, high] = spread.interval.value_or(Interval{spread.mean(), spread.mean()});
        svg += text_at(cell_width - 12, level + 4, "end", label, R"(font-size="14")");
        svg += fmt::format("<path d=\"M{:.1f} {}H{:.1f}\" stroke=\"#1f6feb\" stroke-width=\"2\"/>\n", across(low),
                           level, across(high));
        dot(spread.mean(), 6, "#1f6feb");
        for (const double value : spread.values) dot(value, 3, "#333");
        level += row_height;
    }
    return page(heading, (rows.size() + 1) * row_height, svg);
}

bool is_curves_svg(std::string_view start) {
    return start.starts_with(
               fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" )", columns * cell_width)) &&
           start.find(R"(font-family="sans-serif" font-size="11" fill="#333">)") != std::string_view::npos;
}

}  // namespace chessrl
