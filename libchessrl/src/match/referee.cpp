#include <chessrl/match/referee.hpp>

#include <cmath>

namespace chessrl {

TimeControl TimeControl::parse(std::string_view text) {
    constexpr double longest = 1e6;
    const auto parts = split(text, '+');
    const auto base = parse_real(parts[0]);
    const auto increment = parts.size() > 1 ? parse_real(parts[1]) : 0.0;
    if (parts.size() > 2 || !base || !increment || *base < 0.001 || *increment < 0 || *base + *increment > longest) {
        fail("the time control {} is not seconds plus an increment, such as 10+0.1", quote(text));
    }
    return {std::llround(*base * 1000), std::llround(*increment * 1000)};
}

}  // namespace chessrl
