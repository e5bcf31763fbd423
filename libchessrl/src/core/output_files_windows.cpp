// On Windows the engine writes only models, so this stands in for output_files.cpp with that one function.

#ifdef _WIN32

#include <chessrl/core/detail/output_files.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <fstream>
#include <random>

namespace chessrl {

void replace_file(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write) {
    std::filesystem::path staged = path;
    staged += fmt::format(".{:08x}.chessrl-partial", std::random_device()());
    std::error_code error;
    try {
        std::ofstream out(staged, std::ios::binary);
        write(out);
        out.close();
        if (out) std::filesystem::rename(staged, path, error);
        if (!out || error) fail("cannot write {}", quote(path.string()));
    } catch (...) {
        std::filesystem::remove(staged, error);
        throw;
    }
}

}  // namespace chessrl

#endif
