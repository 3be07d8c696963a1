#pragma once
#include "backends/simt/device.h"
#include "backends/simt/source.h"

namespace weft::simt {

/// The program chooses an entry for each launch, cuts the launch into slices, and finds out why it stopped.
[[nodiscard]] std::unique_ptr<runtime::Program> make_program(Device& device, const ir::Kernel& kernel,
                                                             std::vector<Entry> entries,
                                                             std::string_view binary);

}  // namespace weft::simt
