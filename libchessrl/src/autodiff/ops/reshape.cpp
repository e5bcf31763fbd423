#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

Var reshape(const Var& x, const Shape& shape) {
    Var view = x;
    view.shape = shape;
    require_fit("reshape", view.size() == x.size(), x, view);
    return view;
}

}  // namespace chessrl
