#include "models/nnue/exported_relations.hpp"

#include "core/embed.hpp"

CHESSRL_EMBED(chessrl_relation_counter, CHESSRL_RELATION_COUNTER)
CHESSRL_EMBED(chessrl_pattern_finder, CHESSRL_PATTERN_FINDER)

namespace chessrl::exported_code {

std::string_view relation_counter() { return {chessrl_relation_counter_begin, chessrl_relation_counter_end}; }
std::string_view pattern_finder() { return {chessrl_pattern_finder_begin, chessrl_pattern_finder_end}; }

}  // namespace chessrl::exported_code
