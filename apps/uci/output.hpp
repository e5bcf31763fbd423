#pragma once

#include <chessrl/engine.hpp>

// What the engine says on standard output. Any thread may call these.

namespace chessrl::uci {

/// Writes a whole line and flushes it.
void say(std::string_view line);
/// An `info string`.
void say_note(const std::string& message);
/// An `info` line for each line of the search.
void say_info(const Engine<Chess>::Order& order, const Decision<Chess>& decision, bool show_wdl);
/// The last `info`, and `bestmove`. The decision is null if there is no legal move.
void say_decision(const Engine<Chess>::Order& order, const Decision<Chess>* decision, bool show_wdl);

}  // namespace chessrl::uci
