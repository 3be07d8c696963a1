#include "backends/cpu/codegen/gather.h"

#include <fmt/core.h>

#include <bit>

namespace weft::cpu {
namespace {

/// Values are moved as integers. A result lists the run's places for one vector, then for the next.
class GatherWriter {
 public:
  GatherWriter(Group& group, const Storage& buffer, const Gather& gather, const std::vector<Pack>& values)
      : group_(group),
        out_(group.out),
        gather_(gather),
        width_(group.plan.width),
        bits_(8 * static_cast<unsigned>(size_of(buffer.type))),
        element_(out_.integer_type(bits_)) {
    Node first = out_.integer(gather.base.constant);
    for (const auto& [atom, scale] : gather.base.terms)
      first = out_.add(first, out_.mul(values[atom].scalar, out_.integer(scale)));
    base_ = out_.address(element_, buffer.base, first);
    // The difference between two offsets must fit as well.
    const analysis::Range small = analysis::exact_range(i32);
    const bool fits = gather.range.within(small) && gather.range.high - gather.range.low <= small.high;
    Type type = out_.value_type(fits ? i32 : i64);
    offsets_ = group.each_vector([&](unsigned p) {
      Node sum = nullptr;
      for (const auto& [atom, scale] : gather.offset.terms) {
        Node term = out_.resize(group.vector(values[atom], p), type, true);
        term = out_.mul(term, out_.integer_like(term, scale));
        sum = sum == nullptr ? term : out_.add(sum, term);
      }
      return sum;
    });
  }

  Nodes run() {
    const __int128_t span = __int128_t{gather_.range.high} - gather_.range.low + 1;
    if (can_permute() && span <= 4 * width_) return from_table(span > 2 * width_);
    make_offsets_safe();
    // Without a permutation, a window serves only lanes that are consecutive.
    const int centre = can_permute() ? static_cast<int>(width_ / 2) : 0;
    const Nodes starts = group_.each_vector([&](unsigned p) {
      Node offset = out_.extract(offsets_[p], centre);
      return out_.sub(offset, out_.integer_like(offset, 2 * centre));
    });
    const Nodes places =
        group_.each_vector([&](unsigned p) { return out_.sub(offsets_[p], out_.splat(starts[p], width_)); });
    const auto from_windows = [&] {
      return each_place([&](unsigned p, unsigned place) {
        // A start may have wrapped, but the offset that it came from has not.
        Node start = address(wide(out_.extract(offsets_[p], centre)), std::int64_t{place} - 2 * centre);
        return can_permute() ? look_up(start, places[p]) : read(group_.vector_of(element_), start);
      });
    };
    return out_.choose(all_in_window(places), Odds::unknown, from_windows, [&] { return from_anywhere(); });
  }

 private:
  Nodes each_place(const std::function<Node(unsigned, unsigned)>& make) const {
    Nodes results;
    for (unsigned p = 0; p < group_.plan.interleave; ++p) {
      for (unsigned place = 0; place < gather_.length; ++place) results.push_back(make(p, place));
    }
    return results;
  }

  Node wide(Node offset) { return out_.resize(offset, out_.value_type(i64), true); }
  Node address(Node offset, std::int64_t further = 0) {
    Node place = out_.address(element_, base_, offset);
    return further == 0 ? place : out_.address(element_, place, out_.integer(further));
  }

  Node read(Type type, Node place) {
    Node value = out_.load(type, place);
    LLVMSetAlignment(value, bits_ / 8);
    out_.annotate(value, "invariant.load");
    return value;
  }

  /// Inactive lanes repeat an active one. Outside divergent regions, lane 0 is active.
  void make_offsets_safe() {
    Node spare = nullptr;
    if (group_.mask_slots.empty()) {
      spare = out_.extract(offsets_[0], 0);
    } else {
      const std::int64_t least =
          analysis::exact_range(element_bits(LLVMTypeOf(offsets_[0])) == 32 ? i32 : i64).low;
      const Nodes active =
          group_.blend(offsets_, Nodes(offsets_.size(), out_.integer_like(offsets_[0], least)));
      Node most = active[0];
      for (Node vector : std::span(active).subspan(1)) most = out_.intrinsic("smax", {most, vector});
      spare = out_.intrinsic("vector.reduce.smax", {most});
    }
    offsets_ = group_.blend(offsets_, Nodes(offsets_.size(), out_.splat(spare, width_)));
  }

  Node all_in_window(const Nodes& places) {
    const Pack lanes{.type = i64, .scalar = out_.integer(0), .stride = out_.integer(1)};
    Node numbers = out_.resize(group_.vector(lanes, 0), element_type(LLVMTypeOf(places[0])), false);
    Node merged = LLVMConstNull(LLVMTypeOf(numbers));
    for (Node vector : places)
      merged = out_.either(merged, can_permute() ? vector : out_.binary(LLVMXor, vector, numbers));
    Node outside = out_.compare(LLVMIntUGE, merged, can_permute() ? 2 * width_ : 1);
    return out_.compare(LLVMIntEQ, out_.pack_bits(outside), 0);
  }

  [[nodiscard]] bool can_permute() const {
    const unsigned available = group_.target.permute_bits;
    if (available == 256) return bits_ == 32 && width_ == 8;
    return available == 512 && bits_ >= 32 && (bits_ * width_ == 256 || bits_ * width_ == 512);
  }

  /// The values at these places of the two vectors from `start` on. Higher bits of a place are ignored.
  Node look_up(Node start, Node places) {
    Type type = group_.vector_of(element_);
    Node low = read(type, start);
    Node high = read(type, out_.address(type, start, out_.integer(1)));
    places = out_.resize(places, element_, false);
    if (group_.target.permute_bits == 512) {
      return out_.call(
          fmt::format("llvm.x86.avx512.vpermi2var.{}.{}", bits_ == 32 ? 'd' : 'q', bits_ * width_),
          {low, places, high});
    }
    Node from_low = out_.call("llvm.x86.avx2.permd", {low, places});
    return out_.select(has_bit(places, width_), out_.call("llvm.x86.avx2.permd", {high, places}), from_low);
  }

  Node has_bit(Node x, unsigned bit) {
    return out_.compare(LLVMIntNE, out_.both(x, out_.integer_like(x, bit)), 0);
  }

  /// Some lane is active and so in bounds, which keeps the whole table within the padding.
  Nodes from_table(bool has_two_windows) {
    return each_place([&](unsigned p, unsigned place) {
      Node first = out_.integer(gather_.range.low);
      Node places = out_.sub(offsets_[p], out_.integer_like(offsets_[p], gather_.range.low));
      Node low = look_up(address(first, place), places);
      if (!has_two_windows) return low;
      return out_.select(has_bit(places, 2 * width_), look_up(address(first, place + 2 * width_), places),
                         low);
    });
  }

  /// Each lane reads its whole run, and the runs are then transposed.
  Nodes from_anywhere() {
    // Processors gather nothing smaller than 32 bits.
    const unsigned length = std::max(std::bit_ceil(gather_.length), 32 / bits_);
    const Nodes runs = group_.each_vector([&](unsigned p) {
      return length * bits_ <= 64 ? gather_words(offsets_[p], length) : load_runs(offsets_[p], length);
    });
    return each_place([&](unsigned p, unsigned place) {
      return out_.slice(runs[p], nullptr, static_cast<int>(place), static_cast<int>(length), width_);
    });
  }

  Node gather_words(Node offsets, unsigned length) {
    Type type = group_.vector_of(out_.integer_type(length * bits_));
    Node addresses = address(wide(offsets));
    Node every_lane = out_.splat(out_.constant(boolean, 1), width_);
    Node words = out_.intrinsic("masked.gather",
                                {addresses, out_.constant(i32, bits_ / 8), every_lane, LLVMGetPoison(type)},
                                {type, LLVMTypeOf(addresses)});
    return out_.reinterpret(words, LLVMVectorType(element_, length * width_));
  }

  Node load_runs(Node offsets, unsigned length) {
    // A load is quicker than taking a lane out of a vector, which LLVM would do if the store were not
    // volatile.
    if (spilled_ == nullptr) spilled_ = out_.slot(element_type(LLVMTypeOf(offsets)), width_);
    LLVMSetVolatile(out_.store(offsets, spilled_), 1);
    Type type = element_type(LLVMTypeOf(offsets));
    Nodes parts;
    for (unsigned lane = 0; lane < width_; ++lane) {
      Node offset = out_.load(type, out_.address(type, spilled_, out_.integer(lane)));
      LLVMSetVolatile(offset, 1);
      parts.push_back(read(LLVMVectorType(element_, length), address(wide(offset))));
    }
    for (; parts.size() > 1; parts.resize(parts.size() / 2)) {
      for (std::size_t k = 0; 2 * k < parts.size(); ++k)
        parts[k] = out_.slice(parts[2 * k], parts[2 * k + 1], 0, 1, 2 * lanes_of(parts[2 * k]));
    }
    return parts[0];
  }

  Group& group_;
  Writer& out_;
  const Gather& gather_;
  unsigned width_;
  unsigned bits_;
  Type element_;
  Node base_ = nullptr;
  Nodes offsets_;
  Node spilled_ = nullptr;
};

}  // namespace

void emit_gather(Group& group, const Storage& buffer, const Gather& gather, std::vector<Pack>& values) {
  Writer& out = group.out;
  const Nodes results = GatherWriter(group, buffer, gather, values).run();
  for (const auto& [load, place] : gather.loads) {
    values[load] = {.type = buffer.type, .vectors = group.each_vector([&, place = place](unsigned p) {
                      Node bits = results[p * gather.length + place];
                      return group.from_memory(buffer.type,
                                               out.convert(LLVMBitCast, bits, out.memory_type(buffer.type)));
                    })};
  }
}

}  // namespace weft::cpu
