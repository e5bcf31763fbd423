#pragma once

#include <chrono>
#include <string>

namespace chessrl {

/// Measures the time since it was made.
class Stopwatch {
public:
    [[nodiscard]] double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }
    /// Takes off the time since another was made.
    void leave_out(const Stopwatch& pause) { start_ += Clock::now() - pause.start_; }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// Adds its own lifetime to a named total while profiling is on. Meant for spans of 10 microseconds and more.
class ProfileZone {
public:
    /// `name` must outlive the profile: pass a literal.
    explicit ProfileZone(const char* name) : name_(name) {}
    ProfileZone(const ProfileZone&) = delete;
    ProfileZone& operator=(const ProfileZone&) = delete;
    ~ProfileZone();

private:
    const char* name_;
    Stopwatch watch_;
};

/// Clears the totals and starts collecting.
void start_profile();

/// Stops collecting, and gives a table of calls and seconds for each zone, summed over threads.
std::string finish_profile();

}  // namespace chessrl
