#include <chessrl/autodiff/detail/parameters.hpp>
#include <chessrl/core/detail/text.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>
#include <cmath>

namespace chessrl {

Parameter Parameters::add(std::string name, const Shape& shape) {
    constexpr std::size_t alignment = 16;
    if (contains(name)) fail("there is already a parameter {}", quote(name));
    const Parameter parameter{shape, values_.size()};
    values_.grow((shape.size() + alignment - 1) / alignment * alignment);
    entries_.push_back({std::move(name), parameter});
    return parameter;
}

void Parameters::randomise(const Parameter& parameter, float bound, Random& random) {
    std::vector<float> host(parameter.shape.size());
    for (float& value : host) value = (2 * random.uniform() - 1) * bound;
    set(parameter, host);
}

void Parameters::set(const Parameter& parameter, std::span<const float> host) {
    if (host.size() != parameter.shape.size())
        fail("{} values do not fill the shape {}", host.size(), parameter.shape.text());
    values_.upload(host, parameter.offset);
}

std::vector<float> Parameters::get(const Parameter& parameter) const {
    std::vector<float> host(parameter.shape.size());
    values_.download(host, parameter.offset);
    return host;
}

bool Parameters::contains(std::string_view name) const { return std::ranges::count(entries_, name, &Entry::name) > 0; }

Parameter Parameters::find(std::string_view name) const {
    const auto entry = std::ranges::find(entries_, name, &Entry::name);
    if (entry == entries_.end()) fail("there is no parameter {}", quote(name));
    return entry->parameter;
}

std::size_t Parameters::count() const {
    std::size_t total = 0;
    for (const Entry& entry : entries_) total += entry.parameter.shape.size();
    return total;
}

Layer::Layer(Parameters& parameters, const std::string& name, std::size_t inputs, std::size_t outputs)
    : weight(parameters.add(name + ".weight", {inputs, outputs})), bias(parameters.add(name + ".bias", {outputs})) {}

void Layer::randomise(Parameters& parameters, float gain, std::size_t active_inputs, Random& random) const {
    parameters.randomise(weight, gain * std::sqrt(3 / static_cast<float>(active_inputs)), random);
}

}  // namespace chessrl
