#pragma once

#include <httplib.h>

#include <optional>

namespace chessrl::dashboard {

/// Decides which requests to answer, before their bodies are read.
class Guard {
public:
    static constexpr std::size_t max_body_bytes = 1 << 20;

    struct Refusal {
        int status;
        const char* cause;
    };

    /// For a server that listens on `host`. Unless that is loopback, it makes a token.
    explicit Guard(const std::string& host);

    [[nodiscard]] const std::string& token() const { return token_; }
    /// A request that brings the token in its address gets it back as a cookie.
    std::optional<Refusal> check(const httplib::Request& request, httplib::Response& response) const;

private:
    [[nodiscard]] bool is_token(std::string_view given) const;
    [[nodiscard]] bool has_cookie(const httplib::Request& request) const;

    std::string token_;
};

}  // namespace chessrl::dashboard
