#include <iostream>

#include "../engine/output.hpp"
#include "chess_conversation.hpp"

namespace {

constexpr const char* usage = "usage: chessrl-uci [--model FILE] [bench [DEPTH] | \"genfens N seed S book FILE\" quit]";

int run(chessrl::uci::Words arguments) {
    using namespace chessrl;
    std::string model = bundled_model_name;
    if (!arguments.empty() && arguments[0].starts_with("--model=")) {
        model = arguments[0].substr(arguments[0].find('=') + 1);
        arguments = arguments.subspan(1);
    } else if (arguments.size() >= 2 && arguments[0] == "--model") {
        model = arguments[1];
        arguments = arguments.subspan(2);
    }
    if (!arguments.empty() && (arguments[0] == "--help" || arguments[0] == "-h")) {
        protocols::say(usage);
        return 0;
    }
    // OpenBench passes a whole command as one argument, and `quit` as the next.
    if (!arguments.empty() && arguments.back() == "quit") arguments = arguments.first(arguments.size() - 1);
    const std::string command = join(std::vector<std::string>(arguments.begin(), arguments.end()), " ");
    const std::vector<std::string_view> words = split_words(command);
    if (!words.empty() && words[0] != "genfens" && (words[0] != "bench" || words.size() > 2))
        fail("unexpected argument {}; {}", quote(arguments.back()), usage);

    active_simd();  // refuses a bad CHESSRL_SIMD now, and not in the first search
    uci::ChessConversation conversation(model);
    if (!words.empty()) {
        conversation.run(words[0], uci::Words(words).subspan(1));
        conversation.finish();
        return 0;
    }
    conversation.serve();
    return 0;
}

}  // namespace

int main(int argc, char** argv) {
    try {
        const int status = run(std::vector<std::string_view>(argv + 1, argv + argc));
        if (std::ferror(stdout) != 0) chessrl::fail("cannot write to standard output");
        return status;
    } catch (const std::system_error& error) {
        std::cerr << "chessrl-uci: cannot start the search's thread: " << error.what() << '\n';
        return 2;
    } catch (const std::exception& error) {
        std::cerr << "chessrl-uci: " << error.what() << '\n';
        return 2;
    }
}
