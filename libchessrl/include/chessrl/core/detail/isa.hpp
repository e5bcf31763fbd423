#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

/// Marks code that must end up inside its caller, and so is compiled for the caller's instruction set.
/// Builds that are not for speed leave it out, and compile many times sooner.
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__)
#define CHESSRL_INLINE [[gnu::always_inline]] inline
#define CHESSRL_FLATTEN [[gnu::flatten]]
#else
#define CHESSRL_INLINE inline
#define CHESSRL_FLATTEN
#endif

namespace chessrl {

enum class Simd : std::uint8_t { scalar, avx2, avx512, neon };

/// As `CHESSRL_SIMD` spells it.
std::string_view name(Simd simd);

/// The paths that this processor can run, slowest first.
std::vector<Simd> supported_simd();

/// The fastest supported path, or the one that `CHESSRL_SIMD` names. Throws if that one cannot run here.
Simd active_simd();

/// Instruction sets for hot loops that are templates.
///
/// `Target::call(f)` compiles `f`, and all that it inlines, into one function for that instruction set. The function's
/// symbol carries the target's namespace, and whatever is not inlined stays baseline code, so the linker has no two
/// versions of one symbol to confuse. A recursive loop goes through `call` at each level.
namespace isa {

namespace baseline {
struct Target {
    template <class F>
    [[gnu::noinline]] CHESSRL_FLATTEN static auto call(F f) {
        return f();
    }
};
}  // namespace baseline

#if defined(__x86_64__)
namespace avx2 {
struct Target {
    template <class F>
    [[gnu::target("avx2,bmi,bmi2,popcnt"), gnu::noinline]] CHESSRL_FLATTEN static auto call(F f) {
        return f();
    }
};
}  // namespace avx2
#endif

/// Calls `f(Target{})` with the best target that `active_simd()` allows.
template <class F>
auto dispatch(F f) {
#if defined(__x86_64__)
    if (active_simd() != Simd::scalar) return f(avx2::Target{});
#endif
    return f(baseline::Target{});
}

/// Runs a loop that is not recursive on the best target.
template <class F>
auto run(F f) {
    return dispatch([&]<class Target>(Target) { return Target::call(f); });
}

}  // namespace isa
}  // namespace chessrl
