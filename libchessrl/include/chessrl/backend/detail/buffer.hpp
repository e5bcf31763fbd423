#pragma once

#include <chessrl/backend/backend.hpp>

#include <memory>
#include <span>
#include <vector>

namespace chessrl {

/// An array of floats on a device, zero at first. Copies are deep; assigning one of equal size does not allocate.
class Buffer {
public:
    Buffer(Backend& backend, std::size_t size);
    Buffer(const Buffer& other);
    Buffer(Buffer&&) noexcept = default;
    Buffer& operator=(const Buffer& other);
    Buffer& operator=(Buffer&&) noexcept = default;
    ~Buffer() = default;

    [[nodiscard]] Backend& backend() const { return *memory_.get_deleter().backend; }
    [[nodiscard]] std::size_t size() const { return size_; }
    /// Device memory.
    float* data() { return memory_.get(); }
    [[nodiscard]] const float* data() const { return memory_.get(); }
    [[nodiscard]] Extent extent() const { return {data(), size_ * sizeof(float)}; }

    void upload(std::span<const float> host, std::size_t offset = 0);
    void download(std::span<float> host, std::size_t offset = 0) const;
    [[nodiscard]] std::vector<float> to_host() const;

    /// Adds zeros at the end. Memory doubles, so that many small steps stay cheap.
    void grow(std::size_t count);
    void zero();
    /// this = keep this + share other.
    void blend(float keep, const Buffer& other, float share);

private:
    struct Release {
        Backend* backend;
        void operator()(float* memory) const { backend->release(memory); }
    };

    void check_range(std::size_t offset, std::size_t count) const;

    std::unique_ptr<float, Release> memory_;
    std::size_t size_;
    std::size_t capacity_ = size_;
};

/// Brings several arrays of floats to the host with one wait. The device goes on with any work that it is given between
/// `start` and `finish`. It keeps its memory from use to use.
class Readback {
public:
    /// Takes the values as the work so far leaves them. It replaces any that were not finished.
    void start(Backend& backend, std::initializer_list<Extent> extents);
    /// The values, one array after the other. They are valid until the next `start`.
    std::span<const float> finish();

private:
    struct GiveBack {
        Backend* backend;
        void operator()(void* ticket) const { backend->finish_download(ticket, nullptr); }
    };

    std::unique_ptr<void, GiveBack> ticket_;
    std::vector<float> values_;
};

/// Hands out device memory by moving a pointer, and takes it all back at once.
class Arena {
public:
    explicit Arena(Backend& backend) : backend_(&backend) {}

    /// Uninitialised, and valid until `reset`.
    float* take(std::size_t count);
    /// Merges the blocks into one, so that work of the same size fits from then on without allocating.
    void reset();

private:
    Backend* backend_;
    std::vector<Buffer> blocks_;
    std::size_t used_ = 0;
};

}  // namespace chessrl
