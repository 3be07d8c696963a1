// Loads and stores for every lane of a group.
#pragma once
#include "backends/cpu/codegen/group.h"

namespace weft::cpu {

/// A buffer, or a local's memory.
struct Storage {
  DType type = f64;
  Node base = nullptr;
  /// Nothing writes it while the kernel runs.
  bool constant = false;
  /// Loads may stray outside it; see `padding`.
  bool padded = true;
  /// If set, whole vectors are stored past the caches at addresses that have none of these bits.
  Node cached_address_bits = nullptr;
  /// If set, a store through the caches asks for the lines that lie this many values further on.
  Node prefetch_distance = nullptr;
};

/// `lanes` is that of `index`.
[[nodiscard]] Pack load_buffer(Group& group, const Storage& buffer, const Pack& index,
                               const analysis::Stride& lanes);
/// Asks for the cache line that a loop will soon reach, reading on from a uniform index.
void prefetch_ahead(Group& group, const Storage& buffer, const Pack& index);
void store_buffer(Group& group, const Storage& buffer, const Pack& index, const analysis::Stride& lanes,
                  const Pack& value);
/// Stores `first` at an index of stride 2, and `second` just after it.
void store_pairs(Group& group, const Storage& buffer, const Pack& index, const Pack& first,
                 const Pack& second);
void update_buffer(Group& group, const Storage& buffer, ir::Op combine, const Pack& index, const Pack& value);

/// `uniform` says that all lanes share one copy of the local.
[[nodiscard]] Pack load_local(Group& group, const Storage& local, bool uniform, const Pack& index);
/// With `blend`, inactive lanes keep their values.
void store_local(Group& group, const Storage& local, bool uniform, const Pack& index, const Pack& value,
                 bool blend);

}  // namespace weft::cpu
