#include "models/nnue/exported_relations.hpp"

#include "core/embed.hpp"

CHESSRL_EMBED(chessrl_relation_counter, CHESSRL_RELATION_COUNTER)

namespace chessrl::exported_code {

std::string_view relation_counter() { return {chessrl_relation_counter_begin, chessrl_relation_counter_end}; }

}  // namespace chessrl::exported_code
