#include "learn/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <chessrl/core/error.hpp>
#include <chessrl/core/files.hpp>
#include <chessrl/core/text.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace chessrl {
namespace fs = std::filesystem;
namespace {

// The model goes before the checkpoint: a folder with a model and no checkpoint cannot be resumed.
constexpr std::array all_files{run_files::model,  run_files::checkpoint, run_files::config, run_files::metrics,
                               run_files::curves, run_files::strength,   "games.pgn",       "games.pdn"};

/// False if it was there already.
bool make_folder(const fs::path& path) {
    std::error_code error;
    const bool made = fs::create_directories(path, error);
    if (error) fail("cannot create the folder {}: {}", quote(path.string()), error.message());
    return made;
}

}  // namespace

RunFolder::RunFolder(fs::path path, std::string_view learner) : path_(std::move(path)) {
    if (path_.empty()) {
        do {
            path_ = unused_path("runs", learner);
        } while (!make_folder(path_));
    } else {
        make_folder(path_);
    }
    if (::access(path_.c_str(), W_OK | X_OK) == 0) lock_ = ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock_ < 0) fail("cannot write to the folder {}: {}", quote(path_.string()), std::strerror(errno));
    if (::flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {  // some network file systems have no locks
        ::close(lock_);
        fail("another run is using the folder {}", quote(path_.string()));
    }
}

RunFolder::~RunFolder() { ::close(lock_); }

bool RunFolder::has(std::string_view file) const {
    std::error_code ignored;
    return fs::exists(path_ / file, ignored);
}

bool RunFolder::holds_run() const {
    return std::ranges::any_of(all_files, [&](const char* file) { return has(file); });
}

void RunFolder::clear() const {
    for (const char* file : all_files) {
        std::error_code error;
        fs::remove(path_ / file, error);
        if (error) fail("cannot remove {}: {}", quote((path_ / file).string()), error.message());
    }
}

}  // namespace chessrl
