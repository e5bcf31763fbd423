#pragma once

#include <chessrl/match/detail/players.hpp>
#include <chessrl/match/detail/uci_identity.hpp>
#include <chessrl/search/detail/any_agent.hpp>

namespace chessrl {

enum class Protocol : std::uint8_t { uci, ugi, hub };

/// An outside engine, which speaks UCI unless another protocol is named. Each agent runs its own process, and throws
/// `Forfeit` if that crashes, hangs or plays an illegal move. The next game starts a new process. An engine that cannot
/// start, lacks an option that it needs, or ignores its limit would give a false result, so that is a plain `Error`.
struct UciPlayer {
    /// The program and its arguments. No shell reads them.
    std::vector<std::string> command{};
    std::vector<std::pair<std::string, std::string>> options{};
    /// How long it may stay silent beyond its time for a move, or in all when it has no time limit.
    double patience_seconds = 10;
    /// These are set first, and only where the engine has them.
    std::vector<std::pair<std::string, std::string>> options_if_offered{};
    Protocol protocol = Protocol::uci;

    /// Stockfish, on one thread, limited to a strength.
    static UciPlayer stockfish(int elo);

    /// Starts it once, to learn its name and its options. Throws as a game with it would.
    [[nodiscard]] UciIdentity identify(std::string_view game = Chess::name) const;

    /// With its program's full path. Throws if that is not there, or the protocol is not for this game.
    [[nodiscard]] UciPlayer checked_for(std::string_view game) const;

    template <Game G>
    operator Player<G>() const;
};

namespace detail {

/// One process of a `UciPlayer`, which starts with the first game.
class OutsideEngine {
public:
    static std::unique_ptr<OutsideEngine> of(const UciPlayer& player, std::string_view game,
                                             const std::atomic<bool>* stop);
    virtual ~OutsideEngine() = default;

    virtual void new_game() = 0;
    virtual AnyDecision choose(const AnyRequest& request) = 0;
};

template <Game G>
class OutsideAgent final : public Agent<G> {
public:
    explicit OutsideAgent(std::unique_ptr<OutsideEngine> engine) : engine_(std::move(engine)) {}

    void new_game(std::uint64_t /*seed*/) override { engine_->new_game(); }

    Decision<G> choose(const Request<G>& request) override {
        const auto& position = request.game.position();
        std::vector<std::string> only;
        for (const auto move : request.only) only.push_back(G::format_move(position, move));
        const AnyDecision answer = engine_->choose({AnyGame(request.game), request.limits, only});
        Decision<G> decision = Decision<G>::of(G::parse_move(position, answer.line[0]), answer.score);
        decision.depth = answer.depth;
        decision.nodes = answer.nodes;
        decision.seconds = answer.seconds;
        return decision;
    }

private:
    std::unique_ptr<OutsideEngine> engine_;
};

}  // namespace detail

template <Game G>
UciPlayer::operator Player<G>() const {
    const UciPlayer found = checked_for(G::name);
    return {
        std::filesystem::path(command[0]).filename().string(), [found](const AgentOptions& options) {
            return std::make_unique<detail::OutsideAgent<G>>(detail::OutsideEngine::of(found, G::name, options.stop));
        }};
}

/// Kills every outside engine at once. A signal handler may call it.
void kill_outside_engines();

/// Splits a command at white space outside quotes. The path of an existing file stays whole.
std::vector<std::string> split_command(std::string_view command);

}  // namespace chessrl
