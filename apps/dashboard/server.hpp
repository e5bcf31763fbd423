#pragma once

#include "studio.hpp"

namespace httplib {
class Server;
}

namespace chessrl::dashboard {

/// Serves the page and a studio over HTTP, on threads of its own, for as long as it lives.
class Server {
public:
    /// Throws if it cannot listen there. Port 0 picks a free one.
    Server(Studio& studio, const std::string& host, int port);
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Closes the studio first, so that open pages hear how its run ended.
    ~Server();

    /// With the token, if it needs one.
    [[nodiscard]] const std::string& address() const { return address_; }

private:
    void add_routes(Studio& studio);
    void add_events(Studio& studio);

    Studio* studio_;
    std::unique_ptr<httplib::Server> http_;
    std::string address_;
    std::atomic<bool> closing_ = false;
    std::atomic<int> listeners_ = 0;
    std::thread thread_;
};

}  // namespace chessrl::dashboard
