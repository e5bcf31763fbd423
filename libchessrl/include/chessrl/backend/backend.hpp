#pragma once

#include <cstddef>
#include <cstdint>

namespace chessrl {

enum class Activation : std::uint8_t {
    identity,
    relu,
    /// clamp(x, 0, 1) squared.
    squared_clipped_relu,
    tanh,
    sigmoid,
    exp,
    /// clamp(x, 0, 1).
    clipped_relu,
    log,
    sqrt,
    /// 1 / x.
    reciprocal,
};

/// c = activation(start + a b), for row-major a[m, k], b[k, n] and c[m, n]. `start` is c itself with `accumulate`, else
/// the row `bias`, else zero. A transposed operand is stored with its two sizes swapped.
struct MatrixProduct {
    std::size_t m = 0;
    std::size_t n = 0;
    std::size_t k = 0;
    const float* a = nullptr;
    bool transpose_a = false;
    const float* b = nullptr;
    bool transpose_b = false;
    float* c = nullptr;
    bool accumulate = false;
    const float* bias = nullptr;
    Activation activation = Activation::identity;
};

/// Consecutive runs of an array: run i is [offsets[i], offsets[i + 1]).
struct Segments {
    std::size_t count = 0;
    const std::uint32_t* offsets = nullptr;
};

/// A sparse matrix by rows. Without `values`, every entry is 1.
struct SparseRows {
    Segments rows;
    const std::uint32_t* columns = nullptr;
    const float* values = nullptr;
    /// Every column is below this.
    std::size_t width = 0;
};

/// For the kernels, boards are 8 x 8 cells, and a batch of them is [boards, 8, 8, channels].
inline constexpr std::size_t board_side = 8;
inline constexpr std::size_t board_cells = board_side * board_side;

/// One channel of one board: `value` on the cells whose bits are set, and zero elsewhere.
struct Plane {
    std::uint64_t cells = 0;
    float value = 1;
};

/// A 3 x 3 convolution over boards padded with zeros. Its weights are [3, 3, inputs, outputs].
struct Convolution {
    std::size_t boards = 0;
    std::size_t inputs = 0;
    std::size_t outputs = 0;
};

/// What a fused layer does last: it adds `bias` to each row, adds `residual`, and applies a ReLU. Each is optional.
struct KernelEpilogue {
    const float* bias = nullptr;
    const float* residual = nullptr;
    bool relu = false;
};

/// scale (x - mean) / sqrt(variance + epsilon), for each column of x[rows, width].
struct Normalisation {
    std::size_t rows = 0;
    std::size_t width = 0;
    const float* x = nullptr;
    const float* scale = nullptr;
    /// [2, width]: the means, then the variances.
    float* moments = nullptr;
    float epsilon = 0;
};

/// Where a normalisation's gradients are added. Any may be null.
struct NormalisationGradients {
    float* x = nullptr;
    float* scale = nullptr;
    float* bias = nullptr;
    float* residual = nullptr;
};

/// A convolution, perhaps a batch normalisation, and an epilogue, on boards that a device has packed.
struct PackedLayer {
    Convolution sizes;
    /// The window has this many cells on a side, which is 1 or 3.
    std::size_t window = 0;
    const float* w = nullptr;
    /// As in `Normalisation`. Without a scale, nothing is normalised.
    const float* scale = nullptr;
    float* moments = nullptr;
    float epsilon = 0;
    /// As in `KernelEpilogue`.
    bool relu = false;
    const float* bias = nullptr;
    float* packed_residual = nullptr;
    float* packed_x = nullptr;
    /// Memory of `PackedKernels::layer_size`, which the forward pass leaves to the backward one.
    float* kept = nullptr;
};

/// The gradients of a `PackedLayer`.
struct PackedGradients {
    /// The gradient of its result is the sum of these packed boards. The second may be null.
    float* y = nullptr;
    float* more_y = nullptr;
    /// Packed boards that are written. The first gets the gradient before the ReLU, which is also the residual's. It
    /// may be null if the layer is normalised and there is no `more_y`. The second is needed only by a normalised
    /// layer, and the third may be null.
    float* passed = nullptr;
    float* sums = nullptr;
    float* x = nullptr;
    /// Floats that are added to. Any may be null.
    float* w = nullptr;
    float* scale = nullptr;
    float* bias = nullptr;
};

/// A device whose convolutions read a form of their own keeps boards and their gradients in it from layer to layer.
class PackedKernels {
public:
    virtual ~PackedKernels() = default;

    /// These two count floats of memory.
    [[nodiscard]] virtual std::size_t packed_size(std::size_t boards, std::size_t channels) const = 0;
    [[nodiscard]] virtual std::size_t layer_size(const PackedLayer& layer) const = 0;

    virtual void pack_boards(const float* x, float* packed, std::size_t boards, std::size_t channels) = 0;
    /// x = the boards, or x += them.
    virtual void unpack_boards(float* packed, float* x, bool accumulate, std::size_t boards, std::size_t channels) = 0;
    /// packed_total += packed_term.
    virtual void add_boards(float* packed_term, float* packed_total, std::size_t boards, std::size_t channels) = 0;
    virtual void packed_layer(const PackedLayer& layer, float* packed_y) = 0;
    virtual void packed_layer_backward(const PackedLayer& layer, const PackedGradients& gradients) = 0;
};

/// Row rows_a[i] of a with row rows_b[i] of b, for each i below `count`. Both have `width` columns.
struct RowPairs {
    std::size_t count = 0;
    std::size_t width = 0;
    const float* a = nullptr;
    const std::uint32_t* rows_a = nullptr;
    const float* b = nullptr;
    const std::uint32_t* rows_b = nullptr;
    /// The floats in all of a.
    std::size_t a_size = 0;
};

/// Two views of four dimensions, each with a stride for every dimension. A stride of 0 in `from` repeats a value, and
/// one in `to` adds values up. So this one kernel slices, joins, pads, broadcasts and sums along an axis.
struct StridedBlock {
    // NOLINTBEGIN(modernize-avoid-c-arrays): kernels use no inline function of the standard library
    std::size_t sizes[4];
    std::size_t from[4];
    std::size_t to[4];
    // NOLINTEND(modernize-avoid-c-arrays)
};

/// What an efficiently updatable network does with its sums once it has clamped them to [0, 1]. `screlu` squares each,
/// `crelu` leaves them, and `pairwise` multiplies the first half by the second, which gives half as many numbers.
enum class UnitActivation : std::uint8_t { screlu, crelu, pairwise };

/// The whole of a plain efficiently updatable network: y = concat(units(mover), units(other)) · output[:, bucket],
/// where units(x) = activation(x w + bias).
struct PerspectiveLayers {
    /// `units` must be a multiple of this.
    static constexpr std::size_t strip = 32;
    /// The most entries in a row of `views`, and the most inputs.
    static constexpr std::size_t max_entries = 64;
    static constexpr std::size_t max_inputs = 1 << 20;

    /// Two rows of ones for each position, of equal length.
    SparseRows views;
    std::size_t units = 0;
    const float* w = nullptr;
    const float* bias = nullptr;
    /// [the numbers that both views give, buckets].
    const float* output = nullptr;
    std::size_t buckets = 1;
    /// One for each position.
    const std::uint32_t* bucket_of = nullptr;
    /// What the forward pass keeps for the backward one: room for [positions, 2 units], and for the entries of `views`
    /// and three times the positions.
    float* clipped = nullptr;
    void* plan = nullptr;
    /// If not null, [shared_rows, units], whose row i mod `shared_rows` is added to row i of `w`.
    const float* shared = nullptr;
    std::size_t shared_rows = 0;
    UnitActivation activation = UnitActivation::screlu;
};

/// One Adam update with decoupled weight decay: w = keep w - rate m / (sqrt(v square_scale) + epsilon).
struct AdamUpdate {
    float rate;
    float keep;
    float beta1;
    float beta2;
    float square_scale;
    float epsilon;
};

/// One SGD update: velocity = momentum velocity + g, then w = keep w - rate velocity.
struct SgdUpdate {
    float rate;
    float keep;
    float momentum;
};

/// A stretch of a device's memory.
struct Extent {
    const void* memory = nullptr;
    std::size_t bytes = 0;
};

/// What a device must offer: memory and kernels. Every pointer is device memory unless it is called `host`, and only
/// `download` has to wait for earlier work. Several threads may use one backend at once, on separate outputs.
class Backend {
public:
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend();

    /// Whether its memory is the host's.
    [[nodiscard]] virtual bool on_host() const { return true; }
    /// What it runs on, in words.
    [[nodiscard]] virtual const char* description() const;

    /// Between these two calls a thread has the device to itself, and after the second the device starts on its work.
    /// A GPU then sees the same sequence of kernels in each turn, and can replay it. Use `std::scoped_lock`, around
    /// ops only, since other threads wait. Results never depend on it, and on the CPU it does nothing.
    virtual void lock();
    virtual void unlock() noexcept;

    /// Aligned to 64 bytes.
    virtual void* allocate(std::size_t bytes) = 0;
    virtual void release(void* memory) = 0;
    virtual void upload(void* to, const void* host, std::size_t bytes) = 0;
    virtual void download(void* host, const void* from, std::size_t bytes) = 0;
    /// A download in two halves, for `Readback`. The first returns a ticket, or null if the backend has no such thing.
    /// The second waits, and writes the extents one after the other. With a null `host` it only gives the ticket back.
    virtual void* start_download(const Extent* extents, std::size_t count);
    virtual void finish_download(void* ticket, void* host);
    virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
    virtual void fill(float* x, float value, std::size_t n) = 0;

    virtual void product(const MatrixProduct& product) = 0;
    /// y = activation(bias + x w), where w and y have `width` columns. `bias` may be null.
    virtual void sparse_product(const SparseRows& x, const float* w, const float* bias, Activation activation, float* y,
                                std::size_t width) = 0;
    /// dw += transpose(x) dy.
    virtual void sparse_product_backward(const SparseRows& x, const float* dy, float* dw, std::size_t width) = 0;

    /// A backend need not fuse these. It then returns false, and the op uses the other kernels.
    virtual bool perspective_layers(const PerspectiveLayers& layers, float* y);
    /// Adds the gradients of `w`, `bias`, `output` and, if there is one, `shared`.
    virtual void perspective_layers_backward(const PerspectiveLayers& layers, const float* dy, float* dw, float* dbias,
                                             float* doutput, float* dshared);

    /// dense += transpose(x).
    virtual void add_transposed(const SparseRows& x, float* dense) = 0;
    /// y = activation(w x + bias), for sparse weights. x and y have a row for each neuron and `width` columns, and each
    /// row of y has one bias.
    virtual void sparse_layer(const SparseRows& w, const float* x, const float* bias, Activation activation, float* y,
                              std::size_t width) = 0;
    /// Adds the gradients of that layer's stored weights and its biases, from the gradient before the activation.
    virtual void sparse_layer_backward(const SparseRows& w, const float* x, const float* dy, float* dw, float* dbias,
                                       std::size_t width) = 0;

    /// Writes planes[boards, channels] as y[boards, 8, 8, channels].
    virtual void expand_planes(const Plane* planes, float* y, std::size_t boards, std::size_t channels) = 0;
    /// The epilogue's residual may be y itself.
    virtual void convolve(const Convolution& sizes, const float* x, const float* w, const KernelEpilogue& epilogue,
                          float* y) = 0;
    /// Adds to dx and dw, either of which may be null, from the gradient before the epilogue.
    virtual void convolve_backward(const Convolution& sizes, const float* x, const float* w, const float* dy, float* dx,
                                   float* dw) = 0;
    /// Measures the moments, and then normalises by them.
    virtual void normalise(const Normalisation& normalisation, const KernelEpilogue& epilogue, float* y) = 0;
    /// `rectified` is the output if the epilogue had a ReLU, and else null.
    virtual void normalise_backward(const Normalisation& normalisation, const float* rectified, const float* dy,
                                    const NormalisationGradients& gradients) = 0;
    /// Null unless the device packs the boards of such a convolution.
    virtual PackedKernels* packed_kernels(const Convolution& /*sizes*/, std::size_t /*window*/) { return nullptr; }
    /// y[boards, channels] = the mean of each channel over the `cells` cells of a board.
    virtual void pool(const float* x, float* y, std::size_t boards, std::size_t cells, std::size_t channels) = 0;
    virtual void pool_backward(const float* dy, float* dx, std::size_t boards, std::size_t cells,
                               std::size_t channels) = 0;

    /// y[i] = the dot product of pair i.
    virtual void pair_products(const RowPairs& pairs, float* y) = 0;
    /// Adds the gradient of a.
    virtual void pair_products_backward(const RowPairs& pairs, const float* dy, float* da) = 0;

    /// y[i] = x[indices[i]].
    virtual void gather(const float* x, const std::uint32_t* indices, float* y, std::size_t n) = 0;
    /// dx[indices[i]] += dy[i], for a dx of `size` floats.
    virtual void gather_backward(const float* dy, const std::uint32_t* indices, float* dx, std::size_t n,
                                 std::size_t size) = 0;

    /// Adds each element of the block in `from` to its place in `to`.
    virtual void add_block(const StridedBlock& block, const float* from, float* to) = 0;
    /// y = x, held within [low, high]. `y` may be `x`.
    virtual void clamp(const float* x, float low, float high, float* y, std::size_t n) = 0;
    /// dx += dy where low < x < high.
    virtual void clamp_backward(const float* x, float low, float high, const float* dy, float* dx, std::size_t n) = 0;

    /// out = a x + b y. `out` may be either input.
    virtual void combine(float a, const float* x, float b, const float* y, float* out, std::size_t n) = 0;
    /// out = x y, or out += x y.
    virtual void multiply(const float* x, const float* y, float* out, bool accumulate, std::size_t n) = 0;
    virtual void activate(Activation activation, const float* x, float* y, std::size_t n) = 0;
    /// dx = dy times the slope at output y, or dx += that.
    virtual void activate_backward(Activation activation, const float* y, const float* dy, float* dx, bool accumulate,
                                   std::size_t n) = 0;
    /// loss = the cross-entropy of sigmoid(logit) against the target, and slope = its derivative by the logit.
    virtual void logistic_loss(const float* logits, const float* targets, float* loss, float* slope, std::size_t n) = 0;

    /// Adds `row` to each row of x.
    virtual void add_row(const float* row, float* x, std::size_t rows, std::size_t width) = 0;
    /// Adds each row of x to `row`.
    virtual void sum_rows(const float* x, float* row, std::size_t rows, std::size_t width) = 0;
    /// *total = the compensated sum of x.
    virtual void sum(const float* x, float* total, std::size_t n) = 0;
    /// y = x - log(sum(exp(x))) within each segment. `scratch` is as long as x.
    virtual void log_softmax(const Segments& segments, const float* x, float* y, float* scratch) = 0;
    virtual void log_softmax_backward(const Segments& segments, const float* y, const float* dy, float* dx,
                                      float* scratch) = 0;

    /// places[i] = how many elements of segment i are at least as large as x[chosen[i]]. Only a backend that is not
    /// `on_host` must override it.
    virtual void rank_in_segments(const Segments& segments, const float* x, const std::uint32_t* chosen, float* places);

    /// Scales x down to a Euclidean norm of at most `limit`.
    virtual void clip_norm(float* x, float limit, std::size_t n) = 0;
    /// Both optimizers leave the gradient at zero.
    virtual void adam(const AdamUpdate& update, float* weights, float* gradient, float* mean, float* square,
                      std::size_t n) = 0;
    virtual void sgd(const SgdUpdate& update, float* weights, float* gradient, float* velocity, std::size_t n) = 0;

protected:
    Backend();
};

}  // namespace chessrl
