#pragma once

#include <nlohmann/json.hpp>

#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <set>

namespace chessrl {

using Json = nlohmann::json;

/// Parses JSON from outside. Nesting is bounded, since copying and printing a value recurse, and a key may not repeat.
inline Json parse_json(std::string_view text) {
    constexpr int max_depth = 32;
    std::vector<std::set<std::string>> keys;
    const auto check = [&](int depth, Json::parse_event_t event, const Json& value) {
        if (depth > max_depth) fail("JSON is nested more than {} deep", max_depth);
        if (event == Json::parse_event_t::object_start) keys.emplace_back();
        if (event == Json::parse_event_t::object_end) keys.pop_back();
        if (event == Json::parse_event_t::key && !keys.back().insert(value.get<std::string>()).second) {
            fail("the key {} is given twice", quote(value.get<std::string>()));
        }
        return true;
    };
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) fail("the text is UTF-16; save it as UTF-8");
    try {
        return Json::parse(text, check, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        fail("invalid JSON: {}", one_line(message.substr(message.find("] ") + 2, 200)));
    }
}

}  // namespace chessrl
