#include "emulator/cubin.h"

#include <elf.h>

#include <cstring>
#include <span>

#include "emulator/driver.h"

namespace weft::emulator {
namespace {

/// A section .nv.info.ENTRY is a list of attributes: a format, a tag, and 16 bits that are the value or,
/// in format 4, the length of what follows.
CubinEntry read_entry(std::string_view name, std::string_view info) {
  constexpr char launch_bound_tag = 0x05;
  constexpr char parameter_size_tag = 0x19;
  CubinEntry entry{std::string(name)};
  for (std::size_t at = 0; at + 4 <= info.size(); at += 4) {
    std::uint16_t value = 0;
    std::memcpy(&value, &info[at + 2], sizeof value);
    if (info[at + 1] == parameter_size_tag) entry.parameter_bytes = value;
    if (info[at + 1] == launch_bound_tag) std::memcpy(&entry.most_threads, &info[at + 4], sizeof(unsigned));
    if (info[at] == 4) at += value;
  }
  return entry;
}

}  // namespace

Cubin read_cubin(const void* image) {
  const auto* bytes = static_cast<const char*>(image);
  const auto* header = static_cast<const Elf64_Ehdr*>(image);
  require(std::memcmp(image, ELFMAG, SELFMAG) == 0 && header->e_machine == EM_CUDA, "not a cubin",
          CUDA_ERROR_INVALID_IMAGE);
  Cubin cubin;
  // Version 8 of the ABI moved the architecture up a byte.
  cubin.architecture =
      static_cast<int>(header->e_flags >> (header->e_ident[EI_ABIVERSION] < 8 ? 0 : 8) & 0xff);

  const std::span sections(reinterpret_cast<const Elf64_Shdr*>(bytes + header->e_shoff), header->e_shnum);
  for (const Elf64_Shdr& section : sections) {
    constexpr std::string_view prefix = ".nv.info.";
    const std::string_view name = bytes + sections[header->e_shstrndx].sh_offset + section.sh_name;
    const auto contents = [&] { return std::string_view(bytes + section.sh_offset, section.sh_size); };
    if (name.starts_with(prefix)) cubin.entries.push_back(read_entry(name.substr(prefix.size()), contents()));
    if (name != ".nv.global.init") continue;
    if (const std::size_t at = contents().find(source_marker); at != std::string_view::npos)
      cubin.source = &contents()[at + source_marker.size()];
  }
  return cubin;
}

}  // namespace weft::emulator
