// Storing lazy arrays, and running code for each element of a shape at either level.
#pragma once
#include <functional>
#include <span>
#include <vector>

#include "array/lowering.h"
#include "array/plan.h"

namespace weft::detail {

/// The buffer of an untraced node, computed now if need be. The node keeps it.
runtime::BufferPtr evaluate(const NodePtr& node, Reason reason = Reason::demand);
/// Stores untraced nodes, with one kernel for all those that have one shape.
void evaluate_all(std::span<const NodePtr> nodes, Reason reason = Reason::demand);
/// Stores one element from the host.
void poke(runtime::Buffer& buffer, DType type, std::int64_t position, const Literal& value);
/// The element at a position of an untraced node, read on the host.
[[nodiscard]] Literal peek(const NodePtr& node, std::int64_t position);

/// In a trace: an array that reads a local, which is not written again.
[[nodiscard]] Array local_array(const Storage& local, Extents shape);
/// In a trace: emits the loops that write a node's elements from position `first` on.
void fill(const Storage& storage, const NodePtr& node, ir::Value first = ir::no_value);
/// The same values in memory: a buffer, or if they are traced a local.
[[nodiscard]] NodePtr stage(const NodePtr& node);

/// Requires every element of a bool array to hold: now, or in a trace when the kernel gets here. Otherwise
/// `report` receives the first failure's `values`, which have the condition's shape or one element.
/// Returns whether the check was left to the kernel.
bool require(const Array& condition, const std::vector<Array>& values, const Report& report);

}  // namespace weft::detail
