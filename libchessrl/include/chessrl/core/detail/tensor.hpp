#pragma once

// xtensor 0.26 moved its headers into folders.
#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#else
#include <xtensor/xstorage.hpp>

#if defined(__clang__)
// Clang 19 finds two of the older xtensor's own specialisations equally good for a shape.
template <class X, class T, std::size_t N>
struct xt::rebind_container<X, xt::svector<T, N, std::allocator<T>, true> > {
    using type = xt::svector<X, N, std::allocator<X>, true>;  // NOLINT(readability-identifier-naming)
};
#endif

#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#endif

namespace chessrl {

/// The public tensor type: row-major floats on the host.
using Tensor = xt::xarray<float>;

}  // namespace chessrl
