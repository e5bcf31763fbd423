#include <chessrl/dashboard.hpp>

#include <string>
#include <vector>

int main(int argc, char** argv) {
    // `chessrl train --dashboard` hands its command over to this program. Any other arguments are the server's.
    std::vector<char*> arguments(argv, argv + argc);
    std::string command = "dashboard";
    if (argc < 2 || std::string_view(argv[1]) != "train") arguments.insert(arguments.begin() + 1, command.data());
    return chessrl::run_command_line(static_cast<int>(arguments.size()), arguments.data(), chessrl::with_dashboard());
}
