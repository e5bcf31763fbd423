#include <chessrl/learn/trainable.hpp>

#include <cmath>
#include <numeric>

namespace chessrl {
namespace {

constexpr const char* statistics_key = "state.statistics";

template <class Self>
auto buffers_of(Self& self) {
    return std::array{std::pair{"state.weights", &self.weights.values()}, std::pair{"state.adam.mean", &self.adam.mean},
                      std::pair{"state.adam.square", &self.adam.square},
                      std::pair{"state.average", &self.average.values()}};
}

}  // namespace

void write_buffer(ByteWriter& out, const Buffer& buffer) {
    const std::size_t size = buffer.size() * sizeof(float);
    buffer.backend().download(out.extend(size), buffer.data(), size);
}

void read_buffer(ByteReader& in, Buffer& buffer) {
    buffer.backend().upload(buffer.data(), in.take(buffer.size(), sizeof(float)), buffer.size() * sizeof(float));
}

void save_values(TensorFile& state, const std::string& name, const Parameters& parameters) {
    const Buffer& values = parameters.values();
    if (values.size() > 0) state.add<float>(name, {values.size()}, values.to_host());
}

void load_values(const TensorFile& state, const std::string& name, Parameters& parameters) {
    Buffer& values = parameters.values();
    if (values.size() > 0) values.upload(state.get<float>(name, {values.size()}));
}

void check_divergence(std::uint64_t step, const std::function<void()>& checks) {
    try {
        checks();
    } catch (const Error& error) {
        fail("training diverged at step {}: {}; the last good checkpoint is kept, and a lower learning rate may help",
             step, error.what());
    }
}

void Trainable::check_finite() const {
    Backend& backend = weights.values().backend();
    if (!backend.on_host()) return;
    // Adam's means are finite if its squares are, and the average is finite if the weights have always been.
    for (const Buffer* buffer : {&weights.values(), &adam.square}) {
        float total = 0;
        backend.sum(buffer->data(), &total, buffer->size());
        if (!std::isfinite(total)) fail("the weights or their gradients are not finite");
    }
}

float Trainable::average_share(std::uint64_t n, double sharpness) {
    return static_cast<float>(sharpness / (sharpness + static_cast<double>(n) - 1));
}

void Trainable::update_average(std::uint64_t n, double sharpness) {
    const float share = average_share(n, sharpness);
    average.values().blend(1 - share, weights.values(), share);
}

void Trainable::widen(const Parameters& wider) {
    Trainable next(wider, adam.options);
    next.adam.steps = adam.steps;
    for (std::size_t which = 0; const auto& [name, buffer] : buffers_of(next)) {
        const std::vector<float> old = buffers_of(*this)[which++].second->to_host();
        std::vector<float> values = buffer->to_host();
        for (const auto& [tensor, to] : wider.entries()) {
            if (!weights.contains(tensor)) {
                // A new tensor has no neighbours, so its squares start from the mean of all.
                if (buffer == &next.adam.square) {
                    const double mean = std::accumulate(old.begin(), old.end(), 0.0) / static_cast<double>(old.size());
                    std::fill_n(&values[to.offset], to.shape.size(), static_cast<float>(mean));
                }
                continue;
            }
            const Parameter from = weights.find(tensor);
            const std::size_t spread = to.shape.size() == from.shape.size() ? 1 : 2;
            if (to.shape.size() != spread * from.shape.size())
                fail("{} is neither as large nor twice as large", tensor);
            // Whole rows move if there are more of them, and else single values.
            const std::size_t run = to.shape[0] == from.shape[0] ? 1 : to.shape.size() / to.shape[0];
            // Adam no longer corrects for squares that start at zero, so a new weight takes its neighbour's.
            const std::size_t step = buffer == &next.adam.square ? 1 : spread;
            for (std::size_t i = 0; i < to.shape.size() / run; i += step)
                std::copy_n(&old[from.offset + i / spread * run], run, &values[to.offset + i * run]);
        }
        buffer->upload(values);
    }
    *this = std::move(next);
}

void Trainable::write(ByteWriter& out) const {
    out.write(adam.steps);
    for (const auto& [name, buffer] : buffers_of(*this)) write_buffer(out, *buffer);
    if (statistics.count() > 0) write_buffer(out, statistics.values());
}

void Trainable::read(ByteReader& in) {
    adam.steps = in.read<std::uint64_t>();
    for (const auto& [name, buffer] : buffers_of(*this)) read_buffer(in, *buffer);
    if (statistics.count() > 0) read_buffer(in, statistics.values());
}

void Trainable::save(TensorFile& state) const {
    state.metadata["state.adam.steps"] = std::to_string(adam.steps);
    for (const auto& [name, buffer] : buffers_of(*this)) state.add<float>(name, {buffer->size()}, buffer->to_host());
    save_values(state, statistics_key, statistics);
}

void Trainable::load(const TensorFile& state) {
    adam.steps = state.count("state.adam.steps");
    for (const auto& [name, buffer] : buffers_of(*this)) buffer->upload(state.get<float>(name, {buffer->size()}));
    // Without these, the statistics are those of the checkpoint's model.
    if (state.tensors.contains(statistics_key)) load_values(state, statistics_key, statistics);
}

}  // namespace chessrl
