#include "runtime/key.h"

#include <fmt/core.h>
#include <link.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <span>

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

struct NoteSearch {
  std::uintptr_t address;
  std::string notes;
};

int collect_notes(dl_phdr_info* file, std::size_t /*size*/, void* data) {
  NoteSearch& search = *static_cast<NoteSearch*>(data);
  const std::span segments(file->dlpi_phdr, file->dlpi_phnum);
  const auto holds_address = [&](const auto& segment) {
    return segment.p_type == PT_LOAD &&
           search.address - (file->dlpi_addr + segment.p_vaddr) < segment.p_memsz;
  };
  if (std::ranges::none_of(segments, holds_address)) return 0;
  for (const auto& segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    search.notes.append(std::bit_cast<const char*>(file->dlpi_addr + segment.p_vaddr), segment.p_memsz);
  }
  return 1;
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

Key build_of(const void* address) {
  NoteSearch search{.address = std::bit_cast<std::uintptr_t>(address), .notes = {}};
  dl_iterate_phdr(collect_notes, &search);
  return key_of(search.notes);
}

}  // namespace weft::runtime
