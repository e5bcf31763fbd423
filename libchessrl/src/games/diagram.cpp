#include <fmt/format.h>

#include <chessrl/games/detail/diagram.hpp>

namespace chessrl {

std::string board_diagram(std::string_view letters, std::string_view file_names, int ranks, bool turned) {
    const int files = static_cast<int>(file_names.size());
    const auto file_at = [&](int column) { return turned ? files - 1 - column : column; };
    const int digits = ranks > 9 ? 2 : 1;
    std::string text;
    for (int row = 0; row < ranks; ++row) {
        const int rank = turned ? row : ranks - 1 - row;
        text += fmt::format("{:>{}} ", rank + 1, digits);
        for (int column = 0; column < files; ++column)
            text += {' ', letters[cells_in_a_rank(files) * rank + file_at(column)]};
        text += '\n';
    }
    text.append(digits + 1, ' ');
    for (int column = 0; column < files; ++column) text += {' ', file_names[file_at(column)]};
    return text + '\n';
}

}  // namespace chessrl
