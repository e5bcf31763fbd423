#include <chessrl/data/detail/books.hpp>

namespace chessrl {

bool is_book_of_games(const std::filesystem::path& path, std::istream& in) {
    const std::string extension = content_extension(path);
    if (extension == ".pgn" || extension == ".pdn") return true;
    const std::string_view start = peek_input(in);
    const std::string_view text = trim(start.substr(start.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    return text.starts_with("1.") || (text.starts_with('[') && lower_case(text.substr(0, 4)) != "[fen");
}

}  // namespace chessrl
