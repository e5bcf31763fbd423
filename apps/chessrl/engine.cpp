#include "../engine/hub.hpp"
#include "../engine/uci.hpp"
#include "commands.hpp"

namespace chessrl::cli {

void run_engine(const EngineArguments& arguments) {
    // With nothing else to go by, Hub means the game that it was made for.
    const std::string_view usual_game = arguments.protocol == "hub" ? International::name : Chess::name;
    const std::string game =
        arguments.game ? *arguments.game : find_playing_model(arguments.model, usual_game).model.game;
    find_game(game);
    const char* usual_protocol = game == Chess::name                                     ? "uci"
                                 : game == Draughts::name || game == International::name ? "hub"
                                                                                         : "ugi";
    const std::string protocol = arguments.protocol.value_or(usual_protocol);
    if (protocol == "hub") {
        protocols::HubConversation(arguments.model, game).serve();
    } else if (protocol == "uci" || protocol == "ugi") {
        protocols::UciConversation(protocol, arguments.model, game).serve();
    } else {
        fail("--protocol must be uci, hub or ugi, not {}", quote(protocol));
    }
}

}  // namespace chessrl::cli
