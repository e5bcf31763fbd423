#pragma once

#include <chessrl/data/conversion.hpp>
#include <chessrl/learn/datagen/datagen.hpp>

#include "commands.hpp"

// The commands for engine authors: `data` and `datagen`. Their arguments are the library's own options.

namespace chessrl::cli {

void run_data(const CommonArguments& common, ConversionOptions options);
void run_datagen(const CommonArguments& common, const PlayerSpec& player, DatagenOptions options);

}  // namespace chessrl::cli
