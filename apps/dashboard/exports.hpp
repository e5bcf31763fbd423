#pragma once

#include <chessrl/models/model.hpp>

#include <array>

namespace chessrl::dashboard {

struct ExportFormat {
    /// As `chessrl export --format` takes it.
    const char* name;
    const char* ending;
};

inline constexpr std::array<ExportFormat, 2> export_formats{{{"header", "hpp"}, {"bullet", "bin"}}};

/// The file that `chessrl export` writes without options. Throws, with the reason, if the format cannot hold the model.
std::string exported(const Model& model, std::string_view format);

}  // namespace chessrl::dashboard
