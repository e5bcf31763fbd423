#pragma once

#include <string>

namespace chessrl::cuda {

/// A shared library that stays loaded until the process ends.
class SharedObject {
public:
    /// Looks where the dynamic linker would.
    explicit SharedObject(std::string file);

    /// Empty if it was loaded, and else the linker's reason.
    [[nodiscard]] const std::string& failure() const { return failure_; }
    /// Throws if it has none of this name.
    [[nodiscard]] void* symbol(const char* name) const;

private:
    std::string file_;
    std::string failure_;
    void* handle_ = nullptr;
};

/// Declares a member that points to the function of this name in the member `object`, with the type that the library's
/// header gives it.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CHESSRL_IMPORT(member, name) decltype(&name) member = reinterpret_cast<decltype(&name)>(object.symbol(#name))

}  // namespace chessrl::cuda
