#include "subscripts.h"

#include <algorithm>
#include <cstdlib>

#include "vectors.h"
#include "weft/create.h"
#include "weft/frontend/updates.h"

namespace weft::r {
namespace {

struct Selection {
  std::vector<frontend::Choice> choices;
  std::int64_t count = 1;
  /// Whether an axis of extent 1 is left out.
  bool drop = true;

  void add(const Progression& positions, std::int64_t extent) {
    frontend::Choice& choice = choices.emplace_back();
    count *= positions.count;
    if (positions.count == 1 && drop) {
      choice.list.emplace(positions.first - 1);
    } else if (positions.count != extent || positions.step != 1) {
      choice.span.emplace(Progression{positions.first - 1, positions.count, positions.step}.span());
    }
  }

  void add(std::vector<std::int64_t> positions) {
    count *= std::ssize(positions);
    for (std::int64_t& position : positions) --position;
    choices.emplace_back().list.emplace(from_host(positions));
  }
};

/// What negative subscripts leave, if they take positions only off the ends, as `-1` and `-c(1, n)` do.
std::optional<Progression> left_by(SEXP index, const std::optional<Progression>& even, std::int64_t extent) {
  std::int64_t first = 1;
  std::int64_t last = extent;
  if (even && std::abs(even->step) == 1) {
    const auto [low, high] = std::minmax({-even->first, -even->last()});
    if (low < 1 || (low > 1 && high != extent)) return std::nullopt;
    (low == 1 ? first : last) = low == 1 ? high + 1 : low - 1;
  } else {
    std::optional<std::vector<std::int64_t>> omitted = whole_numbers_of(index);
    if (!omitted) return std::nullopt;
    std::ranges::sort(*omitted, std::greater());
    for (auto next = omitted->begin(); next != omitted->end() && -*next == first; ++next) ++first;
    for (; std::ssize(*omitted) >= first && -omitted->back() == last; omitted->pop_back()) --last;
    if (std::ssize(*omitted) >= first) return std::nullopt;
  }
  return first <= last ? std::optional(Progression{first, last - first + 1, 1}) : std::nullopt;
}

bool add_subscript(Selection& selection, SEXP index, std::int64_t extent) {
  if (!is_bare_vector(index) || XLENGTH(index) == 0 || extent == 0) return false;
  if (TYPEOF(index) == LGLSXP) {
    if (XLENGTH(index) != 1 || Rf_asLogical(index) != TRUE) return false;
    selection.add({1, extent, 1}, extent);
    return true;
  }
  if (TYPEOF(index) == CPLXSXP) return false;
  const auto is_inside = [extent](std::int64_t position) { return position >= 1 && position <= extent; };
  std::optional<Progression> even = progression_of(index);
  if (Rf_asReal(index) < 0) {
    even = left_by(index, even, extent);
  } else if (!even) {
    std::optional<std::vector<std::int64_t>> positions = whole_numbers_of(index);
    if (!positions || !std::ranges::all_of(*positions, is_inside)) return false;
    // Positions may repeat, so this product is not bounded by the array's length.
    if (std::ssize(*positions) > R_XLEN_T_MAX / std::max(selection.count, extent)) return false;
    selection.add(std::move(*positions));
    return true;
  }
  if (!even || !is_inside(even->first) || !is_inside(even->last())) return false;
  if (even->count > R_XLEN_T_MAX / selection.count) return false;
  selection.add(*even, extent);
  return true;
}

std::optional<Selection> selection_of(SEXP x, SEXP subscripts, bool drop) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  const int count = Rf_length(subscripts);
  if (count == 0 || Rf_length(dim) == 1 || (count > 1 && count != Rf_length(dim))) return std::nullopt;
  Selection selection{.choices = {}, .drop = drop || count == 1};
  selection.choices.reserve(count);
  for (int axis = 0; axis < count; ++axis) {
    const std::int64_t extent = count == 1 ? XLENGTH(x) : INTEGER_ELT(dim, axis);
    if (!add_subscript(selection, VECTOR_ELT(subscripts, axis), extent)) return std::nullopt;
  }
  return selection;
}

}  // namespace

SEXP subset(SEXP x, SEXP subscripts, bool drop) {
  const std::optional<Selection> selection = selection_of(x, subscripts, drop);
  return selection ? to_r(frontend::chosen(from_r(x).array, selection->choices)) : R_NilValue;
}

SEXP with_subset(SEXP x, SEXP subscripts, SEXP value, bool replaces_variable) {
  const Type type = type_of(x);
  const bool is_plain = Rf_isObject(value) == FALSE;
  const bool narrows = type == Type::single && is_plain && type_of(value) == Type::real;
  if (type_of(value) > type && !narrows) return R_NilValue;
  std::optional<Selection> selection = selection_of(x, subscripts, true);
  if (!selection || (XLENGTH(value) != 1 && XLENGTH(value) != selection->count)) return R_NilValue;
  const Array given = stored_as(narrows ? from_r(value, type) : from_r(value).array, type);
  return edited(x, replaces_variable, [choices = std::move(selection->choices), given](Array& target) {
    frontend::replace(target, choices, given);
  });
}

}  // namespace weft::r
