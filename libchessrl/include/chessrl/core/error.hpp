#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace chessrl {

/// Bad input or an unusable file. `what()` is one line that names the cause.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Thrown out of long work when it is asked to stop.
struct Interrupted {};

/// Throws an `Error` with a formatted message.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
    throw Error(fmt::format(format, std::forward<Args>(args)...));
}

/// Runs `work`, and puts `where` in front of any `Error` that it throws.
template <class Work>
decltype(auto) in_context(std::string_view where, Work&& work) {
    try {
        return std::forward<Work>(work)();
    } catch (const Error& error) {
        fail("{}: {}", where, error.what());
    }
}

}  // namespace chessrl
