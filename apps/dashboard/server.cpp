#include "server.hpp"

#include <chessrl/chessrl.hpp>

#include "guard.hpp"
#include "page.hpp"

namespace chessrl::dashboard {
namespace {

using httplib::Request;
using httplib::Response;

/// Each open page holds a thread for its events. The rest answer requests.
constexpr int max_listeners = 100;
constexpr std::size_t server_threads = max_listeners + 60;

/// The library compresses the usual types, at a cost that would be taken from the run. This one it leaves alone.
constexpr const char* json_type = "application/json; charset=utf-8";

void refuse(Response& response, int status, std::string_view cause) {
    response.status = status;
    response.set_content(text_of({{"error", cause}}), json_type);
}

Json body_of(const Request& request) {
    const auto shallow = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
        if (depth > 4) fail("the request is nested too deep");
        return true;
    };
    return Json::parse(request.body, shallow);
}

/// Turns a bad request into an answer that names the cause.
httplib::Server::Handler answering(httplib::Server::Handler handler) {
    return [handler = std::move(handler)](const Request& request, Response& response) {
        try {
            handler(request, response);
        } catch (const Error& error) {
            refuse(response, 400, error.what());
        } catch (const Json::exception& error) {
            refuse(response, 400, error.what());
        } catch (const Interrupted&) {
            refuse(response, 503, "the dashboard is closing");
        } catch (const std::exception& error) {
            refuse(response, 500, error.what());
        }
    };
}

constexpr const char* download_type = "application/octet-stream";

/// The page names the file, after its run.
void mark_as_download(Response& response) { response.set_header("Content-Disposition", "attachment"); }

void send_file(const std::filesystem::path& path, Response& response) {
    const auto in = std::make_shared<std::ifstream>(open_for_reading(path));
    const std::size_t size = in->seekg(0, std::ios::end).tellg();
    mark_as_download(response);
    if (size == 0) return;
    response.set_content_provider(
        size, download_type, [in](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
            std::string block(std::min<std::size_t>(length, 1 << 16), '\0');
            return in->seekg(static_cast<std::streamoff>(offset)).read(block.data(), std::ssize(block)) &&
                   sink.write(block.data(), block.size());
        });
}

}  // namespace

Server::Server(Studio& studio, const std::string& host, int port)
    : studio_(&studio), http_(std::make_unique<httplib::Server>()) {
    const Guard guard(host);
    http_->new_task_queue = [] { return new httplib::ThreadPool(server_threads); };
    // One request to a connection: no thread waits on an idle one, and a body that was refused is never taken for a
    // request.
    http_->set_keep_alive_max_count(1);
    http_->set_keep_alive_timeout(2);
    http_->set_read_timeout(2);
    http_->set_write_timeout(2);
    http_->set_socket_options([](int socket) {  // the default would share the port with another dashboard
        const int on = 1;
        ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    });
    http_->set_default_headers(
        {{"Content-Security-Policy", "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"},
         {"X-Content-Type-Options", "nosniff"},
         {"Referrer-Policy", "same-origin"},
         {"Cache-Control", "no-store"}});
    http_->set_pre_routing_handler([guard](const Request& request, Response& response) {
        const auto refusal = guard.check(request, response);
        if (refusal) refuse(response, refusal->status, refusal->cause);
        return refusal ? httplib::Server::HandlerResponse::Handled : httplib::Server::HandlerResponse::Unhandled;
    });
    add_routes(studio);
    add_events(studio);

    errno = 0;
    const int bound = port == 0 ? http_->bind_to_any_port(host) : (http_->bind_to_port(host, port) ? port : -1);
    if (bound < 0 && errno == EADDRINUSE) fail("port {} is in use; pick another with --port", port);
    if (bound < 0)
        fail("cannot listen on {}, port {}: {}", quote(host), port, errno != 0 ? std::strerror(errno) : "unknown host");
    address_ = fmt::format("http://{}:{}/{}", host.find(':') != std::string::npos ? "[" + host + "]" : host, bound,
                           guard.token().empty() ? "" : "?token=" + guard.token());
    thread_ = std::thread([this] { http_->listen_after_bind(); });
    while (!http_->is_running()) std::this_thread::yield();  // until then `stop` would do nothing
}

Server::~Server() {
    studio_->close();
    if (listeners_ > 0) std::this_thread::sleep_for(std::chrono::milliseconds(600));
    closing_ = true;
    http_->stop();
    thread_.join();
}

void Server::add_routes(Studio& studio) {
    const auto as_json = [](auto answer) {
        return answering([answer](const Request& request, Response& response) {
            response.set_content(text_of(answer(request)), json_type);
        });
    };
    const auto post = [&](const char* path, auto answer) {
        http_->Post(path, as_json([answer](const Request& request) { return answer(body_of(request)); }));
    };
    for (const PageFile& file : page_files()) {
        http_->Get(file.path, [file](const Request&, Response& response) {
            response.set_content_provider(file.contents.size(), file.type,
                                          [file](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                                              return offset + length <= file.contents.size() &&
                                                     sink.write(file.contents.data() + offset, length);
                                          });
        });
    }
    http_->Get("/api/catalog", as_json([](const Request&) { return Studio::catalog(); }));
    http_->Get("/api/folders", as_json([&](const Request&) { return studio.folders(); }));
    http_->Get("/api/runs", as_json([&](const Request&) { return studio.runs(); }));
    http_->Get("/api/sweeps", as_json([&](const Request&) { return studio.sweeps(); }));
    http_->Get("/api/generated", as_json([&](const Request&) { return studio.generated(); }));
    http_->Get("/api/status", answering([&](const Request&, Response& response) {
                   response.set_content(*studio.status(), json_type);
               }));
    http_->Get("/api/history", as_json([&](const Request& request) {
                   return studio.history(request.get_param_value("run"), request.get_param_value("x") == "seconds");
               }));
    http_->Get("/api/games", as_json([&](const Request& request) {
                   return studio.games(request.get_param_value("run"), request.get_param_value("name"));
               }));
    http_->Get("/api/file", answering([&](const Request& request, Response& response) {
                   send_file(studio.file(request.get_param_value("run"), request.get_param_value("name")), response);
               }));
    http_->Get("/api/model",
               as_json([&](const Request& request) { return studio.model(request.get_param_value("run")); }));
    http_->Get("/api/export", answering([&](const Request& request, Response& response) {
                   const Model model = studio.saved_model(request.get_param_value("run"));
                   response.set_content(export_model(model, {request.get_param_value("format")}).bytes, download_type);
                   mark_as_download(response);
               }));
    post("/api/start", [&](const Json& body) { return studio.start(body), Json::object(); });
    post("/api/resolve", [&](const Json& body) { return studio.resolve(body); });
    post("/api/generate", [&](const Json& body) { return studio.generate(body), Json::object(); });
    post("/api/review", [&](const Json& body) { return studio.review(body); });
    post("/api/steer", [&](const Json& body) { return studio.steer(body), Json::object(); });
    post("/api/rate", [&](const Json& body) { return studio.rate(body); });
    post("/api/rank", [&](const Json& body) { return studio.rank(body); });
    post("/api/match", [&](const Json& body) { return studio.match(body); });
    post("/api/position", Studio::position);
    post("/api/record", Studio::record);
    post("/api/move", [&](const Json& body) { return studio.move(body); });
    post("/api/analyse", [&](const Json& body) { return studio.analyse(body); });
}

/// Each listener is sent the latest status at its own pace, so nothing queues up for a slow one.
void Server::add_events(Studio& studio) {
    http_->Get("/api/events", [&](const Request&, Response& response) {
        const std::shared_ptr<void> place(nullptr, [this](void*) { --listeners_; });
        if (++listeners_ > max_listeners) return refuse(response, 503, "too many pages are open");
        response.set_chunked_content_provider(
            "text/event-stream", [&, place](std::size_t /*offset*/, httplib::DataSink& sink) {
                std::string event;
                try {
                    event = fmt::format("data: {}\n\n", *studio.status());
                } catch (const std::exception&) {
                    return false;  // nothing above would catch it, and the run would end with the program
                }
                if (closing_ || !sink.write(event.data(), event.size())) return false;
                std::this_thread::sleep_for(std::chrono::milliseconds(250));
                return true;
            });
    });
}

}  // namespace chessrl::dashboard
