// The CPU backend for one instruction set. See lanes.hpp.

#include "cpu/convolution.hpp"
#include "cpu/host_backend.hpp"
#include "cpu/normalisation.hpp"
#include "cpu/optimizers.hpp"
#include "cpu/perspective.hpp"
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

    bool perspective_layers(const PerspectiveLayers& layers, float* y) override {
        perspective::with_activation(layers.activation,
                                     [&]<UnitActivation Kind> { perspective::forward<Kind>(layers, y); });
        return true;
    }

    void perspective_layers_backward(const PerspectiveLayers& layers, const float* dy, float* dw, float* dbias,
                                     float* doutput, float* dshared) override {
        perspective::with_activation(layers.activation, [&]<UnitActivation Kind> {
            perspective::backward<Kind>(layers, dy, dw, dbias, doutput, dshared);
        });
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

    void expand_planes(const Plane* planes, float* y, std::size_t boards, std::size_t channels) override {
        fill(y, 0, boards * board_cells * channels);
        for (std::size_t board = 0; board < boards; ++board, y += board_cells * channels) {
            for (std::size_t channel = 0; channel < channels; ++channel, ++planes) {
                for (std::uint64_t cells = planes->cells; cells != 0; cells &= cells - 1)
                    y[__builtin_ctzll(cells) * channels + channel] = planes->value;
            }
        }
    }

    void convolve(const Convolution& sizes, const float* x, const float* w, const KernelEpilogue& epilogue,
                  float* y) override {
        winograd::convolve(sizes, x, w, epilogue, y, executor_, workspace(winograd::room_for(sizes)));
    }

    void convolve_backward(const Convolution& sizes, const float* x, const float* w, const float* dy, float* dx,
                           float* dw) override {
        if (dw != nullptr) winograd::add_weight_gradient(sizes, x, dy, dw);
        if (dx != nullptr) winograd::add_input_gradient(sizes, w, dy, dx);
    }

    void normalise(const Normalisation& normalisation, const KernelEpilogue& epilogue, float* y) override {
        kernel::normalise(normalisation, epilogue, y);
    }

    void normalise_backward(const Normalisation& normalisation, const float* rectified, const float* dy,
                            const NormalisationGradients& gradients) override {
        kernel::normalise_backward(normalisation, rectified, dy, gradients);
    }

    void pool(const float* x, float* y, std::size_t boards, std::size_t cells, std::size_t channels) override {
        fill(y, 0, boards * channels);
        for (std::size_t board = 0; board < boards; ++board)
            kernel::sum_rows(x + board * cells * channels, y + board * channels, cells, channels);
        combine(1 / static_cast<float>(cells), y, 0, y, y, boards * channels);
    }

    void pool_backward(const float* dy, float* dx, std::size_t boards, std::size_t cells,
                       std::size_t channels) override {
        const float share = 1 / static_cast<float>(cells);
        for (std::size_t board = 0; board < boards; ++board, dy += channels) {
            for (std::size_t cell = 0; cell < cells; ++cell, dx += channels) combine(share, dy, 1, dx, dx, channels);
        }
    }

    void pair_products(const RowPairs& p, float* y) override {
        for (std::size_t i = 0; i < p.count; ++i)
            y[i] = dot(p.a + p.rows_a[i] * p.width, p.b + p.rows_b[i] * p.width, p.width);
    }

    void pair_products_backward(const RowPairs& p, const float* dy, float* da) override {
        for (std::size_t i = 0; i < p.count; ++i) {
            float* row = da + p.rows_a[i] * p.width;
            combine(dy[i], p.b + p.rows_b[i] * p.width, 1, row, row, p.width);
        }
    }

    void gather(const float* x, const std::uint32_t* indices, float* y, std::size_t n) override {
        for (std::size_t i = 0; i < n; ++i) y[i] = x[indices[i]];
    }

    void gather_backward(const float* dy, const std::uint32_t* indices, float* dx, std::size_t n,
                         std::size_t /*size*/) override {
        for (std::size_t i = 0; i < n; ++i) dx[indices[i]] += dy[i];
    }

    void add_block(const StridedBlock& block, const float* from, float* to) override {
        const StridedBlock b = block;
        for (std::size_t i = 0; i < b.sizes[0]; ++i) {
            for (std::size_t j = 0; j < b.sizes[1]; ++j) {
                for (std::size_t k = 0; k < b.sizes[2]; ++k) {
                    const float* source = from + i * b.from[0] + j * b.from[1] + k * b.from[2];
                    float* target = to + i * b.to[0] + j * b.to[1] + k * b.to[2];
                    if (b.from[3] == 1 && b.to[3] == 1) {
                        kernel::sum_rows(source, target, 1, b.sizes[3]);
                    } else if (b.from[3] == 1 && b.to[3] == 0) {
                        *target += kernel::sum(source, b.sizes[3]);
                    } else if (b.from[3] == 0 && b.to[3] == 1) {
                        add_row(source, target, b.sizes[3], 1);
                    } else {
                        for (std::size_t l = 0; l < b.sizes[3]; ++l) target[l * b.to[3]] += source[l * b.from[3]];
                    }
                }
            }
        }
    }

    void clamp(const float* x, float low, float high, float* y, std::size_t n) override {
        for_lanes(n, [=]<class L>(L, std::size_t i) {
            using V = typename L::Vec;
            L::store(y + i, L::min(L::max(L::load(x + i), V(low)), V(high)));
        });
    }

    void clamp_backward(const float* x, float low, float high, const float* dy, float* dx, std::size_t n) override {
        for_lanes(n, [=]<class L>(L, std::size_t i) {
            using V = typename L::Vec;
            const V below_high = L::if_less(L::load(x + i), V(high), L::load(dy + i), V(0.0F));
            L::store(dx + i, L::load(dx + i) + L::if_less(V(low), L::load(x + i), below_high, V(0.0F)));
        });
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
