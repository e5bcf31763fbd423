#pragma once

#include "support.hpp"

namespace chessrl::python {

/// Parts whose step is a Python function, which must outlive them. It gets a `LentStep`, and returns False to end the
/// run before this step. None gives the learner's own parts.
SelfPlayParts parts_of(const py::object& function);

}  // namespace chessrl::python
