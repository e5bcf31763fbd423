#include <chessrl/learn/programmed/detail/programmed_learner.hpp>

namespace chessrl {

void ProgrammedSettings::adopt(const Model& /*init*/) {
    fail("a programmed network is written from nothing, and takes no init model");
}

SettingList ProgrammedSettings::describe() {
    return {{"circuit",
             circuit,
             {presets.begin(), presets.end()},
             "The network to write; chess has only the default, and for draughts that is v3"}};
}

}  // namespace chessrl
