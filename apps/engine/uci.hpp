#pragma once

#include "conversation.hpp"
#include "uci_arguments.hpp"

namespace chessrl::protocols {

/// An `info string`. Any thread may say one.
void say_note(const std::string& message);

/// UCI, or UGI, which is UCI for any game with a few words changed and the command `query`.
class UciConversation : public Conversation {
public:
    /// Text to follow the score of a position in an `info` line. The engine's thread calls it.
    using ScoreRemark = std::function<std::string(const AnyGame&, int score)>;

    /// `protocol` is "uci" or "ugi".
    UciConversation(const std::string& protocol, const std::string& model, const std::optional<std::string>& game,
                    const ScoreRemark& remark = {});

    /// False if the word is no command. Throws if its arguments are bad.
    virtual bool run(std::string_view command, Words arguments);

protected:
    bool handle(std::string_view line) override;

    [[nodiscard]] const AnyGame& game() const { return game_; }
    [[nodiscard]] bool chess960() const { return chess960_; }

private:
    void introduce();
    [[nodiscard]] AnyGame game_from(const PositionCommand& command) const;
    [[nodiscard]] std::string_view answer(std::string_view question) const;

    std::string protocol_;
    AnyGame game_;
    bool chess960_ = false;
};

}  // namespace chessrl::protocols
