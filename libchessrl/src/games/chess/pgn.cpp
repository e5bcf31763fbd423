#include <chessrl/games/chess/chess.hpp>
#include <chessrl/games/detail/record_reader.hpp>

namespace chessrl {

Chess::Position Chess::record_start(const RawRecord& record) {
    if (record.tag("GameType").value_or("0") != "0") fail("its GameType tag is not that of chess");
    std::string variant = lower_case(record.tag("Variant").value_or("standard"));
    std::erase(variant, ' ');
    const bool chess960 = variant == "chess960" || variant == "fischerandom" || variant == "fischerrandom";
    if (!chess960 && variant != "standard" && variant != "fromposition" && variant != "chess" && variant != "normal") {
        fail("the variant {} is not chess or Chess960", quote(*record.tag("Variant")));
    }
    const auto fen = record.tag("FEN");
    if (fen) return chess::parse_fen(*fen, chess960, chess::Chess960Rights::accept);
    return chess960 ? chess::chess960_start(518) : start();
}

}  // namespace chessrl
