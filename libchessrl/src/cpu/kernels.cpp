// The CPU backend for one instruction set. See lanes.hpp.

#include "cpu/host_backend.hpp"
#include "cpu/optimizers.hpp"
#include "cpu/product.hpp"
#include "cpu/sparse.hpp"

namespace chessrl::cpu::CHESSRL_ISA {
namespace {

namespace kernel = chessrl::cpu::CHESSRL_ISA;

class Kernels final : public HostBackend {
public:
    explicit Kernels(Executor* executor) : executor_(executor) {}

    void fill(float* x, float value, std::size_t n) override {
        for_lanes(n, [=]<class L>(L, std::size_t i) { L::store(x + i, typename L::Vec(value)); });
    }

    void product(const MatrixProduct& product) override { kernel::product(product, executor_); }

    void sparse_product(const SparseRows& x, const float* w, const float* bias, Activation activation, float* y,
                        std::size_t width) override {
        kernel::sparse_product(x, w, bias, y, width);
        kernel::activate(activation, y, y, x.rows.count * width);
    }

    void sparse_product_backward(const SparseRows& x, const float* dy, float* dw, std::size_t width) override {
        kernel::sparse_product_backward(x, dy, dw, width);
    }

    void add_transposed(const SparseRows& x, float* dense) override {
        for (std::size_t row = 0; row < x.rows.count; ++row) {
            for (std::size_t i = x.rows.offsets[row]; i < x.rows.offsets[row + 1]; ++i)
                dense[x.columns[i] * x.rows.count + row] += x.values != nullptr ? x.values[i] : 1;
        }
    }

    void sparse_layer(const SparseRows& w, const float* x, const float* bias, Activation activation, float* y,
                      std::size_t width) override {
        kernel::sparse_layer(w, x, bias, activation, y, width);
    }

    void sparse_layer_backward(const SparseRows& w, const float* x, const float* dy, float* dw, float* dbias,
                               std::size_t width) override {
        kernel::sparse_layer_backward(w, x, dy, dw, dbias, width);
    }

    void gather(const float* x, const std::uint32_t* indices, float* y, std::size_t n) override {
        for (std::size_t i = 0; i < n; ++i) y[i] = x[indices[i]];
    }

    void gather_backward(const float* dy, const std::uint32_t* indices, float* dx, std::size_t n) override {
        for (std::size_t i = 0; i < n; ++i) dx[indices[i]] += dy[i];
    }

    void combine(float a, const float* x, float b, const float* y, float* out, std::size_t n) override {
        for_lanes(n, [=]<class L>(L, std::size_t i) {
            using V = typename L::Vec;
            L::store(out + i, L::fma(V(a), L::load(x + i), V(b) * L::load(y + i)));
        });
    }

    void multiply(const float* x, const float* y, float* out, bool accumulate, std::size_t n) override {
        for_lanes(n, [=]<class L>(L, std::size_t i) {
            const auto a = L::load(x + i);
            const auto b = L::load(y + i);
            L::store(out + i, accumulate ? L::fma(a, b, L::load(out + i)) : a * b);
        });
    }

    void activate(Activation activation, const float* x, float* y, std::size_t n) override {
        kernel::activate(activation, x, y, n);
    }

    void activate_backward(Activation activation, const float* y, const float* dy, float* dx, bool accumulate,
                           std::size_t n) override {
        kernel::activate_backward(activation, y, dy, dx, accumulate, n);
    }

    void logistic_loss(const float* logits, const float* targets, float* loss, float* slope, std::size_t n) override {
        kernel::logistic_loss(logits, targets, loss, slope, n);
    }

    void add_row(const float* row, float* x, std::size_t rows, std::size_t width) override {
        if (width == 1) {
            const float term = *row;
            for_lanes(rows,
                      [=]<class L>(L, std::size_t i) { L::store(x + i, L::load(x + i) + typename L::Vec(term)); });
            return;
        }
        for (std::size_t r = 0; r < rows; ++r) kernel::sum_rows(row, x + r * width, 1, width);
    }

    void sum_rows(const float* x, float* row, std::size_t rows, std::size_t width) override {
        if (width == 1) {
            *row += kernel::sum(x, rows);
        } else {
            kernel::sum_rows(x, row, rows, width);
        }
    }

    void sum(const float* x, float* total, std::size_t n) override { *total = kernel::sum(x, n); }

    void log_softmax(const Segments& segments, const float* x, float* y, float* scratch) override {
        kernel::log_softmax(segments, x, y, scratch);
    }

    void log_softmax_backward(const Segments& segments, const float* y, const float* dy, float* dx,
                              float* scratch) override {
        kernel::log_softmax_backward(segments, y, dy, dx, scratch);
    }

    void clip_norm(float* x, float limit, std::size_t n) override { kernel::clip_norm(x, limit, n); }

    void adam(const AdamUpdate& update, float* weights, float* gradient, float* mean, float* square,
              std::size_t n) override {
        kernel::adam(update, weights, gradient, mean, square, n);
    }

    void sgd(const SgdUpdate& update, float* weights, float* gradient, float* velocity, std::size_t n) override {
        kernel::sgd(update, weights, gradient, velocity, n);
    }

private:
    Executor* executor_;
};

}  // namespace

Backend* new_backend(Executor* executor) { return new Kernels(executor); }

}  // namespace chessrl::cpu::CHESSRL_ISA
