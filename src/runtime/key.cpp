#include "runtime/key.h"

#include <fmt/core.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <bit>

#include "platform/files.h"

namespace weft::runtime {
namespace {

Key hash(const void* data, std::size_t bytes) {
  const XXH128_hash_t result = XXH3_128bits(data, bytes);
  return {result.low64, result.high64};
}

/// Up to eight small fields as one word.
template <class... Fields>
std::uint64_t pack(Fields... fields) {
  std::uint64_t word = 0;
  ((word = word << 8U | static_cast<std::uint8_t>(fields)), ...);
  return word;
}

}  // namespace

Key key_of(std::string_view bytes) { return hash(bytes.data(), bytes.size()); }

Key key_of(const ir::Kernel& kernel) {
  std::vector<std::uint64_t> words(3 + 4 * kernel.insts.size() + 3 * kernel.params.size() +
                                   kernel.buffers.size() + kernel.domain.size());
  auto put = [next = words.begin()](auto... word) mutable {
    ((*next++ = static_cast<std::uint64_t>(word)), ...);
  };
  put(kernel.insts.size(), kernel.params.size(), kernel.buffers.size());
  for (const ir::Inst& inst : kernel.insts) {
    const auto args = std::bit_cast<std::array<std::uint64_t, 2>>(inst.args);
    put(pack(inst.op, inst.type, inst.combine, inst.fast), args[0], args[1], inst.imm);
  }
  for (const ir::Param& param : kernel.params) {
    put(pack(param.type, param.bakeable, param.bounded), param.low, param.high);
  }
  for (const ir::BufferParam& buffer : kernel.buffers) put(pack(buffer.type, buffer.written, buffer.padded));
  for (const ir::Value extent : kernel.domain) put(extent);
  return hash(words.data(), words.size() * sizeof words[0]);
}

std::string to_hex(const Key& key) { return fmt::format("{:016x}{:016x}", key[0], key[1]); }

Key build_of(const void* address) { return key_of(platform::library_notes(address)); }

}  // namespace weft::runtime
