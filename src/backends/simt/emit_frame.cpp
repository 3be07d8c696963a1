// The start of an entry point. A launch covers a slice of the grid's cells, numbered with axis 0 fastest;
// each thread or group finds its cell's position from that number.
#include <algorithm>

#include "backends/simt/emitter.h"
#include "backends/simt/expression.h"

namespace weft::simt {

using schedule::Mapping;
using schedule::tile_side;

void Emitter::write_frame() {
  // OpenCL wants shared memory declared in the outermost scope.
  for (const Value reduce : grid_.reduces) {
    const Value yield = kernel_.closer(reduce);
    line("SHARED {} partials{}[{}], {}[{}];", stored_type(kernel_[yield].type), reduce,
         schedule::largest_group, name(yield, "pending"), schedule::tree_levels);
  }
  declare_staging();
  if (is(Mapping::tiles) && std::ranges::count(kernel_.insts, ir::Op::reduce, &ir::Inst::op) != 0)
    append("SHARED u32 spoiled;");
  if (is_cooperative(grid_.mapping)) {
    append("const u32 place = GROUP;");
  } else if (is(Mapping::runs)) {
    line("const bool inside = GROUP * GROUP_SIZE + THREAD < {};", argument(Slot::Kind::count));
    append("const u32 place = inside ? GROUP * GROUP_SIZE + THREAD : (u32)count - 1;");
  } else {
    append("const u32 place = GROUP * GROUP_SIZE + THREAD;");
    line("if (place >= {}) return;", argument(Slot::Kind::count));
  }
  write_position();
  if (is(Mapping::tiles)) write_tile_frame();
}

// Only a full batch is unrolled: with no test between its elements, the compiler can start all their loads.
void Emitter::write_batches() {
  const std::int64_t batch = grid_.width * schedule::largest_group;
  const auto write_element = [&] {
    write_position();
    write_range(0, kernel_.size());
    append("}");
  };
  line("const u32 start = GROUP * {};", batch);
  line("if (start + {} <= {}) {{", batch, argument(Slot::Kind::count));
  append("UNROLL");
  line("for (u32 turn = 0; turn < {}; ++turn) {{", grid_.width);
  line("const u32 place = start + turn * {} + THREAD;", schedule::largest_group);
  write_element();
  append("} else {");
  append("ROLLED");
  line("for (u32 place = start + THREAD; place < count; place += {}) {{", schedule::largest_group);
  write_element();
  append("}");
}

void Emitter::write_position() {
  double most = 1;
  for (const Value extent : kernel_.domain) most *= static_cast<double>(ranges_[extent].high);
  const std::string_view type = most < 0x1p31 ? "u32" : "u64";
  line("const {0} cell = ({0}){1} + place;", type, argument(Slot::Kind::first));

  std::string rest = "cell";
  for (std::size_t axis = 0; axis < kernel_.domain.size(); ++axis) {
    if (axis + 1 == kernel_.domain.size()) return line("const i64 position{} = (i64){};", axis, rest);
    const ir::Inst& extent = kernel_[kernel_.domain[axis]];
    std::string cells;
    if (extent.op == ir::Op::constant) {
      const std::int64_t number = cells_along(grid_, axis, static_cast<std::int64_t>(extent.imm));
      cells = fmt::format("({}){}", type, std::max<std::int64_t>(number, 1));
      line("const {} rest{} = {} / {};", type, axis, rest, cells);
    } else {
      cells = argument(Slot::Kind::cells, axis);
      line("const {0} rest{1} = ({0})(MUL_HIGH_U64((u64){2} * 2, {3}) >> {4});", type, axis, rest,
           argument(Slot::Kind::magic, axis), argument(Slot::Kind::shift, axis));
    }
    line("const i64 position{0} = (i64)({1} - rest{0} * {2});", axis, rest, cells);
    rest = fmt::format("rest{}", axis);
  }
}

void Emitter::write_tile_frame() {
  line("const u32 lane0 = THREAD % {0}, lane1 = THREAD / {0};", tile_side);
  if (guarded_) append("bool ok = true;");
  for (const unsigned axis : {0, 1}) write_tile_positions(axis);
}

// Beyond the domain's edge a thread repeats the last element, so its loads are safe, and stores nothing.
void Emitter::write_tile_positions(unsigned axis) {
  const std::string extent = argument(Slot::Kind::extent, axis);
  line("const i64 corner{0} = position{0} * {1} + lane{0};", axis, tile_side * grid_.width);
  for (std::int64_t copy = 0; copy < grid_.width; ++copy) {
    line("const bool inside{0}_{1} = corner{0} + {2} < (i64){3};", axis, copy, copy * tile_side, extent);
    line("const i64 position{0}_{1} = inside{0}_{1} ? corner{0} + {2} : (i64){3} - 1;", axis, copy,
         copy * tile_side, extent);
  }
}

std::string Emitter::index(std::uint64_t axis) const {
  if (is(Mapping::tiles)) return fmt::format("position{}_{}", axis, copy_.at(axis));
  if (is(Mapping::wide)) return fmt::format("position0 * {} + {}", grid_.width, copy_[0]);
  if (is(Mapping::squares) && (axis == 0 || axis == grid_.across)) return fmt::format("nearest{}", axis);
  return fmt::format("position{}", axis);
}

}  // namespace weft::simt
