// The fields of errors, and the messages that each language makes of them.
#include <limits>

#include "support/arrays.h"
#include "weft/error_fields.h"

namespace weft::test {
namespace {

using detail::ErrorFields;
using detail::Problem;
using detail::Remedy;
using testing::ElementsAre;
using testing::EndsWith;

template <class Work>
Error error_of(const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    return error;
  }
  return {Code::internal, "there was no error"};
}

/// The message in a language that counts from 1, without the line.
std::string from_one(ErrorFields fields) {
  fields.line = 0;
  return word_error(fields, {.origin = 1, .axis = "dimension", .advice = [](Remedy) { return "ask"; }});
}

TEST(ErrorFields, LocateAnIndexThatIsOutOfBounds) {
  const Array m = zeros({2, 3});
  const auto next_column = [&](const Array& j) { return m(0, j + 1); };
  const std::uint32_t line = std::source_location::current().line() - 1;
  const Error error = error_of([&] { return arrayfun(next_column, iota(5)); });
  const ErrorFields& fields = error.fields();
  EXPECT_EQ(fields.problem, Problem::out_of_bounds);
  EXPECT_EQ(fields.index, 3);
  EXPECT_EQ(fields.extent, 3);
  EXPECT_EQ(fields.axis, 1);
  EXPECT_EQ(fields.element, 2);
  EXPECT_THAT(fields.file, EndsWith("error_test.cpp"));
  EXPECT_EQ(fields.line, line);
  EXPECT_EQ(error.what(), fields.operation +
                              ": index 3 is out of bounds for axis 1, whose extent is 3 (element 2, at " +
                              fields.file + ":" + std::to_string(line) + ")");
  EXPECT_THAT(from_one(fields),
              EndsWith(": index 4 is out of bounds for dimension 2, whose extent is 3 (element 3)"));
}

TEST(ErrorFields, TheLargestIndexDoesNotWrapWhenCountedFromOne) {
  EXPECT_EQ(from_one({.problem = Problem::out_of_bounds,
                      .index = std::numeric_limits<std::int64_t>::max(),
                      .extent = 2}),
            "index 9223372036854775808 is out of bounds for an array of 2 elements");
}

TEST(ErrorFields, HoldTheShapesThatDoNotConcatenate) {
  const ErrorFields fields = error_of([] { return concatenate({zeros({2, 3}), zeros({2, 4})}, 0); }).fields();
  EXPECT_THAT(fields.shapes, ElementsAre(ElementsAre(2, 3), ElementsAre(2, 4)));
  EXPECT_EQ(from_one(fields),
            "concatenate: shapes {2, 3} and {2, 4} differ along dimension 2, and may differ only along "
            "dimension 1");
}

TEST(ErrorFields, HoldTheExtentsThatAKernelCouldNotBroadcast) {
  const auto add = [](const Array& n) { return sum(iota(2) + iota(n + 1)); };
  const ErrorFields fields = error_of([&] { return arrayfun(add, iota(3)); }).fields();
  EXPECT_THAT(fields.extents, ElementsAre(2, 3));
  EXPECT_THAT(from_one(fields), EndsWith("extents 2 and 3 along dimension 1 do not broadcast (element 3)"));
}

TEST(ErrorFields, LeaveTheAdviceToTheLanguage) {
  const Error error = error_of([] { return max(iota(0)); });
  EXPECT_EQ(error.fields().remedy, Remedy::test_for_empty);
  EXPECT_THAT(error.what(),
              testing::StartsWith("max: there are no elements to choose from; test numel(a) first"));
  EXPECT_EQ(from_one(error.fields()), "max: there are no elements to choose from; ask");
}

TEST(ErrorFields, AMessageOfTheUsersStaysAsItIs) {
  const Error error(Code::unsupported, "{} (element 0)");
  EXPECT_STREQ(error.what(), "{} (element 0)");
  EXPECT_EQ(from_one(error.fields()), "{} (element 0)");
}

}  // namespace
}  // namespace weft::test
