// Launching a kernel for lazy arrays without building its IR, if one was built for others like them.
//
// A walk over the graph lists everything that shapes the IR: each formula's identity, types, constants, and
// which nodes, sizes and buffers are the same as which others. It also collects what does not: the sizes,
// literals and buffers themselves. The first launch with such a signature builds the IR, and notes where in
// those collections each of its arguments came from. Later ones just fetch their own from the same places.
//
// An argument that is a size is traced to its place by its value. That is sound because equal sizes share a
// place, so a launch in which they differ has another signature. So a formula may pass on only sizes that
// its expression lists or its arrays have, and must leave any arithmetic on them to the kernel.
#pragma once
#include <memory>
#include <optional>

#include "array/graph.h"
#include "array/lowering.h"

namespace weft::detail {

/// A kernel, and the places that its arguments come from.
struct Replay {
  struct Place {
    bool is_literal;
    std::uint32_t position;
  };

  ir::Kernel kernel;
  runtime::Key key;
  std::vector<Place> params;
  std::vector<std::uint32_t> buffers;
};

class Signature {
 public:
  void add(std::uint64_t word) { words_.push_back(word); }
  void add(const Identity& identity);
  void add(const Extent& number);
  void add(std::span<const Extent> numbers);
  void add(const runtime::BufferPtr& buffer);
  void add(const Graph& graph);
  /// Adds a buffer that differs from all others, and that was allocated after `find`.
  void add_result(const runtime::BufferPtr& buffer) { buffers_.push_back(buffer); }
  [[nodiscard]] bool has(const runtime::BufferPtr& buffer) const {
    return std::ranges::count(buffers_, buffer) > 0;
  }

  /// Ends the signature, and looks it up. The caller holds platform::lock_state.
  [[nodiscard]] std::shared_ptr<const Replay> find();
  [[nodiscard]] runtime::Inputs inputs_for(const Replay& replay) const;
  /// Keeps the kernel that was built for this signature, unless it has an argument from somewhere else.
  void record(const Lowering& built) const;

 private:
  [[nodiscard]] std::optional<Replay> trace_arguments(const Lowering& built) const;

  SmallVector<std::uint64_t, 256> words_;
  /// Each distinct size once. Formulas treat 0 and 1 specially, so those always have the same places.
  SmallVector<std::int64_t, 16> sizes_{0, 1};
  /// The parts of each literal, and for each part its node.
  SmallVector<ir::Bits, 32> parts_;
  SmallVector<const Node*, 32> literals_;
  SmallVector<runtime::BufferPtr, 8> buffers_;
  bool is_complete_ = true;
  runtime::Key key_{};
};

/// Has every replayed launch build its IR too, and fail unless the two agree. So does WEFT_LOG=replay.
void verify_every_replay(bool on);
[[nodiscard]] bool verifies_replays();
/// Throws Code::internal if they differ.
void verify_replay(const Replay& replay, const runtime::Inputs& inputs, const Lowering& built);

/// How many launches have been replayed in this process.
[[nodiscard]] std::int64_t replayed_launches();

}  // namespace weft::detail
