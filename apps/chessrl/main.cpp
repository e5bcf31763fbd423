#include <unistd.h>

#include <chessrl/command_line.hpp>

#include <algorithm>
#include <filesystem>
#include <string_view>

int main(int argc, char** argv) {
    // chessrl-dashboard takes the same command, so this program needs no web libraries. If that one is missing, the
    // command line says so.
    const bool trains = argc > 1 && std::string_view(argv[1]) == "train";
    if (trains && std::count(argv, argv + argc, std::string_view("--dashboard")) > 0) {
        std::error_code ignored;
        const std::filesystem::path self = std::filesystem::read_symlink("/proc/self/exe", ignored);
        ::execv((self.parent_path() / "chessrl-dashboard").c_str(), argv);
    }
    return chessrl::run_command_line(argc, argv);
}
