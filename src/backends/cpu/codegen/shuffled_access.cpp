#include "backends/cpu/codegen/shuffled_access.h"

#include <algorithm>
#include <bit>

#include "analysis/affine.h"
#include "backends/cpu/codegen/arithmetic.h"

namespace weft::cpu {
namespace {

/// In a shuffle, a lane whose value does not matter.
constexpr int any_lane = -1;

Node shuffle(Writer& out, Node a, Node b, const std::vector<int>& lanes) {
  // Writer::shuffle takes only real lanes, and one that stays in place is the cheapest.
  std::vector<int> real = lanes;
  for (std::size_t k = 0; k < real.size(); ++k) {
    if (real[k] == any_lane) real[k] = static_cast<int>(k % lanes_of(a));
  }
  return out.shuffle(a, b, real);
}

Node read_piece(Writer& out, const Storage& buffer, Node index, unsigned length) {
  Type element = out.memory_type(buffer.type);
  Node piece = out.load(LLVMVectorType(element, length), out.address(element, buffer.base, index));
  if (buffer.constant) out.annotate(piece, "invariant.load");
  return piece;
}

class PatternAccess {
 public:
  PatternAccess(Group& group, const Storage& buffer, const PatternedIndex& index)
      : group_(group),
        out_(group.out),
        buffer_(buffer),
        index_(index),
        pattern_(index.pattern),
        width_(group.plan.width),
        used_(group.plan.used_lanes()) {}

  /// Whether the windows of inactive lanes lie within the buffer's padding, given that some lane is active.
  [[nodiscard]] bool stays_near() const {
    const auto [low, high] = std::ranges::minmax(std::span(pattern_.offsets).first(used_));
    return pattern_.is_exact && buffer_.padded &&
           static_cast<std::size_t>(high - low + width_) * size_of(buffer_.type) <= padding;
  }

  [[nodiscard]] bool is_consecutive() const { return pattern_.runs_of(0, used_).size() == 1; }

  /// Whether every lane that can hold an element is active.
  Node is_full() {
    if (group_.mask_slots.empty()) return out_.compare(LLVMIntEQ, group_.count, used_);
    const Nodes active = group_.active();
    Type lane = out_.value_type(i32);
    return out_.invert(group_.any(group_.each_vector([&](unsigned p) {
      Nodes numbers;
      for (unsigned k = 0; k < width_; ++k) numbers.push_back(LLVMConstInt(lane, p * width_ + k, 0));
      Node used = out_.compare(LLVMIntULT, LLVMConstVector(numbers.data(), width_), used_);
      return out_.both(group_.to_mask(used), out_.invert(active[p]));
    })));
  }

  Nodes load_windows() {
    return group_.each_vector([&](unsigned p) {
      Node result = nullptr;
      // Where each lane's value is in `result`.
      std::vector<int> sources(width_, any_lane);
      const std::vector<Window> windows = pattern_.windows_of(p * width_, end_of_vector(p), width_);
      for (const Window& window : windows) {
        Node piece = read_window(window);
        for (const unsigned lane : window.lanes) {
          sources[lane] = static_cast<int>(pattern_.offsets[p * width_ + lane] - window.start) +
                          static_cast<int>(result == nullptr ? 0 : width_);
        }
        if (result == nullptr && windows.size() > 1) {
          result = piece;
          continue;
        }
        result = result == nullptr ? shuffle(out_, piece, nullptr, sources)
                                   : shuffle(out_, result, piece, sources);
        for (unsigned lane = 0; lane < width_; ++lane) {
          if (sources[lane] != any_lane) sources[lane] = static_cast<int>(lane);
        }
      }
      return group_.from_memory(buffer_.type, result);
    });
  }

  Nodes load_lane_by_lane() {
    Type element = out_.memory_type(buffer_.type);
    return group_.map_lanes(buffer_.type, {index_.all}, [&](const Nodes& x) {
      return group_.from_memory(buffer_.type, out_.load(element, out_.address(element, buffer_.base, x[0])));
    });
  }

  void store_runs(const Pack& value) {
    Type element = out_.memory_type(buffer_.type);
    for (unsigned p = 0; p < group_.plan.interleave; ++p) {
      Node stored = group_.to_memory(buffer_.type, group_.vector(value, p));
      for (const Window& run : pattern_.runs_of(p * width_, end_of_vector(p))) {
        out_.store(out_.slice(stored, nullptr, static_cast<int>(run.lanes.front()), 1, run.length),
                   out_.address(element, buffer_.base, start_of(run)));
      }
    }
  }

 private:
  [[nodiscard]] unsigned end_of_vector(unsigned p) const { return std::min((p + 1) * width_, used_); }

  Node start_of(const Window& window) {
    return out_.add(index_.in_lane(window.anchor), out_.integer(window.start));
  }

  /// Reads no more than the window if the buffer has no padding. A short one is cheaper to broadcast, too.
  Node read_window(const Window& window) {
    const unsigned length = buffer_.padded ? std::bit_ceil(window.length) : window.length;
    Node piece = read_piece(out_, buffer_, start_of(window), length);
    return length == width_ ? piece : shuffle(out_, piece, nullptr, std::vector(width_, any_lane));
  }

  Group& group_;
  Writer& out_;
  const Storage& buffer_;
  const PatternedIndex& index_;
  const LanePattern& pattern_;
  unsigned width_;
  unsigned used_;
};

/// Swaps the blocks on either side of the diagonal, at each size of block in turn.
void transpose(Writer& out, Nodes& rows) {
  const auto width = static_cast<int>(rows.size());
  for (int block = width / 2; block > 0; block /= 2) {
    std::vector<int> upper;
    std::vector<int> lower;
    for (int lane = 0; lane < width; ++lane) {
      upper.push_back((lane & block) == 0 ? lane : width + lane - block);
      lower.push_back(upper.back() + block);
    }
    for (int row = 0; row < width; ++row) {
      if ((row & block) != 0) continue;
      Node first = out.shuffle(rows[row], rows[row + block], upper);
      rows[row + block] = out.shuffle(rows[row], rows[row + block], lower);
      rows[row] = first;
    }
  }
}

/// Vector `number` of the sequence in which the vectors' lanes take turns.
Node interleave(Writer& out, const Nodes& vectors, unsigned number) {
  const unsigned width = lanes_of(vectors[0]);
  const auto count = static_cast<unsigned>(vectors.size());
  Node result = vectors[0];
  for (unsigned k = 1; k < count; ++k) {
    std::vector<int> sources(width, any_lane);
    for (unsigned lane = 0; lane < width; ++lane) {
      const unsigned place = number * width + lane;
      if (place % count == k) sources[lane] = static_cast<int>(width + place / count);
      if (place % count < k) sources[lane] = static_cast<int>(k == 1 ? place / count : lane);
    }
    result = shuffle(out, result, vectors[k], sources);
  }
  return result;
}

/// Stores the records of a full group.
void store_whole_records(Group& group, const Storage& buffer, Node first, Node step,
                         const std::vector<Pack>& fields, bool packed) {
  Writer& out = group.out;
  const unsigned width = group.plan.width;
  const auto count = static_cast<unsigned>(fields.size());
  for (unsigned p = 0; p < group.plan.interleave; ++p) {
    const unsigned lanes = std::min(width, group.plan.used_lanes() - p * width);
    const auto write = [&](Node vector, unsigned length, unsigned lane, unsigned offset) {
      Node place = out.add(out.add(first, out.mul(step, out.integer(p * width + lane))), out.integer(offset));
      out.store(out.slice(vector, nullptr, 0, 1, std::min(length, width)),
                out.address(out.memory_type(buffer.type), buffer.base, place));
    };
    Nodes vectors;
    for (const Pack& field : fields) vectors.push_back(group.to_memory(buffer.type, group.vector(field, p)));
    if (packed && count < width) {
      for (unsigned done = 0; done < lanes * count; done += width)
        write(interleave(out, vectors, done / width), lanes * count - done, 0, done);
      continue;
    }
    for (unsigned done = 0; done < count; done += width) {
      Nodes square;
      for (unsigned k = done; k < done + width; ++k) square.push_back(vectors[std::min(k, count - 1)]);
      transpose(out, square);
      for (unsigned lane = 0; lane < lanes; ++lane) write(square[lane], count - done, lane, done);
    }
  }
}

}  // namespace

Pack load_pattern(Group& group, const Storage& buffer, const PatternedIndex& index) {
  PatternAccess access(group, buffer, index);
  if (access.stays_near()) return {.type = buffer.type, .vectors = access.load_windows()};
  return {.type = buffer.type,
          .vectors = group.out.choose(
              access.is_full(), Odds::likely, [&] { return access.load_windows(); },
              [&] { return access.load_lane_by_lane(); })};
}

void store_pattern(Group& group, const Storage& buffer, const PatternedIndex& index, const Pack& value) {
  PatternAccess access(group, buffer, index);
  const bool consecutive = index.pattern.is_exact && access.is_consecutive();
  const auto plainly = [&] {
    if (consecutive) {
      const Pack run{.type = i64, .scalar = index.in_lane(0), .stride = group.out.integer(1)};
      store_buffer(group, buffer, run, analysis::Stride::by(1), value);
    } else {
      store_buffer(group, buffer, index.all, analysis::Stride::irregular(), value);
    }
    return Nodes{};
  };
  const auto in_runs = [&] {
    access.store_runs(value);
    return Nodes{};
  };
  if (consecutive && group.plan.used_lanes() == group.plan.group_size()) {
    plainly();
  } else {
    group.out.choose(access.is_full(), Odds::likely, in_runs, plainly);
  }
}

std::vector<Pack> load_transposed(Group& group, const Storage& buffer, const Pack& index,
                                  std::int64_t offset) {
  Writer& out = group.out;
  const unsigned width = group.plan.width;
  std::vector<Pack> columns(width, {.type = buffer.type});
  Node first = out.add(index.scalar, out.integer(offset));
  for (unsigned p = 0; p < group.plan.interleave; ++p) {
    Nodes rows;
    for (unsigned lane = p * width; lane < (p + 1) * width; ++lane) {
      // Lanes beyond the end of the row read what the first does.
      Node distance = out.select(out.compare(LLVMIntSGT, group.count, lane),
                                 out.mul(index.stride, out.integer(lane)), out.integer(0));
      rows.push_back(read_piece(out, buffer, out.add(first, distance), width));
    }
    transpose(out, rows);
    for (unsigned k = 0; k < width; ++k)
      columns[k].vectors.push_back(group.from_memory(buffer.type, rows[k]));
  }
  return columns;
}

void store_record(Group& group, const Storage& buffer, const Pack& index, Node first,
                  const std::vector<Pack>& fields, bool packed) {
  Writer& out = group.out;
  const auto whole = [&] {
    store_whole_records(group, buffer, first, packed ? out.integer(std::ssize(fields)) : index.stride, fields,
                        packed);
    return Nodes{};
  };
  const auto lane_by_lane = [&] {
    std::vector<Pack> operands = fields;
    operands.push_back(index);
    group.each_lane(operands, [&](Node, const Nodes& x) {
      for (std::int64_t k = 0; k < std::ssize(fields); ++k) {
        out.store(group.to_memory(buffer.type, x[k]),
                  out.address(out.memory_type(buffer.type), buffer.base, out.add(x.back(), out.integer(k))));
      }
    });
    return Nodes{};
  };
  out.choose(out.compare(LLVMIntEQ, group.count, group.plan.used_lanes()), Odds::likely, whole, lane_by_lane);
}

Pack repeat_across_lanes(Group& group, DType type, std::span<const ir::Bits> period) {
  const unsigned width = group.plan.width;
  const auto vector = [&](unsigned p) {
    Nodes lanes(width);
    for (unsigned k = 0; k < width; ++k)
      lanes[k] = group.out.constant(type, period[(p * width + k) % period.size()]);
    Node constants = LLVMConstVector(lanes.data(), width);
    return type == boolean ? group.to_mask(constants) : constants;
  };
  return {.type = type, .vectors = group.each_vector(vector)};
}

Pack folded_position(Group& group, Node first) {
  std::vector<ir::Bits> distances(group.plan.group_size());
  for (unsigned lane = 0; lane < distances.size(); ++lane) distances[lane] = lane / group.plan.period;
  Pack position = repeat_across_lanes(group, i64, distances);
  for (Node& vector : position.vectors)
    vector = group.out.add(group.out.splat(first, group.plan.width), vector);
  return position;
}

Node value_in_lane(Group& group, const ir::Kernel& kernel, Node position, const std::vector<Pack>& values,
                   ir::Value value, unsigned lane) {
  Writer& out = group.out;
  std::map<ir::Value, Node> known;
  const std::function<Node(ir::Value)> find = [&](ir::Value v) {
    const Pack& pack = values[v];
    const ir::Inst& inst = kernel[v];
    if (!pack.varying()) return out.add(pack.scalar, out.mul(group.stride_of(pack), out.integer(lane)));
    if (inst.op == ir::Op::index && inst.imm == group.plan.lane_axis)
      return out.add(position, out.integer(lane / group.plan.period));
    Node& result = known[v];
    if (result != nullptr) return result;
    // A vector's quotients may have been computed for the active lanes only.
    const bool divides = inst.op == ir::Op::div || inst.op == ir::Op::rem;
    if (!analysis::may_be_affine(inst.op) && !(divides && kernel.known(inst.args[1])))
      return result = out.extract(pack.vectors[lane / group.plan.width], lane % group.plan.width);
    Nodes operands;
    for (const ir::Value operand : std::span(inst.args).first(inst.arity()))
      operands.push_back(find(operand));
    return result = compute(out, inst.op, i64, i64, operands);
  };
  return find(value);
}

}  // namespace weft::cpu
