// What the builtins on matrices share.
#pragma once
#include "matlab/builtins/shared_rules.h"

namespace weft::matlab::library {

void add_divisions(std::vector<Builtin>& table);
void add_factorisations(std::vector<Builtin>& table);
void add_pages(std::vector<Builtin>& table);
void add_transforms(std::vector<Builtin>& table);

inline constexpr std::string_view sometimes_scalar = "of a scalar for some elements and a matrix for others";

/// The elements in a type, on two axes.
[[nodiscard]] Array matrix(const Call& call, const Value& a, DType type);
/// The first argument, in its floating type.
[[nodiscard]] Array square_matrix(const Call& call);
void demand_floating(const Call& call);
/// Raises the operator's error unless two extents of its arguments are equal.
void demand_conformant(const Call& call, const char* symbol, const Extent& a, const Extent& b);
/// Refuses arguments that differ from element to element of a kernel.
void demand_whole(const Call& call);

/// Of a square matrix: Inf throughout if it is singular.
[[nodiscard]] Array inverse_of(const Call& call, const Array& a);

}  // namespace weft::matlab::library
