#pragma once

#include "../engine/uci.hpp"
#include "syzygy.hpp"

namespace chessrl::uci {

using protocols::Words;

/// UCI with what chess programmers expect beyond the protocol: endgame tables, chances of a win, tuning, learning, and
/// commands such as `bench`.
class ChessConversation final : public protocols::UciConversation {
public:
    explicit ChessConversation(const std::string& model)
        : ChessConversation(model, std::make_shared<std::atomic<bool>>()) {}
    ChessConversation(const ChessConversation&) = delete;
    ChessConversation& operator=(const ChessConversation&) = delete;
    ~ChessConversation() override { halt(); }

    bool run(std::string_view command, Words arguments) override;

private:
    ChessConversation(const std::string& model, const std::shared_ptr<std::atomic<bool>>& shows_wdl);

    [[nodiscard]] AgentMaker player_for(const Choice& choice, const PlayingModel& playing) const override;
    /// The model alone, at its full strength, and not learning.
    [[nodiscard]] Player<Chess> plain_player() const;

    /// Only the engine's thread uses them.
    Syzygy tables_;
    bool has_table_path_ = false;
};

}  // namespace chessrl::uci
