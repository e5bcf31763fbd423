#include <chessrl/models/evaluators/detail/network_evaluator.hpp>

#include <algorithm>

namespace chessrl {

FirstLayerStack::FirstLayerStack(const Network& network)
    : network_(&network), width_(network.incremental_layer()->bias.shape.size()), sums_((max_ply + 1) * 2 * width_) {}

void FirstLayerStack::reset() {
    ply_ = 0;
    const float* bias = network_->parameters().values().data() + network_->incremental_layer()->bias.offset;
    for (const Color viewer : {white, black}) std::copy_n(bias, width_, &sums_[viewer * width_]);
}

void FirstLayerStack::push() {
    std::copy_n(&sums_[ply_ * 2 * width_], 2 * width_, &sums_[(ply_ + 1) * 2 * width_]);
    ++ply_;
}

void FirstLayerStack::add(std::size_t feature, float sign) {
    const float* weights = network_->parameters().values().data() + network_->incremental_layer()->weight.offset;
    for (const Color viewer : {white, black}) {
        const std::size_t row = viewer == white ? feature : network_->encoding().pieces.opposite(feature);
        float* sums = &sums_[(ply_ * 2 + viewer) * width_];
        network_->backend().combine(sign, weights + row * width_, 1, sums, sums, width_);
    }
}

void FirstLayerStack::write(Color mover, InputBatch& batch) const {
    batch.first_sums.clear();
    for (std::size_t view = 0; view < network_->encoding().views; ++view) {
        const float* sums = &sums_[(ply_ * 2 + (view == 0 ? mover : !mover)) * width_];
        batch.first_sums.insert(batch.first_sums.end(), sums, sums + width_);
    }
}

}  // namespace chessrl
