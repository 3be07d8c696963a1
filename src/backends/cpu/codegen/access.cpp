#include "backends/cpu/codegen/access.h"

#include <algorithm>
#include <cstdlib>

#include "backends/cpu/codegen/arithmetic.h"
#include "backends/cpu/codegen/checks.h"

namespace weft::cpu {
namespace {

/// Any address may be prefetched.
void prefetch_line(Writer& out, Node address, bool for_writing) {
  const auto number = [&](ir::Bits value) { return out.constant(i32, value); };
  // Into every cache, as data.
  out.intrinsic("prefetch", {address, number(for_writing ? 1 : 0), number(3), number(1)});
}

class Access {
 public:
  Access(Group& group, const Storage& storage)
      : group_(group),
        out_(group.out),
        storage_(storage),
        element_(group.out.memory_type(storage.type)),
        vector_(group.vector_of(element_)),
        width_(group.plan.width) {}

  Node load_scalar(Node index) { return group_.from_memory(storage_.type, read(element_, address(index))); }
  void store_scalar(Node index, Node value) {
    out_.store(group_.to_memory(storage_.type, value), address(index));
  }

  Nodes load_dense(Node first, std::int64_t stride) {
    if (storage_.padded) return load_whole(first, stride);
    const auto masked = [&] { return load_masked(first, stride); };
    if (std::abs(stride) != 1) return masked();
    return out_.choose(group_.all_active(), Odds::likely, [&] { return load_whole(first, stride); }, masked);
  }

  /// Reads only what the active lanes ask for.
  Nodes load_masked(Node first, std::int64_t stride) {
    const auto span = static_cast<int>(std::abs(stride) * width_);
    const int lane_0 = stride > 0 ? 0 : span - 1;
    std::vector<int> lane_at(span, static_cast<int>(width_));
    for (unsigned lane = 0; lane < width_; ++lane) lane_at[lane_0 + lane * stride] = static_cast<int>(lane);
    Type type = LLVMVectorType(element_, static_cast<unsigned>(span));
    const Nodes active = group_.active();
    return group_.each_vector([&](unsigned p) {
      Node wanted = group_.from_mask(out_.shuffle(active[p], LLVMConstNull(LLVMTypeOf(active[p])), lane_at));
      Node start = address(first, p * stride * width_ - lane_0);
      Node block = out_.intrinsic("masked.load", {start, lane_alignment(), wanted, LLVMConstNull(type)},
                                  {type, out_.pointer_type()});
      if (stride != 1) block = out_.slice(block, nullptr, lane_0, static_cast<int>(stride), width_);
      return group_.from_memory(storage_.type, block);
    });
  }

  /// Reads whole vectors, relying on the padding around buffers unless they are full.
  Nodes load_whole(Node first, std::int64_t stride) {
    const auto span = static_cast<int>(std::abs(stride) * width_);
    const int lane_0 = stride > 0 ? 0 : span - 1;
    return group_.each_vector([&](unsigned p) {
      Node start = address(first, p * stride * width_ - lane_0);
      Node block = read(LLVMVectorType(element_, static_cast<unsigned>(span)), start);
      if (stride != 1) block = out_.slice(block, nullptr, lane_0, static_cast<int>(stride), width_);
      return group_.from_memory(storage_.type, block);
    });
  }

  /// Clamped, wrapped and stored indices are mostly consecutive, which is cheap to find out.
  Nodes load_anywhere(const Pack& index, bool may_be_consecutive) {
    const auto scattered = [&] { return index.varying() ? gather(index) : load_strided(index); };
    if (!may_be_consecutive) return scattered();
    Node first = index.varying() ? out_.extract(index.vectors[0], 0) : index.scalar;
    const Pack run{.type = i64, .scalar = first, .stride = out_.integer(1)};
    Node consecutive = !index.varying()
                           ? out_.compare(LLVMIntEQ, index.stride, 1)
                           : group_.holds_throughout([&](unsigned p) {
                               return out_.compare(LLVMIntEQ, index.vectors[p], group_.vector(run, p));
                             });
    return out_.choose(consecutive, Odds::unknown, [&] { return load_dense(first, 1); }, scattered);
  }

  /// Inactive lanes read value 0, which exists because some lane is active.
  Nodes gather(const Pack& index) {
    if (group_.plan.compact && !avoids_loops()) return load_lane_by_lane(index);
    const Nodes safe = group_.blend(group_.vectors(index),
                                    Nodes(group_.plan.interleave, LLVMConstNull(group_.vector_type(i64))));
    Node every_lane = out_.splat(out_.constant(boolean, 1), width_);
    return group_.each_vector([&](unsigned p) {
      Node addresses = address(safe[p]);
      Node values =
          out_.intrinsic("masked.gather", {addresses, lane_alignment(), every_lane, LLVMGetPoison(vector_)},
                         {vector_, LLVMTypeOf(addresses)});
      return group_.from_memory(storage_.type, out_.freeze(values));
    });
  }

  /// LLVM is slow over thousands of loops, so a long kernel takes AVX-512's one instruction instead.
  [[nodiscard]] bool avoids_loops() const {
    return group_.plan.is_long && group_.target.permute_bits == 512 && size_of(storage_.type) >= 4;
  }

  void scatter(const Pack& index, const Pack& value) {
    if (!avoids_loops()) return store_lane_by_lane(index, value);
    const Nodes active = group_.active();
    for (unsigned p = 0; p < active.size(); ++p) {
      Node addresses = address(group_.vector(index, p));
      out_.intrinsic("masked.scatter",
                     {group_.vector(value, p), addresses, lane_alignment(), group_.from_mask(active[p])},
                     {vector_, LLVMTypeOf(addresses)});
    }
  }

  void store_dense(Node first, const Nodes& stored) {
    const auto write = [&](bool streaming) {
      if (!streaming && storage_.prefetch_distance != nullptr)
        prefetch(first, vector_bytes() * stored.size());
      for (unsigned p = 0; p < stored.size(); ++p) {
        Node store = out_.store(stored[p], address(first, std::int64_t{p} * width_));
        if (!streaming) continue;
        LLVMSetAlignment(store, std::min<unsigned>(vector_bytes(), alignment));
        out_.annotate(store, "nontemporal", {out_.constant(i32, 1)});
      }
      return Nodes{};
    };
    // Streaming pays only for whole cache lines.
    if (storage_.cached_address_bits == nullptr || vector_bytes() * stored.size() % alignment != 0) {
      write(false);
      return;
    }
    Node bits = out_.both(out_.convert(LLVMPtrToInt, address(first), out_.value_type(i64)),
                          storage_.cached_address_bits);
    out_.choose(
        out_.compare(LLVMIntEQ, bits, 0), Odds::unknown, [&] { return write(true); },
        [&] { return write(false); });
  }

  void store_masked(Node first, const Nodes& stored) {
    const Nodes active = group_.active();
    for (unsigned p = 0; p < stored.size(); ++p) {
      out_.intrinsic("masked.store",
                     {stored[p], address(first, std::int64_t{p} * width_), lane_alignment(),
                      group_.from_mask(active[p])},
                     {vector_, out_.pointer_type()});
    }
  }

  void store_strided(const Pack& index, const Nodes& stored) {
    Node place = address(index.scalar);
    for (Node vector : stored) {
      for (unsigned lane = 0; lane < width_; ++lane) {
        out_.store(out_.extract(vector, lane), place);
        place = out_.address(element_, place, index.stride);
      }
    }
  }

  void store_lane_by_lane(const Pack& index, const Pack& value) {
    group_.each_lane({index, value}, [&](Node, const Nodes& x) { store_scalar(x[0], x[1]); });
  }

  Nodes to_memory(const Nodes& vectors) {
    return group_.each_vector([&](unsigned p) { return group_.to_memory(storage_.type, vectors[p]); });
  }

  void by_fullness(const std::function<void()>& full, const std::function<void()>& partial) {
    const auto side = [](const std::function<void()>& emit) {
      return [&emit] {
        emit();
        return Nodes{};
      };
    };
    out_.choose(group_.all_active(), group_.mask_slots.empty() ? Odds::likely : Odds::unknown, side(full),
                side(partial));
  }

  Node address(Node index, std::int64_t offset = 0) {
    Node place = out_.address(element_, storage_.base, index);
    return offset == 0 ? place : out_.address(element_, place, out_.integer(offset));
  }

 private:
  Node lane_alignment() { return out_.constant(i32, size_of(storage_.type)); }
  [[nodiscard]] unsigned vector_bytes() const {
    return static_cast<unsigned>(size_of(storage_.type)) * width_;
  }

  void prefetch(Node first, std::size_t bytes) {
    Node start = address(out_.add(first, storage_.prefetch_distance));
    for (std::size_t offset = 0; offset <= bytes; offset += alignment)
      prefetch_line(out_, out_.byte_address(start, offset), true);
  }

  Node read(Type type, Node place) {
    Node value = out_.load(type, place);
    if (storage_.constant) out_.annotate(value, "invariant.load");
    // LLVM can see that parts of the stack were never written.
    return LLVMIsAAllocaInst(storage_.base) != nullptr ? out_.freeze(value) : value;
  }

  Nodes load_lane_by_lane(const Pack& index) {
    return group_.map_lanes(storage_.type, {index}, [&](const Nodes& x) { return load_scalar(x[0]); });
  }

  Nodes load_strided(const Pack& index) {
    if (group_.plan.compact || !group_.mask_slots.empty()) return gather(index);
    const auto all_lanes = [&] {
      Node place = address(index.scalar);
      return group_.each_vector([&](unsigned) {
        Node values = LLVMGetPoison(vector_);
        for (unsigned lane = 0; lane < width_; ++lane) {
          values = out_.insert(values, read(element_, place), lane);
          place = out_.address(element_, place, index.stride);
        }
        return group_.from_memory(storage_.type, values);
      });
    };
    return out_.choose(group_.all_active(), Odds::likely, all_lanes,
                       [&] { return load_lane_by_lane(index); });
  }

  Group& group_;
  Writer& out_;
  const Storage& storage_;
  Type element_;
  Type vector_;
  unsigned width_;
};

/// Where each lane's own value `index` is, in a local that is not uniform.
Pack interleaved(Group& group, const Pack& index) {
  Writer& out = group.out;
  Node size = out.integer(group.plan.group_size());
  if (!index.varying()) {
    return {.type = i64,
            .scalar = out.mul(index.scalar, size),
            .stride = out.add(out.mul(group.stride_of(index), size), out.integer(1))};
  }
  const Pack lanes{.type = i64, .scalar = out.integer(0), .stride = out.integer(1)};
  return {.type = i64, .vectors = group.each_vector([&](unsigned p) {
            return out.add(out.mul(index.vectors[p], out.splat(size, group.plan.width)),
                           group.vector(lanes, p));
          })};
}

}  // namespace

Pack load_buffer(Group& group, const Storage& buffer, const Pack& index, const analysis::Stride& lanes) {
  Access access(group, buffer);
  if (index.uniform()) return {.type = buffer.type, .scalar = access.load_scalar(index.scalar)};
  return {.type = buffer.type,
          .vectors = lanes.step && lanes.dense()
                         ? access.load_dense(index.scalar, *lanes.step)
                         : access.load_anywhere(index, !lanes.step && !group.plan.compact)};
}

void prefetch_ahead(Group& group, const Storage& buffer, const Pack& index) {
  constexpr std::int64_t distance = 256;
  prefetch_line(group.out, Access(group, buffer).address(index.scalar, distance), false);
}

void store_buffer(Group& group, const Storage& buffer, const Pack& index, const analysis::Stride& lanes,
                  const Pack& value) {
  Access access(group, buffer);
  const auto lane_by_lane = [&] { access.store_lane_by_lane(index, value); };
  const auto stored = [&] { return access.to_memory(group.vectors(value)); };
  if (index.uniform() && value.uniform()) {
    access.store_scalar(index.scalar, value.scalar);
  } else if (lanes.step == 1) {
    // A masked store takes longer than a few scalar ones on some processors, and few have one for bytes.
    const bool masked =
        group.target.mask_registers ||
        (!group.mask_slots.empty() && size_of(buffer.type) >= 4 && group.target.vector_bits >= 256);
    access.by_fullness([&] { access.store_dense(index.scalar, stored()); },
                       [&] { masked ? access.store_masked(index.scalar, stored()) : lane_by_lane(); });
  } else if (lanes.affine() && !group.plan.compact) {
    access.by_fullness([&] { access.store_strided(index, stored()); }, lane_by_lane);
  } else {
    lane_by_lane();
  }
}

void store_pairs(Group& group, const Storage& buffer, const Pack& index, const Pack& first,
                 const Pack& second) {
  Access access(group, buffer);
  const auto interleave = [&] {
    const Nodes a = access.to_memory(group.vectors(first));
    const Nodes b = access.to_memory(group.vectors(second));
    const auto width = static_cast<int>(group.plan.width);
    std::vector<int> order;
    for (int lane = 0; lane < width; ++lane) order.insert(order.end(), {lane, width + lane});
    Nodes stored;
    for (unsigned p = 0; p < group.plan.interleave; ++p) {
      stored.push_back(group.out.shuffle(a[p], b[p], std::span(order).first(group.plan.width)));
      stored.push_back(group.out.shuffle(a[p], b[p], std::span(order).last(group.plan.width)));
    }
    access.store_dense(index.scalar, stored);
  };
  access.by_fullness(interleave, [&] {
    group.each_lane({index, first, second}, [&](Node, const Nodes& x) {
      access.store_scalar(x[0], x[1]);
      access.store_scalar(group.out.add(x[0], group.out.integer(1)), x[2]);
    });
  });
}

void update_buffer(Group& group, const Storage& buffer, ir::Op combine, const Pack& index,
                   const Pack& value) {
  Access access(group, buffer);
  Writer& out = group.out;
  const auto update = [&](bool atomically) {
    group.each_lane({index, value}, [&](Node, const Nodes& x) {
      const auto combined = [&](Node old) {
        return compute(out, combine, buffer.type, buffer.type, {old, x[1]});
      };
      if (atomically)
        return out.update_atomically(out.value_type(buffer.type), access.address(x[0]), combined);
      access.store_scalar(x[0], combined(access.load_scalar(x[0])));
    });
    return Nodes{};
  };
  // Straight-line code, since a loop over the lanes takes longer than the updates.
  const auto update_all = [&] {
    for (unsigned p = 0; p < group.plan.interleave; ++p) {
      Node places = group.vector(index, p);
      Node values = group.vector(value, p);
      for (unsigned lane = 0; lane < group.plan.width; ++lane) {
        Node place = out.extract(places, lane);
        const Nodes operands{access.load_scalar(place), out.extract(values, lane)};
        access.store_scalar(place, compute(out, combine, buffer.type, buffer.type, operands));
      }
    }
  };
  Node shared = read_frame(out, out.memory_type(boolean), offsetof(Frame, shares_updates));
  out.choose(
      group.from_memory(boolean, shared), Odds::unknown, [&] { return update(true); },
      [&] {
        group.plan.compact || !index.varying() ? (void)update(false)
                                               : access.by_fullness(update_all, [&] { update(false); });
        return Nodes{};
      });
}

Pack load_local(Group& group, const Storage& local, bool uniform, const Pack& index) {
  Access access(group, local);
  if (uniform && index.uniform()) return {.type = local.type, .scalar = access.load_scalar(index.scalar)};
  const Pack place = uniform ? index : interleaved(group, index);
  return {.type = local.type,
          .vectors = index.uniform() ? access.load_dense(place.scalar, 1) : access.gather(place)};
}

void store_local(Group& group, const Storage& local, bool uniform, const Pack& index, const Pack& value,
                 bool blend) {
  Access access(group, local);
  if (uniform) {
    access.store_scalar(index.scalar, value.scalar);
  } else if (index.uniform()) {
    Node first = interleaved(group, index).scalar;
    const Nodes fresh = group.vectors(value);
    access.store_dense(first,
                       access.to_memory(blend ? group.blend(fresh, access.load_dense(first, 1)) : fresh));
  } else {
    access.scatter(interleaved(group, index), value);
  }
}

}  // namespace weft::cpu
