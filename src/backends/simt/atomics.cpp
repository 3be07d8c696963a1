#include "backends/simt/atomics.h"

#include <fmt/core.h>

#include <algorithm>

#include "backends/simt/expression.h"

namespace weft::simt {
namespace {

std::string swap_loop(ir::Op combine, DType type) {
  const std::size_t bytes = size_of(type);
  const std::size_t word_bytes = std::max<std::size_t>(bytes, 4);
  // Where a load would race with the other threads' swaps, the first guess is 0. A value that was really
  // found and needs no change ends the loop, which is how most minima and maxima end.
  return fmt::format(R"(  GLOBAL u{word}* const word = (GLOBAL u{word}*)buffer + (u64)index / {per_word};
  const u32 shift = (u32)((u64)index % {per_word}) * {width};
  u{word} seen = 0;
  for (bool loaded = ATOMIC_LOADED(word, seen);; loaded = true) {{
    const {type} old = {old};
    const {type} next = {next};
    const u{word} change = (u{word})(u{width})({old_bits} ^ {next_bits}) << shift;
    if (loaded && change == 0) return;
    const u{word} found = ATOMIC_CAS_{word}(word, seen, seen ^ change);
    if (found == seen) return;
    seen = found;
  }}
)",
                     fmt::arg("word", 8 * word_bytes), fmt::arg("per_word", word_bytes / bytes),
                     fmt::arg("width", 8 * bytes), fmt::arg("type", c_type(type)),
                     fmt::arg("old", from_word("(seen >> shift)", type)),
                     fmt::arg("next", combined(combine, type, "old", "value")),
                     fmt::arg("old_bits", to_word("old", type)),
                     fmt::arg("next_bits", to_word("next", type)));
}

std::string body(ir::Op combine, DType type) {
  const std::size_t width = 8 * size_of(type);
  if (combine == ir::Op::add && is_float(type)) {
    return fmt::format("  if (ADDED_F{}(buffer + index, value)) return;\n", width) + swap_loop(combine, type);
  }
  if (combine == ir::Op::add && width >= 32) {
    return fmt::format("  ATOMIC_ADD_{0}((GLOBAL u{0}*)buffer + index, (u{0})value);\n", width);
  }
  const char* const extreme = combine == ir::Op::min ? "MIN" : "MAX";
  if (is_integer(type) && width == 32)
    return fmt::format("  ATOMIC_{}_32(buffer + index, value);\n", extreme);
  if (is_integer(type) && width == 64) {
    return fmt::format("  if (ATOMIC_TOOK_{}_64(buffer + index, value)) return;\n", extreme) +
           swap_loop(combine, type);
  }
  return swap_loop(combine, type);
}

}  // namespace

std::string atomic_name(ir::Op combine, DType type) {
  return fmt::format("scatter_{}_{}", ir::name_of(combine), c_type(type));
}

std::string atomic_definition(ir::Op combine, DType type) {
  return fmt::format("FUNCTION void {0}(GLOBAL {1}* buffer, i64 index, {1} value) {{\n{2}}}\n",
                     atomic_name(combine, type), c_type(type), body(combine, type));
}

}  // namespace weft::simt
