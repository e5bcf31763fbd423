#pragma once

#include <map>
#include <string>
#include <tuple>

#include "cuda/queue.hpp"

// cuDNN and cuBLASLt. They are hundreds of megabytes, so they are not linked, but loaded if they are installed.

namespace chessrl::cuda {

/// What a library is asked to do. Every operand is packed, in bfloat16, and its last size is a multiple of 8.
struct Problem {
    enum class Kind : std::uint8_t {
        /// From boards [m, 8, 8, k] and filters [n, window, window, k] to boards [m, 8, 8, n].
        convolution,
        /// From boards [m, 8, 8, k] and the gradient [m, 8, 8, n] of their convolution to that of its filters.
        filter_gradient,
        /// From [m, k] and [k, n] to floats [m, n]. A transposed operand is stored with its two sizes swapped.
        product,
    };

    Kind kind;
    std::size_t m;
    std::size_t n;
    std::size_t k;
    bool transpose_first = false;
    bool transpose_second = false;
    std::size_t window = 0;
};

class Library {
public:
    virtual ~Library() = default;

    /// Null if the library has no way to do it that gives the same bits every time. The choice comes from the library's
    /// tables and never from a timing, so it too is the same every time.
    const Routine* routine_for(Queue& queue, const Problem& p) {
        const Key key{p.kind, p.m, p.n, p.k, p.transpose_first, p.transpose_second, p.window};
        auto known = routines_.find(key);
        if (known == routines_.end()) {
            queue.select_card();
            known = routines_.emplace(key, prepare(p)).first;
        }
        return known->second.get();
    }

private:
    using Key = std::tuple<Problem::Kind, std::size_t, std::size_t, std::size_t, bool, bool, std::size_t>;

    virtual std::unique_ptr<Routine> prepare(const Problem& problem) = 0;

    std::map<Key, std::unique_ptr<Routine>> routines_;
};

struct LoadedLibrary {
    /// Null if the build had no headers for it, or it is not installed.
    std::unique_ptr<Library> library;
    /// Its name and version, or why it is missing.
    std::string description;
};

/// These throw if the library is there and does not start.
LoadedLibrary load_cudnn(Queue& queue);
LoadedLibrary load_cublaslt(Queue& queue);

}  // namespace chessrl::cuda
