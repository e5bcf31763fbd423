#pragma once

#include <string_view>
#include <vector>

// The numbers of the search that a tuner may change. In an ordinary build each is a constant. In a tuning build, which
// defines CHESSRL_TUNE, each is a variable that `chessrl-uci` offers as an option. See docs/engine.md.

namespace chessrl {

struct Tunable {
    std::string_view name;
    /// No search may be running while it changes.
    int* value;
    int low;
    int high;
};

/// Empty but in a tuning build.
inline std::vector<Tunable>& tunables() {
    static std::vector<Tunable> all;
    return all;
}

}  // namespace chessrl

#ifdef CHESSRL_TUNE
#define CHESSRL_TUNABLE(name, value, low, high) \
    inline int name = (chessrl::tunables().push_back({"search_" #name, &(name), (low), (high)}), (value))
#else
#define CHESSRL_TUNABLE(name, value, low, high) inline constexpr int name = (value)
#endif
