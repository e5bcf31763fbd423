#pragma once

#include <chessrl/autodiff/optimizers.hpp>
#include <chessrl/models/detail/tensor_file.hpp>

#include <functional>

namespace chessrl {

/// A buffer as part of a chunk's result. The reader must have one of the same size.
void write_buffer(ByteWriter& out, const Buffer& buffer);
void read_buffer(ByteReader& in, Buffer& buffer);

/// Parameters as one flat tensor of a checkpoint. If there are none, there is no tensor.
void save_values(TensorFile& state, const std::string& name, const Parameters& parameters);
void load_values(const TensorFile& state, const std::string& name, Parameters& parameters);

/// Runs the checks of the weights that step number `step` has made. An error from them says that training diverged.
void check_divergence(std::uint64_t step, const std::function<void()>& checks);

/// Weights under training: their values, their optimizer, and a running average of them.
struct Trainable {
    Trainable(const Parameters& initial, AdamOptions options)
        : weights(initial), adam(initial, options), average(initial), statistics(initial.values().backend()) {}

    /// Moves the average towards the weights. If the nth call passes n, it spans about the last 1 / `sharpness` of the
    /// run, however long that is.
    void update_average(std::uint64_t n, double sharpness);
    /// The share by which that call moves it.
    static float average_share(std::uint64_t n, double sharpness);

    /// Goes on with a network in which some tensors are twice as large. Their rows, or else their columns, move to the
    /// even places, and the odd ones keep the values of `wider`. So do tensors that are new.
    void widen(const Parameters& wider);

    /// Throws if the weights or the optimizer's moments are no longer finite, since no program would open such a
    /// checkpoint. On a GPU the answer would stall every step, so there the check is left to the next save.
    void check_finite() const;

    /// As a chunk's result.
    void write(ByteWriter& out) const;
    void read(ByteReader& in);
    /// In a checkpoint.
    void save(TensorFile& state) const;
    void load(const TensorFile& state);

    Parameters weights;
    Adam adam;
    Parameters average;
    /// The means and variances for its batch normalisations, if it has any.
    Parameters statistics;
};

}  // namespace chessrl
