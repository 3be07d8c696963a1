#include "operators.h"
#include "for_clang_tidy.h"

#include <octave/ov-typeinfo.h>

#include <array>
#include <utility>

#include "gpu_array.h"
#include "guard.h"
#include "matlab/arrayfun.h"
#include "matlab/indexing.h"
#include "values.h"

namespace weft::binding {
namespace {

using matlab::BinaryOp;
using matlab::UnaryOp;
using matlab::Value;
using matlab::Values;

constexpr std::array unary_operators{
    std::pair{octave_value::op_not, UnaryOp::not_},
    std::pair{octave_value::op_uplus, UnaryOp::uplus},
    std::pair{octave_value::op_uminus, UnaryOp::uminus},
    std::pair{octave_value::op_transpose, UnaryOp::transpose},
    std::pair{octave_value::op_hermitian, UnaryOp::ctranspose},
};

constexpr std::array binary_operators{
    std::pair{octave_value::op_add, BinaryOp::plus},
    std::pair{octave_value::op_sub, BinaryOp::minus},
    std::pair{octave_value::op_mul, BinaryOp::mtimes},
    std::pair{octave_value::op_div, BinaryOp::mrdivide},
    std::pair{octave_value::op_ldiv, BinaryOp::mldivide},
    std::pair{octave_value::op_pow, BinaryOp::mpower},
    std::pair{octave_value::op_el_mul, BinaryOp::times},
    std::pair{octave_value::op_el_div, BinaryOp::rdivide},
    std::pair{octave_value::op_el_ldiv, BinaryOp::ldivide},
    std::pair{octave_value::op_el_pow, BinaryOp::power},
    std::pair{octave_value::op_lt, BinaryOp::lt},
    std::pair{octave_value::op_le, BinaryOp::le},
    std::pair{octave_value::op_eq, BinaryOp::eq},
    std::pair{octave_value::op_ge, BinaryOp::ge},
    std::pair{octave_value::op_gt, BinaryOp::gt},
    std::pair{octave_value::op_ne, BinaryOp::ne},
    std::pair{octave_value::op_el_and, BinaryOp::and_},
    std::pair{octave_value::op_el_or, BinaryOp::or_},
};

template <class Table, class Key>
auto look_up(const Table& table, Key key) -> std::optional<typename Table::value_type::second_type> {
  for (const auto& [theirs, ours] : table) {
    if (theirs == key) return ours;
  }
  return std::nullopt;
}

octave_value borrow(const octave_base_value& value) { return {const_cast<octave_base_value*>(&value), true}; }

octave_value apply_unary(std::size_t row, const octave_base_value& a) {
  return guarded(
      [&] { return to_octave(unary(unary_operators[row].second, device_value(a)), Place::device); });
}

octave_value apply_binary(std::size_t row, const octave_value& a, const octave_value& b) {
  const auto& op = binary_operators[row];
  return with_host_fallback(
      "operator " + octave_value::binary_op_as_string(op.first),
      [&] { return to_octave(binary(op.second, to_value(a), to_value(b)), Place::device); },
      [&] { return upload_if_possible(octave::binary_op(op.first, gather(a), gather(b))); });
}

/// `++` and `--`, on a value that Octave has made unique.
template <BinaryOp Op>
void step(octave_base_value& a) {
  guarded([&] { set_device_value(a, matlab::to_device(binary(Op, device_value(a), Value::number(1)))); });
}

// Octave takes plain function pointers, so each operator needs a function of its own.

template <std::size_t... Row>
void install_unary(octave::type_info& types, std::index_sequence<Row...> /*rows*/) {
  (types.install_unary_op(unary_operators[Row].first, gpu_array_type_id(),
                          [](const octave_base_value& a) { return apply_unary(Row, a); }),
   ...);
}

template <std::size_t... Row>
void install_binary(octave::type_info& types, int left, int right, std::index_sequence<Row...> /*rows*/) {
  (types.install_binary_op(binary_operators[Row].first, left, right,
                           [](const octave_base_value& a, const octave_base_value& b) {
                             return apply_binary(Row, borrow(a), borrow(b));
                           }),
   ...);
}

/// Brackets in progress. Octave makes room for the result and inserts one part at a time; this collects
/// the parts instead, and joins them when the last arrives.
class Brackets final : public octave_base_value {
 public:
  static inline int id = -1;
  int type_id() const override { return id; }
  std::string type_name() const override { return "gpuArray brackets"; }
  bool is_defined() const override { return true; }
  dim_vector dims() const override { return dims_; }

  /// Takes over from the room, keeping what host parts have filled before a part of `height` rows.
  void begin(const octave_value& room, octave_idx_type row, octave_idx_type column, octave_idx_type height) {
    dims_ = room.dims();
    filled_rows_ = height == dims_(0) && column == 0 && !is_gpu_array(room) ? 0 : row;
    filled_columns_ = column;
    require_in_place(filled_rows_ + height <= dims_(0));
    if (is_gpu_array(room)) return;
    const Value filled = to_value(room.full_value());
    Values corner(dims_.ndims(), Value::colon());
    corner[0] = span(0, filled_rows_);
    if (filled_rows_ > 0) rows_.push_back(matlab::index(filled, corner));
    corner[0] = span(filled_rows_, height);
    corner[1] = span(0, column);
    parts_.push_back(matlab::index(filled, corner));
  }

  octave_value add(const octave_value& part) {
    parts_.push_back(to_value(part.full_value()));
    filled_columns_ += part.columns();
    if (filled_columns_ < dims_(1)) return {this, true};
    rows_.push_back(matlab::concatenate(std::exchange(parts_, {}), 1));
    filled_columns_ = 0;
    filled_rows_ += part.rows();
    require_in_place(filled_rows_ <= dims_(0));
    return filled_rows_ < dims_(0) ? octave_value(this, true)
                                   : to_octave(matlab::concatenate(rows_, 0), Place::device);
  }

 private:
  /// Octave leaves a 1x0 row out of the size but not out of the offsets, so later parts overrun the room.
  static void require_in_place(bool fits) {
    if (fits) return;
    matlab::raise(matlab::unsupported_id,
                  "Octave cannot put a 1x0 host row above gpuArrays in brackets; use vertcat");
  }

  static Value span(octave_idx_type skipped, octave_idx_type count) {
    return matlab::colon(Value::number(matlab::Extent(skipped + 1)),
                         Value::number(matlab::Extent(skipped + count)));
  }

  dim_vector dims_;
  octave_idx_type filled_rows_ = 0;
  octave_idx_type filled_columns_ = 0;
  Values rows_;
  Values parts_;
};

octave_value insert_part(const octave_base_value& room, const octave_base_value& part,
                         const ::Array<octave_idx_type>& at) {
  return guarded([&] {
    const bool begun = room.type_id() == Brackets::id;
    const octave_value holder = begun ? borrow(room) : octave_value(new Brackets);
    auto& brackets = static_cast<Brackets&>(*holder.internal_rep());
    if (!begun) brackets.begin(borrow(room), at(0), at(1), part.rows());
    return brackets.add(borrow(part));
  });
}

}  // namespace

std::optional<UnaryOp> to_unary(octave_value::unary_op op) { return look_up(unary_operators, op); }
std::optional<BinaryOp> to_binary(octave_value::binary_op op) { return look_up(binary_operators, op); }

void install_operators(octave::type_info& types) {
  const int gpu = gpu_array_type_id();
  const auto install_pair = [&](int left, int right) {
    install_binary(types, left, right, std::make_index_sequence<binary_operators.size()>());
    types.install_cat_op(left, right, insert_part);
  };

  const auto type_count = types.installed_type_names().numel();
  Brackets::id = types.register_type("gpuArray brackets", "gpuArray", octave_value(new Brackets));
  install_unary(types, std::make_index_sequence<unary_operators.size()>());
  types.install_non_const_unary_op(octave_value::op_incr, gpu, step<BinaryOp::plus>);
  types.install_non_const_unary_op(octave_value::op_decr, gpu, step<BinaryOp::minus>);
  for (int other = 0; other < type_count; ++other) {
    install_pair(gpu, other);
    if (other != gpu) install_pair(other, gpu);
    types.install_cat_op(Brackets::id, other, insert_part);
  }
}

}  // namespace weft::binding
