// Deciding which lazy arrays a kernel stores, of those that it computes on its way.
#pragma once
#include <cstdint>
#include <span>

#include "array/node.h"

namespace weft::detail {

class Graph;

/// Why a kernel runs, which says what else it should store.
enum class Reason : std::uint8_t {
  /// Its result is needed. It also stores what is being reused or is predicted to be (see reuse.h), even
  /// arrays beside it that it does not need.
  demand,
  /// The same, without those beside it.
  alone,
  /// Its result is stored only to finish pending work. So is every array on the way that something else
  /// holds.
  cut,
  /// It will not run.
  inspection,
};

/// How a kernel uses an array.
enum class Use : std::uint8_t {
  /// It has the shape of the domain, and is stored.
  result,
  /// It has that shape, and each element reads its own.
  own_element,
  anywhere,
};

struct Store {
  NodePtr node;
  /// The prediction that it rests on, or 0.
  std::uint64_t chance = 0;
};

struct StorePlan {
  /// The kernel stores these, since it computes each of their elements exactly once.
  SmallVector<Store, 4> outputs;
  /// These have to be stored first, and then the plan is made again.
  SmallVector<Store, 2> earlier;
};

/// The graph's roots are `roots`, each with its use. `occasion` is 0 where nothing is to be predicted or
/// learnt.
void plan_stores(const Graph& graph, std::span<const NodePtr> roots, std::span<const Use> uses, Reason reason,
                 std::uint64_t occasion, StorePlan& plan);

/// Adds to `found` the recent pending arrays outside the graph that have this shape, and are predicted to be
/// needed.
void find_companions(const Graph& graph, const runtime::Context& device, const Extents& shape,
                     std::uint64_t occasion, SmallVector<Store, 4>& found);

/// Records in the graph's nodes that a kernel is about to compute or read them.
void note_launch(const Graph& graph, std::uint64_t occasion);

}  // namespace weft::detail
