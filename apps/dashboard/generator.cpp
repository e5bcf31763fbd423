#include "generator.hpp"

namespace chessrl::dashboard {

void Generator::start(const PlayerSpec& player, DatagenOptions options) {
    const std::scoped_lock starting(mutex_);
    if (closed_) fail("the dashboard is closing");
    if (!status_.is_null() && status_["busy"].get<bool>()) fail("a file is being generated; stop that first");
    status_ = {{"file", options.out.filename().string()},
               {"positions", 0},
               {"wanted", options.positions},
               {"busy", true},
               {"problem", ""}};
    stop_ = false;
    options.stop = &stop_;
    const auto tell = [this](const Json& news) {
        const std::scoped_lock lock(mutex_);
        status_.update(news);
    };
    options.on_progress = [tell](const DatagenProgress& done) { tell({{"positions", done.positions}}); };
    // The last thread has said that it is no longer busy, and that was its last use of the mutex.
    thread_ = std::jthread([=] {
        try {
            tell({{"positions", generate_positions(player, options).positions}, {"busy", false}});
        } catch (const std::exception& error) {
            tell({{"problem", error.what()}, {"busy", false}});
        }
    });
}

void Generator::close() {
    std::unique_lock lock(mutex_);
    closed_ = stop_ = true;
    const std::jthread last = std::move(thread_);
    lock.unlock();
}

Json Generator::status() const {
    const std::scoped_lock lock(mutex_);
    return status_;
}

}  // namespace chessrl::dashboard
