#include <chessrl/games/diagram.hpp>

namespace chessrl {

std::string board_diagram(const std::array<char, 64>& letters, Color bottom) {
    const int flip = bottom == white ? 0 : 7;
    std::string text;
    for (int row = 7; row >= 0; --row) {
        text += {static_cast<char>('1' + (row ^ flip)), ' '};
        for (int column = 0; column < 8; ++column) text += {' ', letters[(row ^ flip) * 8 + (column ^ flip)]};
        text += '\n';
    }
    return text + (bottom == white ? "   a b c d e f g h\n" : "   h g f e d c b a\n");
}

}  // namespace chessrl
