#pragma once

#include <string>

#include "cuda/queue.hpp"

namespace chessrl::cuda {

/// How many cards the process can see. Throws, naming the cause, if there is none or the driver does not work. Only the
/// message for a machine with no driver or no card starts with "there is no GPU to use".
int count_cards();

/// Makes a card the calling thread's, and returns its name. Throws, naming the cause, unless it can run this kernel.
std::string open_card(int card, Kernel any_kernel);

}  // namespace chessrl::cuda
