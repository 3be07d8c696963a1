// Plans for Fourier transforms, and the cache that holds the recent ones.
#pragma once
#include <memory>

#include "runtime/library.h"

namespace weft::linalg {

/// The cache keeps at most this many plans. A plan's tables grow with its lengths, so the sum of those is
/// bounded too, except that the newest plan always stays.
inline constexpr std::size_t most_plans = 32;
inline constexpr std::int64_t most_planned_length = std::int64_t{1} << 24;

/// From the device's library, or else in Weft's own kernels.
[[nodiscard]] std::shared_ptr<runtime::FftPlan> plan_for(runtime::Context& device,
                                                         const runtime::Transform& transform);

/// A complex transform of one axis, of any length, in Weft's own kernels.
[[nodiscard]] std::unique_ptr<runtime::FftPlan> plan_with_kernels(runtime::Context& device,
                                                                  const runtime::Transform& transform);

}  // namespace weft::linalg
