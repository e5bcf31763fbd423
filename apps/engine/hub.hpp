#pragma once

#include "conversation.hpp"

namespace chessrl::protocols {

/// Version 2 of Fabien Letouzey's Hub protocol, for both kinds of draughts.
class HubConversation final : public Conversation {
public:
    HubConversation(const std::string& model, const std::optional<std::string>& game);

private:
    bool handle(std::string_view text) override;

    void introduce();
    void set_position(const hub::Line& line);
    void set_level(const hub::Line& line);
    void search(const hub::Line& line);

    /// None after a position that could not be read.
    std::optional<AnyGame> game_;
    /// What the `level` lines since the last search have said.
    Limits limits_;
    bool is_infinite_ = false;
};

}  // namespace chessrl::protocols
