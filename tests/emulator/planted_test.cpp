// Faults planted in Weft's own kernels, to show that the other suites would notice them under the emulator.
#include <regex>

#include "emulator/fixture.h"
#include "gpu/watched_device.h"
#include "support/errors.h"
#include "weft/weft.h"

namespace weft::test {
namespace {

using testing::Each;
using testing::HasSubstr;

class Planted : public Emulated {
 protected:
  /// What `f` gives for a matrix of ones, once every match for `pattern` in its kernels is replaced.
  std::vector<float> result_of(Array (*f)(const Array&), const char* pattern, const char* replacement) {
    change_gpu();
    const DeviceScope real(Device("cuda:" + std::to_string(gpu)));
    WatchedDevice& device = WatchedDevice::make();
    device.edit = [=](std::string& source) {
      source = std::regex_replace(source, std::regex(pattern), replacement);
    };
    const DeviceScope watched(Device(*device.context));
    return f(from_host(std::vector(4096 * 64, 1.0F), {4096, 64})).to_vector<float>();
  }
};

Array column_sums(const Array& a) { return sum(a, {0}); }
Array doubled(const Array& a) { return a + a; }

TEST_F(Planted, MissingBarriersSpoilASum) {
  EXPECT_THAT(result_of(column_sums, "__syncthreads\\(\\)", "$&"), Each(4096));
  EXPECT_THAT(result_of(column_sums, "__syncthreads\\(\\)", ""), testing::Not(Each(4096)));
}

TEST_F(Planted, AMisalignedVectorLoadIsAnError) {
  constexpr const char* load = "(const uint4\\*\\))(buffer\\d+)";
  EXPECT_THAT(result_of(doubled, load, "$1($2 + 0)"), Each(2));
  EXPECT_THAT([&] { result_of(doubled, load, "$1($2 + 1)"); },
              fails_with(Code::device_failure, "CUDA_ERROR_MISALIGNED_ADDRESS"));
  EXPECT_THAT(violations(), HasSubstr("misaligned"));
}

TEST_F(Planted, AnOverrunIsAnError) {
  EXPECT_THAT([&] { result_of(doubled, "\\[cell\\]", "[cell + 1]"); },
              fails_with(Code::device_failure, "CUDA_ERROR_ILLEGAL_ADDRESS"));
  EXPECT_THAT(violations(), HasSubstr("out of bounds"));
}

}  // namespace
}  // namespace weft::test
