#pragma once

#include <chessrl/learn/catalog.hpp>

#include "op_support.hpp"

// What the tests for any GPU share with those for the emulator alone.

namespace chessrl::test {

/// A convolution with all of its epilogue but the ReLU, and a dense layer. Both are large enough for NVIDIA's
/// libraries, and every size needs padding.
std::vector<OpCase> library_cases();

/// Two normalised convolutions in a row with a residual, whose boards stay packed where cuDNN runs them.
OpCase packed_layers_case();

/// Layers with and without a normalisation and a ReLU, and with both windows. They share their weights, and one result
/// is read as a residual, by three convolutions and as floats.
OpCase packed_tower_case(std::size_t boards, std::size_t channels);

/// Expects the gradients of each op within `tolerance` of the CPU's, with the same bits in each of `runs` runs.
void expect_like_the_cpu(Backend& backend, const std::vector<OpCase>& ops, double tolerance, int runs = 1);

/// Makes learners with few and small weights. Those that learn from files get two short games.
class SmallLearners {
public:
    SmallLearners();

    /// `text` is a learner's name, and then settings as NAME=VALUE.
    static SettingValues settings_of(std::string_view text);
    [[nodiscard]] std::unique_ptr<Learner> make(const SettingValues& settings, Backend& backend) const;

    Scratch folder;
};

}  // namespace chessrl::test
