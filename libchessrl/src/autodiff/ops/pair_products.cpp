#include "autodiff/ops/shape_rules.hpp"

namespace chessrl {

Var pair_products(const Var& a, std::span<const std::uint32_t> rows_a, const Var& b,
                  std::span<const std::uint32_t> rows_b) {
    const auto width_of = [](const Var& x) { return x.shape.rank() > 0 ? x.shape.sizes().back() : 0; };
    const std::size_t width = width_of(a);
    require_fit("pair_products", width > 0 && width == width_of(b), a, b);
    if (rows_a.size() != rows_b.size())
        fail("pair_products: {} rows do not pair with {}", rows_a.size(), rows_b.size());
    require_below("pair_products", rows_a, a.size() / width);
    require_below("pair_products", rows_b, b.size() / width);
    GradGraph* graph = a.graph;
    const RowPairs p{rows_a.size(), width, a.value, graph->upload(rows_a), b.value, graph->upload(rows_b), a.size()};
    float* y = graph->scratch(p.count);
    graph->backend().pair_products(p, y);
    return graph->record({p.count}, y, a.needs_gradient || b.needs_gradient, [=](const float* dy) {
        if (a.needs_gradient) graph->backend().pair_products_backward(p, dy, graph->gradient(a));
        if (b.needs_gradient)
            graph->backend().pair_products_backward({p.count, width, p.b, p.rows_b, p.a, p.rows_a, b.size()}, dy,
                                                    graph->gradient(b));
    });
}

}  // namespace chessrl
