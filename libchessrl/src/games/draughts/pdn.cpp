#include <chessrl/games/detail/record_reader.hpp>
#include <chessrl/games/draughts/draughts.hpp>

#include <map>

namespace chessrl::draughts {
namespace {

/// By the PDN standard's `GameType` numbers.
std::string variant_name(std::string_view game_type) {
    static const std::map<std::uint64_t, const char*> names{{0, "chess"},
                                                            {20, "International draughts"},
                                                            {21, "English draughts"},
                                                            {22, "Italian draughts"},
                                                            {23, "American pool"},
                                                            {24, "Spanish draughts"},
                                                            {25, "Russian draughts"},
                                                            {26, "Brazilian draughts"},
                                                            {27, "Canadian draughts"},
                                                            {28, "Portuguese draughts"},
                                                            {29, "Czech draughts"},
                                                            {30, "Turkish draughts"},
                                                            {31, "Thai draughts"},
                                                            {40, "Frisian draughts"},
                                                            {41, "Spantsiretti"}};
    const auto name = names.find(parse_unsigned(game_type).value_or(UINT64_MAX));
    return name != names.end() ? name->second : "game type " + quote(game_type);
}

/// Russian draughts is written with letters, so numbers with no `GameType` mean another variant.
void refuse_numbered_squares(const RawRecord& record) {
    const auto first = std::ranges::find_if_not(record.moves, &RawRecord::Move::is_number);
    if (first == record.moves.end() || static_cast<unsigned char>(first->text()[0]) > '9') return;
    for (const RawRecord::Move& move : record.moves) {
        if (!move.is_number() &&
            parse_unsigned(move.text().substr(0, move.text().find_first_not_of("0123456789"))) > 32) {
            fail("this is International draughts (10x10), not Russian draughts");
        }
    }
    fail("numbered squares with no GameType tag mean English, Italian or International draughts, not Russian draughts");
}

}  // namespace

template <class R>
PositionOf<R> record_start(const RawRecord& record) {
    const std::string own_name = lower_case(R::title);
    const std::string variant = lower_case(record.tag("Variant").value_or(own_name));
    // lidraughts calls international draughts the standard game.
    const bool is_standard = R::game_type == InternationalRules::game_type && variant == "standard";
    if (!variant.starts_with(own_name) && variant != "from position" && !is_standard)
        fail("the variant {} is not {} draughts", quote(variant), R::title);
    if (const auto game_type = record.tag("GameType")) {
        const std::string_view number = split(*game_type, ',')[0];
        if (parse_unsigned(number) != R::game_type) fail("this is {}, not {} draughts", variant_name(number), R::title);
    } else if (!R::numbers_squares) {
        refuse_numbered_squares(record);
    }
    const auto fen = record.tag("FEN");
    return fen ? parse_fen<R>(*fen) : PositionOf<R>();
}

template PositionOf<RussianRules> record_start<RussianRules>(const RawRecord&);
template PositionOf<InternationalRules> record_start<InternationalRules>(const RawRecord&);

}  // namespace chessrl::draughts
