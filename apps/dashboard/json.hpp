#pragma once

#include <nlohmann/json.hpp>

namespace chessrl::dashboard {

using Json = nlohmann::json;

/// Names and tags come from files, and need not be UTF-8.
inline std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace chessrl::dashboard
