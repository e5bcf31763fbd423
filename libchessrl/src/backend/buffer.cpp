#include <chessrl/backend/detail/buffer.hpp>
#include <chessrl/core/error.hpp>

#include <algorithm>

namespace chessrl {

Backend::Backend() = default;
Backend::~Backend() = default;

const char* Backend::description() const { return on_host() ? "the CPU" : "a device"; }
void Backend::lock() {}
void Backend::unlock() noexcept {}
void* Backend::start_download(const Extent* /*extents*/, std::size_t /*count*/) { return nullptr; }
void Backend::finish_download(void* /*ticket*/, void* /*host*/) {}

void Backend::rank_in_segments(const Segments& segments, const float* x, const std::uint32_t* chosen, float* places) {
    if (!on_host()) fail("the backend has no kernel rank_in_segments");
    for (std::size_t i = 0; i < segments.count; ++i) {
        places[i] = static_cast<float>(std::count_if(x + segments.offsets[i], x + segments.offsets[i + 1],
                                                     [&](float value) { return value >= x[chosen[i]]; }));
    }
}

bool Backend::perspective_layers(const PerspectiveLayers& /*layers*/, float* /*y*/) { return false; }

void Backend::perspective_layers_backward(const PerspectiveLayers& /*layers*/, const float* /*dy*/, float* /*dw*/,
                                          float* /*dbias*/, float* /*doutput*/, float* /*dshared*/) {
    fail("the backend fuses the perspective layers forward and not backward");
}

Buffer::Buffer(Backend& backend, std::size_t size)
    : memory_(static_cast<float*>(backend.allocate(size * sizeof(float))), Release{&backend}), size_(size) {
    zero();
}

Buffer::Buffer(const Buffer& other) : Buffer(other.backend(), other.size_) { *this = other; }

Buffer& Buffer::operator=(const Buffer& other) {
    if (this == &other) return *this;
    if (!memory_ || size_ != other.size_ || &backend() != &other.backend())
        *this = Buffer(other.backend(), other.size_);
    backend().copy(data(), other.data(), size_ * sizeof(float));
    return *this;
}

void Buffer::check_range(std::size_t offset, std::size_t count) const {
    if (offset > size_ || count > size_ - offset)
        fail("{} values at {} do not fit a buffer of {}", count, offset, size_);
}

void Buffer::upload(std::span<const float> host, std::size_t offset) {
    check_range(offset, host.size());
    backend().upload(data() + offset, host.data(), host.size_bytes());
}

void Buffer::download(std::span<float> host, std::size_t offset) const {
    check_range(offset, host.size());
    backend().download(host.data(), data() + offset, host.size_bytes());
}

std::vector<float> Buffer::to_host() const {
    std::vector<float> host(size_);
    download(host);
    return host;
}

void Buffer::grow(std::size_t count) {
    if (size_ + count > capacity_) {
        Buffer larger(backend(), std::max(size_ + count, 2 * size_));
        backend().copy(larger.data(), data(), size_ * sizeof(float));
        memory_ = std::move(larger.memory_);
        capacity_ = larger.size_;
    }
    size_ += count;
}

void Buffer::zero() { backend().fill(data(), 0, size_); }

void Buffer::blend(float keep, const Buffer& other, float share) {
    if (other.size_ != size_) fail("cannot blend buffers of {} and {} values", size_, other.size_);
    backend().combine(keep, data(), share, other.data(), data(), size_);
}

void Readback::start(Backend& backend, std::initializer_list<Extent> extents) {
    ticket_.reset();
    std::size_t bytes = 0;
    for (const Extent& extent : extents) {
        if (extent.bytes % sizeof(float) != 0) fail("{} bytes are not a whole number of floats", extent.bytes);
        bytes += extent.bytes;
    }
    values_.resize(bytes / sizeof(float));
    if (bytes == 0) return;
    ticket_ = {backend.start_download(extents.begin(), extents.size()), GiveBack{&backend}};
    if (ticket_) return;
    for (auto* next = reinterpret_cast<std::byte*>(values_.data()); const Extent& extent : extents) {
        if (extent.bytes > 0) backend.download(next, extent.memory, extent.bytes);
        next += extent.bytes;
    }
}

std::span<const float> Readback::finish() {
    if (ticket_) ticket_.get_deleter().backend->finish_download(ticket_.release(), values_.data());
    return values_;
}

float* Arena::take(std::size_t count) {
    constexpr std::size_t alignment = 16;
    constexpr std::size_t first_block = 1 << 12;
    count = (count + alignment - 1) / alignment * alignment;
    if (blocks_.empty() || used_ + count > blocks_.back().size()) {
        blocks_.emplace_back(*backend_, std::max(count, blocks_.empty() ? first_block : 2 * blocks_.back().size()));
        used_ = 0;
    }
    used_ += count;
    return blocks_.back().data() + used_ - count;
}

void Arena::reset() {
    used_ = 0;
    if (blocks_.size() <= 1) return;
    std::size_t total = 0;
    for (const Buffer& block : blocks_) total += block.size();
    blocks_.clear();
    blocks_.emplace_back(*backend_, total);
}

}  // namespace chessrl
