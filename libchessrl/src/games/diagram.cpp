#include <chessrl/games/detail/diagram.hpp>

namespace chessrl {

std::string board_diagram(const std::array<char, 64>& letters, std::string_view file_names, int ranks, bool turned) {
    const int files = static_cast<int>(file_names.size());
    const auto file_at = [&](int column) { return turned ? files - 1 - column : column; };
    std::string text;
    for (int row = 0; row < ranks; ++row) {
        const int rank = turned ? row : ranks - 1 - row;
        text += {static_cast<char>('1' + rank), ' '};
        for (int column = 0; column < files; ++column) text += {' ', letters[8 * rank + file_at(column)]};
        text += '\n';
    }
    text += "  ";
    for (int column = 0; column < files; ++column) text += {' ', file_names[file_at(column)]};
    return text + '\n';
}

}  // namespace chessrl
