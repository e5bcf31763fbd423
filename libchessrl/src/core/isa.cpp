#include <chessrl/core/detail/isa.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <array>
#include <cstdlib>

namespace chessrl {
namespace {

Simd choose_simd() {
    const std::vector<Simd> supported = supported_simd();
    const char* forced = std::getenv("CHESSRL_SIMD");
    if (forced == nullptr || *forced == '\0') return supported.back();
    std::vector<std::string> names;
    for (const Simd simd : supported) {
        if (name(simd) == lower_case(forced)) return simd;
        names.emplace_back(name(simd));
    }
    fail("CHESSRL_SIMD is {}, but this processor offers {}", quote(forced), join(names, ", "));
}

}  // namespace

std::string_view name(Simd simd) {
    constexpr std::array names{"scalar", "avx2", "avx512", "neon"};
    return names.at(static_cast<std::size_t>(simd));
}

std::vector<Simd> supported_simd() {
    std::vector<Simd> supported{Simd::scalar};
#if defined(__x86_64__)
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2")) {
        supported.push_back(Simd::avx2);
        if (__builtin_cpu_supports("avx512f")) supported.push_back(Simd::avx512);
    }
#elif defined(__aarch64__)
    supported.push_back(Simd::neon);
#endif
    return supported;
}

Simd active_simd() {
    static const Simd active = choose_simd();
    return active;
}

}  // namespace chessrl
