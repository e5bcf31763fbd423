#include <chessrl/learn/studies/detail/tune.hpp>

#include <cmath>

namespace chessrl {
namespace {

TunedOption tuned_option(const UciIdentity::Option& offer, std::span<const double> given) {
    const bool is_whole = offer.type == "spin";
    const auto usual = parse_real(offer.default_value);
    if (!is_whole && offer.type != "string") fail("it is of type {}, and so no number", one_line(offer.type));
    if (given.size() < 3 && !(usual && offer.low && offer.high)) fail("it has no range, so give NAME=START,LOW,HIGH");

    const auto number = [&](std::size_t index, std::optional<double> otherwise) {
        return index < given.size() ? given[index] : otherwise.value_or(0);
    };
    TunedOption option{offer.name, number(0, usual), number(1, offer.low), number(2, offer.high), 0, is_whole};
    option.step = number(3, std::max((option.high - option.low) / 10, is_whole ? 0.5 : 0));
    if (option.low < offer.low.value_or(option.low) || option.high > offer.high.value_or(option.high))
        fail("the engine takes it from {} to {}", offer.low.value_or(-HUGE_VAL), offer.high.value_or(HUGE_VAL));
    if (is_whole && (option.low != std::floor(option.low) || option.high != std::floor(option.high)))
        fail("its range must be of whole numbers");
    if (option.low >= option.high || option.start < option.low || option.start > option.high)
        fail("its start {} does not lie in a range from {} to {}", option.start, option.low, option.high);
    if (option.step <= 0) fail("its step must be above 0");
    return option;
}

}  // namespace

std::vector<TunedOption> TunedOption::parse(std::string_view text, const UciIdentity& engine) {
    return in_context("cannot tune " + quote(text), [&] {
        const std::size_t equals = text.find('=');
        std::vector<double> given;
        if (equals != std::string_view::npos) {
            for (const std::string_view field : split(text.substr(equals + 1), ',')) {
                const auto number = parse_real(trim(field));
                if (!number || std::abs(*number) > 1e15) fail("{} is no number up to 1e15", quote(field));
                given.push_back(*number);
            }
        }
        if (given.size() == 2 || given.size() > 4) fail("write NAME, or NAME=START, and perhaps ,LOW,HIGH and ,STEP");

        const std::string name = lower_case(trim(text.substr(0, equals)));
        std::vector<TunedOption> options;
        for (const UciIdentity::Option& offer : engine.options) {
            const bool matches =
                name.ends_with('*')
                    ? offer.type == "spin" && lower_case(offer.name).starts_with(name.substr(0, name.size() - 1))
                    : lower_case(offer.name) == name;
            if (matches) options.push_back(tuned_option(offer, given));
        }
        if (options.empty()) fail("{} has no such option", engine.name);
        return options;
    });
}

std::string TunedOption::text(double value) const {
    return is_whole ? std::to_string(std::llround(value)) : fmt::format("{:.6g}", value);
}

}  // namespace chessrl
