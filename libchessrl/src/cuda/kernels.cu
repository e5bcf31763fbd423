// The CUDA backend. See docs/gpu.md.

#include <mutex>

#include "cuda/cards.hpp"
#include "cuda/convolution.cuh"
#include "cuda/kernels.hpp"
#include "cuda/library_ops.cuh"
#include "cuda/normalisation.cuh"
#include "cuda/packed_layer.cuh"

namespace chessrl::cuda {

__device__ inline float value_of(const SparseRows& x, std::size_t entry) {
    return x.values != nullptr ? x.values[entry] : 1;
}

/// Element `at` of the product of x and a dense matrix of `width` columns.
__device__ inline float row_times_column(const SparseRows& x, const float* dense, std::size_t width, std::size_t at) {
    float sum = 0;
    for (std::size_t entry = x.rows.offsets[at / width]; entry < x.rows.offsets[at / width + 1]; ++entry)
        sum += value_of(x, entry) * dense[x.columns[entry] * width + at % width];
    return sum;
}

__device__ inline float dot(const float* x, const float* y, std::size_t n) {
    float sum = 0;
    for (std::size_t i = 0; i < n; ++i) sum += x[i] * y[i];
    return sum;
}

/// From an index in [boards, cells, channels] to that in [boards, channels].
__device__ inline std::size_t of_board(std::size_t at, std::size_t cells, std::size_t channels) {
    return at / (cells * channels) * channels + at % channels;
}

/// Where the strides put an index that counts through the block's summed dimensions, or through its other ones.
template <class Strides>
__device__ std::size_t offset_in(const StridedBlock& block, const Strides& strides, std::size_t index, bool summed) {
    std::size_t offset = 0;
    for (int d = 3; d >= 0; --d) {
        if ((block.to[d] == 0) != summed) continue;
        offset += index % block.sizes[d] * strides[d];
        index /= block.sizes[d];
    }
    return offset;
}

/// The terms of a column's sum, and of that of its squares.
struct PlainTerms {
    const float* x;

    __device__ Pair operator()(std::size_t at, std::size_t /*column*/) const { return {x[at], x[at] * x[at]}; }
};

template <class Word>
void copy_words(Queue& queue, void* to, const void* from, std::size_t bytes) {
    for_indices(queue, bytes / sizeof(Word),
                [=] __device__(std::size_t i) { static_cast<Word*>(to)[i] = static_cast<const Word*>(from)[i]; });
}

void copy_bytes(Queue& queue, void* to, const void* from, std::size_t bytes) {
    const bool whole = (reinterpret_cast<std::uintptr_t>(to) | reinterpret_cast<std::uintptr_t>(from) | bytes) % 4 == 0;
    (whole ? copy_words<std::uint32_t> : copy_words<std::uint8_t>)(queue, to, from, bytes);
}

/// Whether a card can load this one shows whether the build has code for it.
__global__ void do_nothing(const void* /*task*/) {}

class Kernels final : public Backend, public PackedKernels {
    using Lock = std::scoped_lock<std::recursive_mutex>;

public:
    Kernels(int card, Arithmetic arithmetic)
        : description_(open_card(card, do_nothing)), queue_(card), tensor_cores_(arithmetic != Arithmetic::float32) {
        if (arithmetic == Arithmetic::libraries) {
            cudnn_ = load_cudnn(queue_);
            cublas_ = load_cublaslt(queue_);
            description_ += " in bfloat16, with " + cudnn_.description + " and " + cublas_.description;
        } else {
            description_ += tensor_cores_ ? " in bfloat16, with our own kernels only" : " in float32";
        }
    }

    [[nodiscard]] bool on_host() const override { return false; }
    [[nodiscard]] const char* description() const override { return description_.c_str(); }

    /// What came before a turn is sent on its own, so that the turn's launches are the same each time.
    void lock() override {
        mutex_.lock();
        if (turns_++ == 0) queue_.try_submit();
    }

    void unlock() noexcept override {
        if (--turns_ == 0) queue_.try_submit();
        mutex_.unlock();
    }

    void* allocate(std::size_t bytes) override {
        const Lock lock(mutex_);
        return queue_.allocate(bytes);
    }

    void release(void* memory) override {
        const Lock lock(mutex_);
        queue_.release(memory);
    }

    void upload(void* to, const void* host, std::size_t bytes) override {
        const Lock lock(mutex_);
        for (std::size_t done = 0; done < bytes; done += Queue::most_staged) {
            const std::size_t part = least(bytes - done, Queue::most_staged);
            copy_bytes(queue_, static_cast<char*>(to) + done, queue_.stage(static_cast<const char*>(host) + done, part),
                       part);
        }
    }

    void download(void* host, const void* from, std::size_t bytes) override {
        for (std::size_t done = 0; done < bytes; done += Queue::most_staged) {
            const Extent part{static_cast<const char*>(from) + done, least(bytes - done, Queue::most_staged)};
            finish_download(start_download(&part, 1), static_cast<char*>(host) + done);
        }
    }

    void* start_download(const Extent* extents, std::size_t count) override {
        const Lock lock(mutex_);
        return queue_.start_download(extents, count);
    }

    /// Without the lock, so that other threads can give the card more work while this one waits.
    void finish_download(void* ticket, void* host) override { queue_.finish_download(ticket, host); }

    void copy(void* to, const void* from, std::size_t bytes) override {
        const Lock lock(mutex_);
        copy_bytes(queue_, to, from, bytes);
    }

    void fill(float* x, float value, std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) { x[i] = value; });
    }

    void product(const MatrixProduct& p) override {
        const Lock lock(mutex_);
        if (multiply_by_library(queue_, cublas_.library.get(), p)) return;
        (tensor_cores_ && !is_thin(p) ? multiply_matrices<__nv_bfloat16> : multiply_matrices<float>)(queue_, p);
    }

    void sparse_product(const SparseRows& x, const float* w, const float* bias, Activation activation, float* y,
                        std::size_t width) override {
        const Lock lock(mutex_);
        for_indices(queue_, x.rows.count * width, [=] __device__(std::size_t i) {
            const float start = bias != nullptr ? bias[i % width] : 0;
            y[i] = activated(activation, start + row_times_column(x, w, width, i));
        });
    }

    void sparse_product_backward(const SparseRows& x, const float* dy, float* dw, std::size_t width) override {
        const Lock lock(mutex_);
        scatter(queue_, dw, x.width * width, x.rows.count * width, [=] __device__(std::size_t i, Scatter to) {
            for (std::size_t entry = x.rows.offsets[i / width]; entry < x.rows.offsets[i / width + 1]; ++entry)
                to.add(x.columns[entry] * width + i % width, value_of(x, entry) * dy[i]);
        });
    }

    void add_transposed(const SparseRows& x, float* dense) override {
        const Lock lock(mutex_);
        for_indices(queue_, x.rows.count, [=] __device__(std::size_t row) {
            for (std::size_t entry = x.rows.offsets[row]; entry < x.rows.offsets[row + 1]; ++entry)
                dense[x.columns[entry] * x.rows.count + row] += value_of(x, entry);
        });
    }

    void sparse_layer(const SparseRows& w, const float* x, const float* bias, Activation activation, float* y,
                      std::size_t width) override {
        const Lock lock(mutex_);
        for_indices(queue_, w.rows.count * width, [=] __device__(std::size_t i) {
            y[i] = activated(activation, bias[i / width] + row_times_column(w, x, width, i));
        });
    }

    void sparse_layer_backward(const SparseRows& w, const float* x, const float* dy, float* dw, float* dbias,
                               std::size_t width) override {
        const Lock lock(mutex_);
        for_indices(queue_, w.rows.count, [=] __device__(std::size_t row) {
            for (std::size_t i = 0; i < width; ++i) dbias[row] += dy[row * width + i];
            for (std::size_t entry = w.rows.offsets[row]; entry < w.rows.offsets[row + 1]; ++entry)
                dw[entry] += dot(dy + row * width, x + w.columns[entry] * width, width);
        });
    }

    void expand_planes(const Plane* planes, float* y, std::size_t boards, std::size_t channels) override {
        const Lock lock(mutex_);
        for_indices(queue_, boards * board_cells * channels, [=] __device__(std::size_t i) {
            const Plane plane = planes[of_board(i, board_cells, channels)];
            y[i] = (plane.cells >> (i / channels % board_cells) & 1) != 0 ? plane.value : 0;
        });
    }

    void convolve(const Convolution& sizes, const float* x, const float* w, const KernelEpilogue& epilogue,
                  float* y) override {
        const Lock lock(mutex_);
        convolve_either_way(sizes, x, w, false, epilogue, y);
    }

    void convolve_backward(const Convolution& sizes, const float* x, const float* w, const float* dy, float* dx,
                           float* dw) override {
        const Lock lock(mutex_);
        if (dw != nullptr)
            (tensor_cores_ ? add_weight_gradient<__nv_bfloat16> : add_weight_gradient<float>)(queue_, sizes, x, dy, dw);
        if (dx != nullptr)
            convolve_either_way({sizes.boards, sizes.outputs, sizes.inputs}, dy, w, true, {nullptr, dx}, dx);
    }

    void normalise(const Normalisation& normalisation, const KernelEpilogue& epilogue, float* y) override {
        const Lock lock(mutex_);
        normalise_batch(queue_, normalisation, epilogue, y);
    }

    void normalise_backward(const Normalisation& normalisation, const float* rectified, const float* dy,
                            const NormalisationGradients& gradients) override {
        const Lock lock(mutex_);
        add_normalisation_gradients(queue_, normalisation, rectified, dy, gradients);
    }

    PackedKernels* packed_kernels(const Convolution& sizes, std::size_t window) override {
        const Lock lock(mutex_);
        return LayerRoutines(queue_, cudnn_.library.get(), sizes, window).exist() ? this : nullptr;
    }

    [[nodiscard]] std::size_t packed_size(std::size_t boards, std::size_t channels) const override {
        return packed_floats(boards, channels);
    }

    [[nodiscard]] std::size_t layer_size(const PackedLayer& layer) const override { return Kept(layer).floats; }

    void pack_boards(const float* x, float* packed, std::size_t boards, std::size_t channels) override {
        const Lock lock(mutex_);
        pack(queue_, x, cells_of(boards, channels), octets_at(packed));
    }

    void unpack_boards(float* packed, float* x, bool accumulate, std::size_t boards, std::size_t channels) override {
        const Lock lock(mutex_);
        unpack(queue_, octets_at(packed), cells_of(boards, channels), accumulate, x);
    }

    void add_boards(float* packed_term, float* packed_total, std::size_t boards, std::size_t channels) override {
        const Lock lock(mutex_);
        add_octets(queue_, octets_at(packed_term), octets_at(packed_total), cells_of(boards, channels));
    }

    void packed_layer(const PackedLayer& layer, float* packed_y) override {
        const Lock lock(mutex_);
        run_packed_layer(queue_, cudnn_.library.get(), layer, packed_y);
    }

    void packed_layer_backward(const PackedLayer& layer, const PackedGradients& gradients) override {
        const Lock lock(mutex_);
        add_packed_layer_gradients(queue_, cudnn_.library.get(), layer, gradients);
    }

    void pool(const float* x, float* y, std::size_t boards, std::size_t cells, std::size_t channels) override {
        const Lock lock(mutex_);
        for_indices(queue_, boards * channels, [=] __device__(std::size_t i) {
            float sum = 0;
            for (std::size_t cell = 0; cell < cells; ++cell)
                sum += x[(i / channels * cells + cell) * channels + i % channels];
            y[i] = sum / cells;
        });
    }

    void pool_backward(const float* dy, float* dx, std::size_t boards, std::size_t cells,
                       std::size_t channels) override {
        const Lock lock(mutex_);
        for_indices(queue_, boards * cells * channels,
                    [=] __device__(std::size_t i) { dx[i] += dy[of_board(i, cells, channels)] / cells; });
    }

    void pair_products(const RowPairs& p, float* y) override {
        const Lock lock(mutex_);
        for_indices(queue_, p.count, [=] __device__(std::size_t i) {
            y[i] = dot(p.a + p.rows_a[i] * p.width, p.b + p.rows_b[i] * p.width, p.width);
        });
    }

    void pair_products_backward(const RowPairs& p, const float* dy, float* da) override {
        const Lock lock(mutex_);
        scatter(queue_, da, p.a_size, p.count * p.width, [=] __device__(std::size_t i, Scatter to) {
            const std::size_t pair = i / p.width;
            to.add(p.rows_a[pair] * p.width + i % p.width, dy[pair] * p.b[p.rows_b[pair] * p.width + i % p.width]);
        });
    }

    void gather(const float* x, const std::uint32_t* indices, float* y, std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) { y[i] = x[indices[i]]; });
    }

    void gather_backward(const float* dy, const std::uint32_t* indices, float* dx, std::size_t n,
                         std::size_t size) override {
        const Lock lock(mutex_);
        scatter(queue_, dx, size, n, [=] __device__(std::size_t i, Scatter to) { to.add(indices[i], dy[i]); });
    }

    /// A thread takes one place in `to`, and loops over the terms that add up there. Long sums go to a tree instead.
    void add_block(const StridedBlock& b, const float* from, float* to) override {
        constexpr std::size_t longest_loop = 64;
        const Lock lock(mutex_);
        std::size_t places = 1;
        std::size_t terms = 1;
        for (int d = 0; d < 4; ++d) (b.to[d] != 0 ? places : terms) *= b.sizes[d];
        if (terms > longest_loop && places > 0) {
            const auto term = [=] __device__(std::size_t at, std::size_t place) {
                return Pair{from[offset_in(b, b.from, place, false) + offset_in(b, b.from, at / places, true)]};
            };
            sum_columns(queue_, terms, places, term, [=] __device__(std::size_t place, Pair sum) {
                to[offset_in(b, b.to, place, false)] += sum.first;
            });
            return;
        }
        for_indices(queue_, places, [=] __device__(std::size_t place) {
            const std::size_t source = offset_in(b, b.from, place, false);
            float sum = 0;
            for (std::size_t term = 0; term < terms; ++term) sum += from[source + offset_in(b, b.from, term, true)];
            to[offset_in(b, b.to, place, false)] += sum;
        });
    }

    void clamp(const float* x, float low, float high, float* y, std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) { y[i] = x[i] < low ? low : x[i] > high ? high : x[i]; });
    }

    void clamp_backward(const float* x, float low, float high, const float* dy, float* dx, std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) { dx[i] += low < x[i] && x[i] < high ? dy[i] : 0; });
    }

    void combine(float a, const float* x, float b, const float* y, float* out, std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) { out[i] = a * x[i] + b * y[i]; });
    }

    void multiply(const float* x, const float* y, float* out, bool accumulate, std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) { out[i] = x[i] * y[i] + (accumulate ? out[i] : 0); });
    }

    void activate(Activation activation, const float* x, float* y, std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) { y[i] = activated(activation, x[i]); });
    }

    void activate_backward(Activation activation, const float* y, const float* dy, float* dx, bool accumulate,
                           std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) {
            dx[i] = dy[i] * slope(activation, y[i]) + (accumulate ? dx[i] : 0);
        });
    }

    void logistic_loss(const float* logits, const float* targets, float* loss, float* slopes, std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) {
            const float x = logits[i];
            loss[i] = fmaxf(x, 0) - x * targets[i] + log1pf(expf(-fabsf(x)));
            slopes[i] = activated(Activation::sigmoid, x) - targets[i];
        });
    }

    void add_row(const float* row, float* x, std::size_t rows, std::size_t width) override {
        const Lock lock(mutex_);
        for_indices(queue_, rows * width, [=] __device__(std::size_t i) { x[i] += row[i % width]; });
    }

    void sum_rows(const float* x, float* row, std::size_t rows, std::size_t width) override {
        const Lock lock(mutex_);
        sum_columns(queue_, rows, width, PlainTerms{x},
                    [=] __device__(std::size_t i, Pair sum) { row[i] += sum.first; });
    }

    void sum(const float* x, float* total, std::size_t n) override {
        const Lock lock(mutex_);
        sum_columns(queue_, n, 1, PlainTerms{x}, [=] __device__(std::size_t i, Pair sum) { total[i] = sum.first; });
    }

    void log_softmax(const Segments& runs, const float* x, float* y, float* /*scratch*/) override {
        const Lock lock(mutex_);
        for_indices(queue_, runs.count, [=] __device__(std::size_t run) {
            const std::size_t begin = runs.offsets[run];
            const std::size_t end = runs.offsets[run + 1];
            float largest = -INFINITY;
            for (std::size_t i = begin; i < end; ++i) largest = fmaxf(largest, x[i]);
            float total = 0;
            for (std::size_t i = begin; i < end; ++i) total += expf(x[i] - largest);
            for (std::size_t i = begin; i < end; ++i) y[i] = x[i] - largest - logf(total);
        });
    }

    void log_softmax_backward(const Segments& runs, const float* y, const float* dy, float* dx,
                              float* /*scratch*/) override {
        const Lock lock(mutex_);
        for_indices(queue_, runs.count, [=] __device__(std::size_t run) {
            const std::size_t begin = runs.offsets[run];
            const std::size_t end = runs.offsets[run + 1];
            float total = 0;
            for (std::size_t i = begin; i < end; ++i) total += dy[i];
            for (std::size_t i = begin; i < end; ++i) dx[i] += dy[i] - expf(y[i]) * total;
        });
    }

    void rank_in_segments(const Segments& runs, const float* x, const std::uint32_t* chosen, float* places) override {
        const Lock lock(mutex_);
        for_indices(queue_, runs.count, [=] __device__(std::size_t run) {
            float place = 0;
            for (std::size_t i = runs.offsets[run]; i < runs.offsets[run + 1]; ++i)
                place += x[i] >= x[chosen[run]] ? 1 : 0;
            places[run] = place;
        });
    }

    void clip_norm(float* x, float limit, std::size_t n) override {
        const Lock lock(mutex_);
        Pair* sums = room_for_sums(queue_, n, 1);
        sum_columns(queue_, n, 1, PlainTerms{x}, [=] __device__(std::size_t i, Pair sum) { sums[i] = sum; });
        for_indices(queue_, n, [=] __device__(std::size_t i) {
            const float norm = sqrtf(sums->second);
            if (!(norm <= limit)) x[i] *= limit / norm;
        });
    }

    /// An optimizer ends a step, so it starts the card, which then works while the host prepares the next.
    void adam(const AdamUpdate& u, float* weights, float* gradient, float* mean, float* squares,
              std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) {
            const float g = gradient[i];
            mean[i] = u.beta1 * mean[i] + (1 - u.beta1) * g;
            squares[i] = u.beta2 * squares[i] + (1 - u.beta2) * g * g;
            weights[i] = u.keep * weights[i] - u.rate * mean[i] / (sqrtf(squares[i] * u.square_scale) + u.epsilon);
            gradient[i] = 0;
        });
        queue_.submit();
    }

    void sgd(const SgdUpdate& u, float* weights, float* gradient, float* velocity, std::size_t n) override {
        const Lock lock(mutex_);
        for_indices(queue_, n, [=] __device__(std::size_t i) {
            velocity[i] = u.momentum * velocity[i] + gradient[i];
            weights[i] = u.keep * weights[i] - u.rate * velocity[i];
            gradient[i] = 0;
        });
        queue_.submit();
    }

private:
    void convolve_either_way(const Convolution& sizes, const float* x, const float* w, bool backward,
                             const KernelEpilogue& epilogue, float* y) {
        const auto own = tensor_cores_ ? convolve_boards<__nv_bfloat16> : convolve_boards<float>;
        own(queue_, sizes, x, w, backward, epilogue, y);
    }

    std::string description_;
    std::recursive_mutex mutex_;
    /// How many turns the thread that holds the mutex has begun, one inside the other.
    int turns_ = 0;
    Queue queue_;
    bool tensor_cores_;
    LoadedLibrary cudnn_;
    LoadedLibrary cublas_;
};

Backend* new_backend(int card, Arithmetic arithmetic) { return new Kernels(card, arithmetic); }

}  // namespace chessrl::cuda
