#include <unistd.h>

#include <iostream>

#include "commands.hpp"

int main(int argc, char** argv) try {
    return chessrl::cli::run_chessrl(argc, argv, {});
} catch (const chessrl::cli::NeedsDashboard&) {
    // That program takes the same command. This one then needs no web libraries.
    std::error_code ignored;
    ::execv((std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / "chessrl-dashboard").c_str(),
            argv);
    std::cerr
        << "chessrl: --dashboard needs chessrl-dashboard beside this program; ./run train --dashboard builds it\n";
    return 2;
}
