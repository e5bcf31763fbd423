#pragma once

// xtensor 0.26 moved its headers into folders.
#if __has_include(<xtensor/containers/xarray.hpp>)
#include <xtensor/containers/xadapt.hpp>
#include <xtensor/containers/xarray.hpp>
#else
#include <xtensor/xadapt.hpp>
#include <xtensor/xarray.hpp>
#endif

namespace chessrl {

/// The public tensor type: row-major floats on the host.
using Tensor = xt::xarray<float>;

}  // namespace chessrl
