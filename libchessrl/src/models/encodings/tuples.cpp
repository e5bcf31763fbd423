#include <chessrl/models/encodings/detail/tuples.hpp>

#include <set>

namespace chessrl {
namespace {

using Tuple = std::vector<int>;

/// Lists the lines and blocks of a board.
class TupleFinder {
public:
    /// The tuples have up to `most` squares, but for the corners.
    TupleFinder(const BoardGeometry& board, int most) : board_(board), most_(most) {
        const int on_board = board.squares() - static_cast<int>(std::ranges::count(board.cells, off_board));
        if (2 * on_board <= board.files * board.ranks + 1) {
            // The game uses only every second cell, as draughts does.
            add_blocks(4, most / 2);
            add_blocks(most / 2, 4);
            return;
        }
        for (const auto& [right, up] : {std::pair{1, 0}, {0, 1}, {1, 1}, {1, -1}}) add_lines(right, up);
        add_blocks(most / 2, 2);
        add_blocks(2, most / 2);
        if (most < 8) return;
        for (const int rank : {0, board.ranks - 3}) {
            for (const int file : {0, board.files - 3}) add_block(file, rank, 3, 3);
        }
    }

    /// For each table, the tuples that share it.
    std::vector<std::vector<Tuple>> tables;
    std::size_t entries = 0;

    static std::size_t entries_of(const Tuple& tuple) {
        std::size_t count = 1;
        for (std::size_t digit = 0; digit < tuple.size(); ++digit) count *= 3;
        return count;
    }

private:
    [[nodiscard]] bool is_inside(int file, int rank) const {
        return file >= 0 && file < board_.files && rank >= 0 && rank < board_.ranks;
    }

    void append_square(int file, int rank, Tuple& tuple) const {
        const auto square = std::ranges::find(board_.cells, rank * board_.row() + file);
        if (is_inside(file, rank) && square != board_.cells.end())
            tuple.push_back(static_cast<int>(square - board_.cells.begin()));
    }

    /// Gives the tuple and its images a new table, unless it is the image of an earlier one.
    void add(const Tuple& tuple) {
        constexpr std::size_t fewest_squares = 3;
        constexpr std::size_t most_squares = 9;
        if (tuple.size() < fewest_squares || tuple.size() > most_squares) return;
        std::vector<Tuple> images;
        for (const BoardGeometry::BySquare& symmetry : board_.symmetries) {
            Tuple image;
            for (const int square : tuple) image.push_back(symmetry[square]);
            if (known_.emplace(image.begin(), image.end()).second) images.push_back(image);
        }
        if (images.empty()) return;
        tables.push_back(images);
        entries += entries_of(tuple);
    }

    /// Every line of four squares or more. One that is too long gives a tuple at each end.
    void add_lines(int right, int up) {
        for (int cell = 0; cell < board_.ranks * board_.files; ++cell) {
            int file = cell % board_.files;
            int rank = cell / board_.files;
            if (is_inside(file - right, rank - up)) continue;
            Tuple line;
            for (; is_inside(file, rank); file += right, rank += up) append_square(file, rank, line);
            const std::ptrdiff_t length = std::min<std::ptrdiff_t>(most_, std::ssize(line));
            if (length < 4) continue;
            add({line.begin(), line.begin() + length});
            add({line.end() - length, line.end()});
        }
    }

    void add_block(int first_file, int first_rank, int width, int height) {
        Tuple block;
        for (int cell = 0; cell < width * height; ++cell)
            append_square(first_file + cell % width, first_rank + cell / width, block);
        add(block);
    }

    /// A block at every second file and rank. The last ones are moved back onto the board.
    void add_blocks(int width, int height) {
        for (int rank = 0; rank == 0 || rank + height <= board_.ranks + 1; rank += 2) {
            for (int file = 0; file == 0 || file + width <= board_.files + 1; file += 2)
                add_block(std::min(file, board_.files - width), std::min(rank, board_.ranks - height), width, height);
        }
    }

    const BoardGeometry& board_;
    int most_;
    std::set<std::set<int>> known_;
};

/// Every update goes through all the entries, so a large board gets smaller tuples.
std::vector<std::vector<Tuple>> tuples_by_table(const BoardGeometry& board) {
    constexpr std::size_t most_entries = 150'000;
    for (int most = 8;; most -= 2) {
        const TupleFinder found(board, most);
        if (found.entries <= most_entries || most == 4) return found.tables;
    }
}

}  // namespace

Tuples::Tuples(const BoardGeometry& board) {
    std::vector<Tuple> all;
    for (const std::vector<Tuple>& sharing : tuples_by_table(board)) {
        all.insert(all.end(), sharing.begin(), sharing.end());
        starts_.resize(all.size(), static_cast<std::uint32_t>(entries_));
        entries_ += TupleFinder::entries_of(sharing[0]);
    }
    const std::size_t enemy_inputs = board.cells.size() * board.piece_kinds;
    digits_.resize(2 * enemy_inputs * size());
    for (std::size_t tuple = 0; tuple < size(); ++tuple) {
        for (int place = 1; const int square : all[tuple]) {
            digits_[square * size() + tuple] = static_cast<std::int16_t>(place);
            digits_[(enemy_inputs + square) * size() + tuple] = static_cast<std::int16_t>(2 * place);
            place *= 3;
        }
    }
}

}  // namespace chessrl
