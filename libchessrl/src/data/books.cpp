#include <chessrl/data/books.hpp>

namespace chessrl {

bool is_book_of_games(const std::filesystem::path& path, std::istream& in) {
    const std::string extension = content_extension(path);
    if (extension == ".pgn" || extension == ".pdn") return true;
    std::streambuf& bytes = *in.rdbuf();
    bytes.sgetc();
    std::string start(std::clamp<std::streamsize>(bytes.in_avail(), 0, 256), ' ');
    bytes.sgetn(start.data(), std::ssize(start));
    for (std::size_t left = start.size(); left > 0; --left)
        bytes.sungetc();  // they came from one buffer, so they go back
    const std::string_view text = trim(std::string_view(start).substr(start.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    return text.starts_with("1.") || (text.starts_with('[') && lower_case(text.substr(0, 4)) != "[fen");
}

}  // namespace chessrl
