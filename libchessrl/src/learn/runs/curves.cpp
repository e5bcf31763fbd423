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
constexpr double plot_middle = (plot_left + plot_right) / 2;
constexpr double plot_top = 34;
constexpr double plot_bottom = cell_height - 52;
/// After the first, these are Okabe and Ito's, which most colour-blind readers can tell apart.
constexpr std::array palette{"#1f6feb", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"};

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

    /// For the logarithms of the values, with a tick at each power of ten.
    static Axis of_logarithms(double low, double high) {
        Axis axis(0, 1);
        axis.tick = 1;
        axis.first = std::floor(low);
        axis.ticks = static_cast<int>(std::floor(high) - axis.first) + 1;
        axis.is_logarithmic = true;
        return axis;
    }

    [[nodiscard]] std::string label(int index) const {
        return fmt::format("{:.6g}", is_logarithmic ? std::pow(10, at(index)) : at(index));
    }
    [[nodiscard]] double at(int index) const { return (first + index) * tick; }
    [[nodiscard]] double place(double value, double from, double to) const {
        return from + (to - from) * (value / tick - first) / ticks;
    }

    double tick;
    double first;
    int ticks;
    bool is_logarithmic = false;
};

std::string text_at(double x, double y, std::string_view anchor, std::string_view text, std::string_view style = "") {
    return fmt::format(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}" {}>{}</text>)", x, y, anchor, style,
                       escape_xml(text)) +
           "\n";
}

/// The two axes of a chart.
struct Frame {
    Axis x;
    Axis y;

    [[nodiscard]] std::string grid(std::string_view x_name) const {
        std::string svg;
        std::string lines;
        for (int i = 0; i <= y.ticks; ++i) {
            const double level = y.place(y.at(i), plot_bottom, plot_top);
            lines += fmt::format("M{} {:.1f}H{}", plot_left, level, plot_right);
            svg += text_at(plot_left - 6, level + 4, "end", y.label(i));
        }
        for (int i = 0; i <= x.ticks; ++i) {
            const double across = x.place(x.at(i), plot_left, plot_right);
            lines += fmt::format("M{:.1f} {}V{}", across, plot_top, plot_bottom);
            svg += text_at(across, plot_bottom + 16, "middle", x.label(i));
        }
        return svg + text_at(plot_middle, plot_bottom + 34, "middle", x_name) +
               fmt::format("<path d=\"{}\" fill=\"none\" stroke=\"#ddd\"/>\n", lines);
    }

    [[nodiscard]] std::string path(const std::vector<Curve::Point>& points) const {
        std::string moves;
        for (const auto& [step, value] : points) {
            moves += fmt::format("{}{:.1f} {:.1f}", moves.empty() ? 'M' : 'L', x.place(step, plot_left, plot_right),
                                 y.place(value, plot_bottom, plot_top));
        }
        return moves;
    }
};

/// A `dashing` above 0 picks a pattern of dashes.
std::string line_svg(std::string_view path, const char* colour, double width, std::size_t dashing = 0) {
    return fmt::format(
        R"(<path d="{}h0" fill="none" stroke="{}" stroke-width="{}" stroke-linecap="round" stroke-linejoin="round"{}/>)"
        "\n",
        path, colour, width, dashing > 0 ? fmt::format(R"( stroke-dasharray="{} 4")", 3 * dashing - 2) : "");
}

std::string chart(const Metric& metric, const std::vector<Curve::Point>& points) {
    std::string svg = text_at(plot_left, 20, "start", metric.title, R"(font-size="14" font-weight="bold")");
    if (points.empty()) return svg + text_at(plot_middle, cell_height / 2.0, "middle", "no data yet");

    const auto [lowest, highest] = std::ranges::minmax(points, {}, &Curve::Point::value);
    const Frame frame{{0, std::max(points.back().step, 5.0)}, {lowest.value, highest.value}};
    return svg + frame.grid("step") + line_svg(frame.path(points), palette[0], points.size() == 1 ? 6 : 1.6);
}

std::string banded_chart(std::size_t axis, const std::string& name, std::span<const BandedCurve> curves) {
    struct Drawn {
        std::vector<Curve::Point> means;
        /// Along the top of the band, and back along its bottom.
        std::vector<Curve::Point> outline;
    };
    std::vector<Drawn> drawn;
    std::vector<Curve::Point> all;
    for (const BandedCurve& curve : curves) {
        auto& [means, outline] = drawn.emplace_back();
        for (const auto& [x, y] : curve.points) {
            if (x[axis] <= 0) continue;
            const double across = std::log10(x[axis]);
            const auto [low, high] = y.interval.value_or(Interval{y.mean(), y.mean()});
            outline.insert(outline.begin() + std::ssize(means), {{across, high}, {across, low}});
            means.push_back({across, y.mean()});
        }
        all.insert(all.end(), outline.begin(), outline.end());
    }
    if (all.empty()) return text_at(plot_middle, cell_height / 2.0, "middle", "no " + name);

    const auto [left, right] = std::ranges::minmax(all, {}, &Curve::Point::step);
    const auto [lowest, highest] = std::ranges::minmax(all, {}, &Curve::Point::value);
    const Frame frame{Axis::of_logarithms(left.step, right.step), {lowest.value, highest.value}};
    std::string svg = frame.grid(name);
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        if (drawn[i].means.empty()) continue;
        const char* colour = palette[i % palette.size()];
        svg += fmt::format("<path d=\"{}Z\" fill=\"{}\" stroke=\"{}\" opacity=\"0.15\"/>\n",
                           frame.path(drawn[i].outline), colour, colour);
        svg += line_svg(frame.path(drawn[i].means), colour, 1.6, i / palette.size());
        for (const Curve::Point& mean : drawn[i].means) svg += line_svg(frame.path({mean}), colour, 5);
    }
    return svg;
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

std::string bands_svg(std::string_view heading, std::span<const std::string> axes,
                      std::span<const BandedCurve> curves) {
    constexpr std::size_t line_height = 22;
    std::string svg;
    for (std::size_t i = 0; i < axes.size(); ++i) {
        svg += fmt::format("<g transform=\"translate({} {})\">\n{}</g>\n", i * cell_width,
                           heading_height - plot_top / 2, banded_chart(i, axes[i], curves));
    }
    for (std::size_t i = 0; i < curves.size(); ++i) {
        const auto level = static_cast<double>(heading_height + cell_height + i * line_height) - 12;
        svg +=
            line_svg(fmt::format("M{} {}h30", plot_left, level), palette[i % palette.size()], 2.5, i / palette.size());
        svg += text_at(plot_left + 40, level + 4, "start", curves[i].label, R"(font-size="14")");
    }
    return page(heading, cell_height + curves.size() * line_height, svg);
}

bool is_curves_svg(std::string_view start) {
    return start.starts_with(
               fmt::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{}" )", columns * cell_width)) &&
           start.find(R"(font-family="sans-serif" font-size="11" fill="#333">)") != std::string_view::npos;
}

}  // namespace chessrl
