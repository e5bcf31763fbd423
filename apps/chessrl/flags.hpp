#pragma once

#include <CLI/CLI.hpp>

#include <chessrl/chessrl.hpp>
#include <chessrl/core/error.hpp>

#include "commands.hpp"

namespace chessrl::cli {

template <class T>
struct Plain {
    using Type = T;
};
template <class T>
struct Plain<std::optional<T>> {
    using Type = T;
};

/// One command's flags. Numbers are read as settings are, so every bad one gets the same kind of message.
class Flags {
public:
    Flags(CLI::App& app, const char* name, const char* summary) : command_(app.add_subcommand(name, summary)) {}

    CLI::App* operator->() const { return command_; }

    CLI::Option* value(const std::string& name, const std::string& type, const std::string& help,
                       const std::function<void(const std::string&)>& store) const {
        return command_->add_option_function<std::string>(name, store, help)->type_name(type);
    }

    /// It takes as many words as `form` has, and stores them with commas between them.
    void words(const std::string& name, std::string_view form, const std::string& help,
               const std::function<void(const std::string&)>& store) const {
        command_
            ->add_option_function<std::vector<std::string>>(
                name, [store](const std::vector<std::string>& given) { store(join(given, ",")); }, help)
            ->type_name(std::string(form))
            ->expected(static_cast<int>(split_words(form).size()))
            ->allow_extra_args(false);
    }

    template <class Field>
    CLI::Option* text(const std::string& name, Field& field, const char* type, const std::string& help) const {
        return value(name, type, help, [name, &field](const std::string& text) {
            if (text.empty()) fail("{} is empty", name);
            field = text;
        });
    }

    template <class Field>
    CLI::Option* number(const std::string& name, Field& field, double low, double high, const std::string& help) const {
        return value(name, "N", help, [=, &field](const std::string& text) {
            field = number_in<typename Plain<Field>::Type>(name, text, low, high);
        });
    }

    CLI::Option* files(const char* name, Paths& paths, const char* help) const {
        const auto store = [&paths](const std::vector<std::string>& names) {
            paths.assign(names.begin(), names.end());
        };
        return command_
            ->add_option_function<std::vector<std::string>>(
                name, store, fmt::format("{}: PGN or PDN, plain or compressed, folders, or - for standard input", help))
            ->type_name("FILE");
    }

    CLI::Option* options(const std::string& name, std::vector<std::string>& options, const char* whose) const {
        return command_
            ->add_option(name, options,
                         fmt::format("An option of {}: an outside engine, or an mcts: or policy: player", whose))
            ->type_name("NAME=VALUE")
            ->allow_extra_args(false);
    }

    /// Several players under the flag `name`, and their options under `option_name`.
    void players(const char* name, const char* option_name, PlayerListArguments& arguments, const char* help) const {
        command_->add_option(name, arguments.names, help)->type_name("PLAYER")->required();
        options(option_name, arguments.options, "the Nth of them, or of each that has options")
            ->type_name("[N:]NAME=VALUE");
    }

    void device(CommonArguments& common) const {
        text("--device", common.device, "NAME", "Where the networks run: cpu (default), cuda, or cuda:N for card N");
    }

    void json(CommonArguments& common) const { command_->add_flag("--json", common.json, "Print the result as JSON"); }

    void game(CommonArguments& common) const {
        text("--game", common.game, "NAME", "The game, where no model settles it (default chess)");
        command_->add_flag("--chess960", common.chess960, "Chess960 start positions and castling notation");
        json(common);
    }

    void file_game(CommonArguments& common) const {
        text("--game", common.game, "NAME", "The game (default: draughts for PDN, and else chess)");
        json(common);
    }

    void move_filter(MoveFilter& filter) const {
        number("--min-rating", filter.min_rating, 1, 9999, "Keep only games whose players are both rated this or more");
        number("--max-rating", filter.max_rating, 1, 9999, "Keep only games whose players are both rated this or less");
        text("--player", filter.player, "NAME", "Keep only the moves of the player with this name");
    }

    void position(PositionArguments& arguments) const {
        text("--fen", arguments.fen, "FEN", "The position (default: the start)");
        command_->add_option("--moves", arguments.moves, "Moves to play from it")
            ->type_name("MOVE")
            ->expected(0, -1)
            ->default_str("");
    }

    std::array<CLI::Option*, 3> limits(LimitArguments& arguments) const {
        CLI::Option* nodes = number("--nodes", arguments.nodes, 1, 1e15, "Nodes a move");
        return {nodes, number("--movetime", arguments.movetime, 1, 1e9, "Milliseconds a move")->excludes(nodes),
                number("--depth", arguments.depth, 1, 100, "Plies a move")};
    }

    void seed(std::uint64_t& field) const {
        value("--seed", "N", "The source of all randomness (default 1)",
              [&field](const std::string& text) { Setting("--seed", field, "").assign(text); });
    }

    CLI::Option* threads(int& field) const {
        return number("--threads", field, 1, 1024, "Threads (default: one for each core)");
    }

    std::array<CLI::Option*, 2> address(ServerArguments& arguments) const {
        return {
            number("--port", arguments.port, 0, 65535, "The dashboard's port (default 8080; 0 for any free one)"),
            text("--host", arguments.host, "ADDRESS", "Where it listens (default 127.0.0.1); any other needs a token")};
    }

    void player(CommonArguments& common, PlayerArguments& arguments) const {
        text("player", arguments.player, "PLAYER", "The player (default: the bundled model)");
        options("--option", arguments.options, "the player");
        position(arguments.position);
        limits(arguments.limits);
        number("--elo", arguments.elo, Level::lowest_elo, Level::highest_elo,
               fmt::format("Hold a model to a level, from {} to {}", Level::lowest_elo, Level::highest_elo));
        value("--seed", "N", "The source of all randomness (default 1, and for play a new one)",
              [&arguments](const std::string& text) { Setting("--seed", arguments.seed.emplace(), "").assign(text); });
        game(common);
    }

private:
    template <class Number>
    static Number number_in(const std::string& flag, const std::string& text, double low, double high) {
        const auto number = parse_real(text);
        const bool whole = std::is_integral_v<Number>;
        if (!number || *number < low || *number > high || (whole && *number != std::floor(*number)))
            fail("{} must be a {}number from {} to {}, not {}", flag, whole ? "whole " : "", low, high, quote(text));
        return static_cast<Number>(*number);
    }

    CLI::App* command_;
};

}  // namespace chessrl::cli
