// Adopted memory and DLPack's tensors.
#include <sys/mman.h>
#include <unistd.h>
#include <weft/dlpack.h>
#include <weft/interop.h>

#include "interop/dlpack_versioned.h"
#include "runtime/backend.h"
#include "runtime/context.h"
#include "support/arrays.h"

namespace weft::test {
namespace {

using testing::ElementsAre;

/// A tensor that Weft made stands for any producer's, on any device.
class Produced {
 public:
  explicit Produced(const Array& a)
      : source_(to_dlpack(a)), tensor{source_->dl_tensor, this, count_deletion} {}
  Produced(const Produced&) = delete;
  ~Produced() { source_->deleter(source_); }

  /// No strides means row-major.
  DLManagedTensor* as(Shape shape, Shape strides = {}, std::size_t first = 0) {
    shape_ = std::move(shape);
    strides_ = std::move(strides);
    tensor.dl_tensor.ndim = static_cast<int>(shape_.size());
    tensor.dl_tensor.shape = shape_.data();
    tensor.dl_tensor.strides = strides_.empty() ? nullptr : strides_.data();
    tensor.dl_tensor.byte_offset = first * sizeof(double);
    return &tensor;
  }
  [[nodiscard]] void* memory() const { return tensor.dl_tensor.data; }
  void overwrite_first(double value) const {
    Device::current().context().backend().upload(memory(), 0, &value, sizeof value);
  }

 private:
  static void count_deletion(DLManagedTensor* self) {
    ++static_cast<Produced*>(self->manager_ctx)->deletions;
  }
  DLManagedTensor* source_;
  Shape shape_;
  Shape strides_;

 public:
  DLManagedTensor tensor;
  int deletions = 0;
};

TEST(Adopt, KeepsMemoryUntilTheLastExpressionAndOutOfThePool) {
  const Produced produced(counting({4}));
  int deletions = 0;
  Array a =
      adopt(produced.memory(), f64, {2, 2}, [&](void* memory) { deletions += memory == produced.memory(); });
  EXPECT_EQ(Borrow<const double>(a).native_memory(), produced.memory());
  const Array pending = a + 1;
  a = Array();
  EXPECT_EQ(deletions, 0);
  EXPECT_THAT(values(pending), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(deletions, 1);
  EXPECT_NE(Borrow<const double>(counting({4})).native_memory(), produced.memory());
}

TEST(Adopt, WritesInPlaceUnlessThePointerIsConst) {
  Produced produced(counting({3}));
  const auto keep = [](const void*) {};
  const void* const read_only = produced.memory();
  Array a = adopt(read_only, f64, {3}, keep);
  a(0) = 7.0;
  Array b = adopt(read_only, f64, {3}, keep);
  EXPECT_NE(Borrow<double>(b).native_memory(), read_only);
  EXPECT_THAT(values(a), ElementsAre(7, 1, 2));

  Array c = adopt(produced.memory(), f64, {3}, keep);
  c(range(1, 3)) = 8.0;
  EXPECT_THAT(values(from_dlpack(produced.tensor.dl_tensor)), ElementsAre(0, 8, 8));
}

TEST(Adopt, ARefusalLeavesTheMemoryWithTheCaller) {
  int deletions = 0;
  const auto count = [&](const void*) { ++deletions; };
  const Device host("reference");
  std::array<double, 2> data{};
  EXPECT_REFUSED(adopt(data.data(), {-2}, count, host), invalid_argument, "cannot be negative");
  EXPECT_REFUSED(adopt(static_cast<double*>(nullptr), {2}, count, host), invalid_argument, "null");
  void* const odd = reinterpret_cast<char*>(data.data()) + 4;
  EXPECT_REFUSED(adopt(odd, f64, {1}, count, host), invalid_argument, "not a multiple of 8");
  EXPECT_EQ(deletions, 0);
  EXPECT_EQ(adopt(static_cast<double*>(nullptr), {0, 3}, count).shape(), Shape({0, 3}));
  EXPECT_EQ(deletions, 1);
}

/// Numbers on pages between two that cannot be read, against its start or its end.
template <class T>
Array fenced(std::int64_t count, bool at_end) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t room = (static_cast<std::size_t>(count) * sizeof(T) + page - 1) / page * page;
  auto* const pages =
      static_cast<char*>(mmap(nullptr, room + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(pages + page, room, PROT_READ | PROT_WRITE);
  T* const data =
      at_end ? reinterpret_cast<T*>(pages + page + room) - count : reinterpret_cast<T*>(pages + page);
  for (std::int64_t k = 0; k < count; ++k) data[k] = static_cast<T>(static_cast<float>(k % 100));
  return adopt(data, {count}, [=](T*) { munmap(pages, room + 2 * page); });
}

template <class T>
void expect_no_stray_reads() {
  const std::int64_t n = 133;
  const std::vector<std::function<Array(const Array&)>> uses{
      [](const Array& a) { return a + a; },
      [](const Array& a) { return sum(a); },
      [](const Array& a) { return a(range(n - 1, -1, -1)); },
      [](const Array& a) { return a(range(0, n, 2)) + a(range(n - 1, -1, -2)); },
      [](const Array& a) { return a(eval(iota(n) + a.numel() / 1000)); },
      [](const Array& a) {
        const auto neighbours = [&](const Array& k) {
          Var total = a(k);
          when(k > 0, [&] { total += a(k - 1); });
          when(k < n - 1, [&] { total += a(k + 1); });
          return Array(total);
        };
        return arrayfun(neighbours, iota(n));
      }};
  for (const bool at_end : {false, true}) {
    const Array foreign = fenced<T>(n, at_end);
    const Array own = from_host(foreign.to_vector<T>());
    for (const auto& use : uses) {
      EXPECT_EQ(use(foreign).template to_vector<std::complex<double>>(),
                use(own).template to_vector<std::complex<double>>());
    }
  }
}

TEST(Adopt, KernelsReadNothingOutsideHostMemory) {
  if (!Device::current().context().backend().shares_host_memory()) GTEST_SKIP() << "it needs host pointers";
  expect_no_stray_reads<double>();
  expect_no_stray_reads<std::uint8_t>();
  expect_no_stray_reads<std::complex<float>>();

  // Large enough for the CPU to strip-mine the loop along its rows.
  for (const bool at_end : {false, true}) {
    const Array matrix = reshape(fenced<double>(1031 * 131, at_end), {1031, 131});
    EXPECT_EQ(values(sum(matrix, {1})), values(sum(from_host(values(matrix), {1031, 131}), {1})));
  }

  // This one is not aligned as FFTW likes, and the function strides through it, so it may be repacked.
  const Array foreign = reshape(fenced<double>(7 * 73, true), {7, 73});
  const Array own = from_host(values(foreign), {7, 73});
  EXPECT_EQ(values(abs(fft(foreign))), values(abs(fft(own))));
  EXPECT_EQ(values(sort(foreign)), values(sort(own)));
  const auto pairs = [](const Array& p) {
    return arrayfun([&](const Array& k) { return sum(p(all, k / 73) * p(all, k % 73)); }, iota(73 * 73));
  };
  EXPECT_EQ(values(pairs(foreign)), values(pairs(own)));
}

TEST(Dlpack, ExportDescribesColumnMajorMemoryThatNoArraySees) {
  Array a = counting({2, 3});
  void* const memory = Borrow<const double>(a).native_memory();
  const Produced shared(a);
  const DLTensor& tensor = shared.tensor.dl_tensor;
  EXPECT_THAT(Shape(tensor.shape, tensor.shape + tensor.ndim), ElementsAre(2, 3));
  EXPECT_THAT(Shape(tensor.strides, tensor.strides + tensor.ndim), ElementsAre(1, 2));
  EXPECT_EQ(tensor.dtype.code, kDLFloat);
  EXPECT_EQ(tensor.dtype.bits, 64);
  shared.overwrite_first(9);
  EXPECT_THAT(values(a), ElementsAre(0, 1, 2, 3, 4, 5));

  const Array back = from_dlpack(to_dlpack(std::move(a)));
  EXPECT_EQ(Borrow<const double>(back).native_memory(), memory);
  EXPECT_EQ(back.device(), Device::current());
}

TEST(Dlpack, EveryTypeAndEdgeShapeMakesTheRoundTrip) {
  for (const DType type : {boolean, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64, c64, c128}) {
    const Array back = from_dlpack(to_dlpack(cast(Array(1), type)));
    EXPECT_EQ(back.dtype(), type);
    EXPECT_EQ(back.rank(), 0);
    EXPECT_EQ(back.item<std::complex<double>>(), 1.0);
  }
  EXPECT_EQ(from_dlpack(to_dlpack(zeros({3, 0, 2}))).shape(), Shape({3, 0, 2}));
}

TEST(Dlpack, ImportFollowsAnyStrides) {
  Produced produced(counting({12}));
  const Array rows = from_dlpack(produced.as({2, 3}));
  EXPECT_EQ(rows.shape(), Shape({2, 3}));
  EXPECT_THAT(values(rows), ElementsAre(0, 3, 1, 4, 2, 5));
  EXPECT_THAT(values(from_dlpack(produced.as({2, 2}, {4, 2}, 1))), ElementsAre(1, 5, 3, 7));
  EXPECT_THAT(values(from_dlpack(produced.as({2, 2}, {-1, -5}, 11))), ElementsAre(11, 10, 6, 5));
  EXPECT_THAT(values(from_dlpack(produced.as({2, 2}, {0, 1}, 3))), ElementsAre(3, 3, 4, 4));
  EXPECT_THAT(values(from_dlpack(produced.as({1, 3}, {INT64_MIN, 1}, 2))), ElementsAre(2, 3, 4));
  EXPECT_EQ(produced.deletions, 5);
}

TEST(Dlpack, ImportNeverWritesToTheProducerAndACopyIgnoresIt) {
  Produced produced(counting({4}));
  Array a = from_dlpack(&produced.tensor);
  EXPECT_EQ(Borrow<const double>(a).native_memory(), produced.memory());
  a(0) = 7.0;
  EXPECT_EQ(produced.deletions, 1);

  const Array dense = from_dlpack(produced.tensor.dl_tensor);
  const Array strided = from_dlpack(produced.as({2, 2})->dl_tensor);
  produced.overwrite_first(9);
  EXPECT_THAT(values(dense), ElementsAre(0, 1, 2, 3));
  EXPECT_THAT(values(strided), ElementsAre(0, 2, 1, 3));
  EXPECT_EQ(produced.deletions, 1);
}

// The offsets and flags that DLPack 1 fixes.
static_assert(offsetof(DLManagedTensorVersioned, deleter) == 16 &&
              offsetof(DLManagedTensorVersioned, flags) == 24 &&
              offsetof(DLManagedTensorVersioned, dl_tensor) == 32);
constexpr std::uint64_t read_only = 1;
constexpr std::uint64_t is_copied = 2;

TEST(Dlpack, AVersionedExportSaysWhetherItWasCopied) {
  Array a = counting({2, 3});
  void* const memory = Borrow<const double>(a).native_memory();
  DLManagedTensorVersioned* const copied = to_dlpack_versioned(a);
  EXPECT_EQ(copied->version.major, 1);
  EXPECT_EQ(copied->flags, is_copied);
  EXPECT_NE(copied->dl_tensor.data, memory);
  EXPECT_THAT(values(from_dlpack_versioned(copied)(1, all)), ElementsAre(1, 3, 5));

  DLManagedTensorVersioned* const moved = to_dlpack_versioned(std::move(a));
  EXPECT_EQ(moved->flags, 0);
  EXPECT_EQ(moved->dl_tensor.data, memory);
  moved->deleter(moved);
}

TEST(Dlpack, AReadOnlyExportSharesMemoryAndKeepsItsValues) {
  Array a = counting({4});
  DLManagedTensorVersioned* const tensor = to_dlpack_read_only(a);
  EXPECT_EQ(tensor->flags, read_only);
  EXPECT_EQ(tensor->dl_tensor.data, Borrow<const double>(a).native_memory());
  a(0) = 7.0;
  a = eval(a + 1);
  EXPECT_THAT(values(a), ElementsAre(8, 2, 3, 4));
  EXPECT_THAT(values(from_dlpack_versioned(tensor)), ElementsAre(0, 1, 2, 3));
}

TEST(Dlpack, AReadOnlyImportIsNeverWrittenNorLentForWriting) {
  const Produced produced(counting({4}));
  int deletions = 0;
  const auto count = [](DLManagedTensorVersioned* self) { ++*static_cast<int*>(self->manager_ctx); };
  DLManagedTensorVersioned tensor{{1, 3}, &deletions, count, read_only, produced.tensor.dl_tensor};
  Array assigned = from_dlpack_versioned(&tensor);
  EXPECT_EQ(Borrow<const double>(assigned).native_memory(), produced.memory());
  assigned(0) = 7.0;
  Array borrowed = from_dlpack_versioned(&tensor);
  EXPECT_NE(Borrow<double>(borrowed).native_memory(), produced.memory());
  DLManagedTensor* const passed_on = to_dlpack(from_dlpack_versioned(&tensor));
  EXPECT_NE(passed_on->dl_tensor.data, produced.memory());
  passed_on->deleter(passed_on);
  EXPECT_THAT(values(from_dlpack(tensor.dl_tensor)), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(deletions, 3);

  tensor.version = {2, 0};
  EXPECT_REFUSED(from_dlpack_versioned(&tensor), unsupported, "DLPack 2.0");
  EXPECT_REFUSED(from_dlpack_versioned(nullptr), invalid_argument, "null");
  EXPECT_EQ(deletions, 3);
}

TEST(Dlpack, RefusesWhatItCannotRead) {
  Produced produced(counting({4}));
  DLTensor& tensor = produced.tensor.dl_tensor;
  EXPECT_REFUSED(from_dlpack(nullptr), invalid_argument, "null");
  EXPECT_REFUSED(from_dlpack(produced.as({-1})), invalid_argument, "negative");
  EXPECT_REFUSED(from_dlpack(produced.as({3}, {INT64_MAX})), invalid_argument, "larger than any memory");
  EXPECT_REFUSED(from_dlpack(produced.as(Shape(33, 1))), invalid_argument, "33 axes");
  produced.as({4});
  tensor.dtype.lanes = 2;
  EXPECT_REFUSED(from_dlpack(&produced.tensor), unsupported, "2 lanes");
  tensor.dtype = {kDLFloat, 16, 1};
  EXPECT_REFUSED(from_dlpack(&produced.tensor), unsupported, "16 bits");
  tensor.dtype.bits = 64;
  tensor.device.device_type = kDLVulkan;
  EXPECT_REFUSED(from_dlpack(&produced.tensor), unsupported, "no device");
  EXPECT_EQ(produced.deletions, 0);
}

}  // namespace
}  // namespace weft::test
