#include "guard.hpp"

#include <chessrl/chessrl.hpp>
#include <chessrl/core/error.hpp>

#include <random>

namespace chessrl::dashboard {
namespace {

constexpr std::string_view cookie_start = "chessrl_token=";

bool is_loopback(const std::string& name) {
    return name == "127.0.0.1" || name == "::1" || name == "[::1]" || lower_case(name) == "localhost";
}

std::string without_port(const std::string& host) {
    return host.ends_with(']') ? host : host.substr(0, host.rfind(':'));
}

}  // namespace

Guard::Guard(const std::string& host) {
    if (is_loopback(host)) return;
    std::random_device device;
    while (token_.size() < 32) token_ += fmt::format("{:08x}", device());
}

/// In a time that does not show how much of it is right.
bool Guard::is_token(std::string_view given) const {
    int difference = given.size() == token_.size() ? 0 : 1;
    for (std::size_t i = 0; i < std::min(given.size(), token_.size()); ++i) difference |= given[i] ^ token_[i];
    return difference == 0;
}

bool Guard::has_cookie(const httplib::Request& request) const {
    const std::string cookies = request.get_header_value("Cookie");
    return std::ranges::any_of(split(cookies, ';'), [&](std::string_view cookie) {
        return trim(cookie).starts_with(cookie_start) && is_token(trim(cookie).substr(cookie_start.size()));
    });
}

std::optional<Guard::Refusal> Guard::check(const httplib::Request& request, httplib::Response& response) const {
    // Another site's name can be made to resolve to this machine, and its pages can send requests here.
    const std::string host = request.get_header_value("Host");
    if (token_.empty() && !is_loopback(without_port(host))) return Refusal{403, "the Host must be localhost"};
    const std::string origin = request.get_header_value("Origin");
    if (request.has_header("Origin") && origin != "http://" + host && origin != "https://" + host)
        return Refusal{403, "the request comes from another site"};

    if (!token_.empty() && !has_cookie(request)) {
        if (!is_token(request.get_param_value("token")))
            return Refusal{401, "open the address with its token, as the dashboard printed it"};
        response.set_header("Set-Cookie", fmt::format("{}{}; Path=/; HttpOnly; SameSite=Strict", cookie_start, token_));
    }

    if (request.method == "GET" || request.method == "HEAD") return std::nullopt;
    if (request.method != "POST") return Refusal{405, "only GET and POST are answered"};
    if (!request.get_header_value("Content-Type").starts_with("application/json") ||
        request.has_header("Content-Encoding"))
        return Refusal{415, "the body must be plain JSON"};
    const auto length = parse_unsigned(request.get_header_value("Content-Length"));
    if (!length || request.has_header("Transfer-Encoding")) return Refusal{411, "the body needs a Content-Length"};
    if (*length > max_body_bytes) return Refusal{413, "the body is over 1 MiB"};
    return std::nullopt;
}

}  // namespace chessrl::dashboard
