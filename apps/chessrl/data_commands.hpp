#pragma once

#include <chessrl/chessrl.hpp>
#include <chessrl/data/conversion.hpp>
#include <chessrl/learn/datagen/datagen.hpp>

#include "commands.hpp"

// The commands for engine authors: `data`, `datagen`, `export` and `import`.

namespace chessrl::cli {

struct ExportArguments {
    std::string model;
    std::filesystem::path out;
    ExportSettings settings;
    bool force = false;
};

struct ImportArguments {
    std::filesystem::path file;
    std::string format;
    std::filesystem::path out;
    NnueDesign design;
    bool mirror = false;
    /// Empty if it is to be told from the weights.
    std::string bucket_order;
    bool force = false;
};

void run_export(const CommonArguments& common, const ExportArguments& arguments);
void run_import(const CommonArguments& common, const ImportArguments& arguments);
void run_data(const CommonArguments& common, ConversionOptions options);
void run_rescore(const CommonArguments& common, const PlayerSpec& player, ConversionOptions conversion,
                 RescoreOptions options);
void run_datagen(const CommonArguments& common, const PlayerSpec& player, DatagenOptions options);

}  // namespace chessrl::cli
