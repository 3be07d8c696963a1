#include "support/lru_cache.h"

#include <gmock/gmock.h>

#include <memory>

namespace weft::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pointee;

TEST(LruCache, DropsTheEntryThatWasUsedLongestAgo) {
  LruCache<int, char> cache(2);
  EXPECT_THAT(cache.insert(1, 'a'), IsEmpty());
  EXPECT_THAT(cache.insert(2, 'b'), IsEmpty());
  EXPECT_THAT(cache.find(1), Pointee('a'));
  EXPECT_THAT(cache.insert(3, 'c'), ElementsAre('b'));
  EXPECT_EQ(cache.find(2), nullptr);
  EXPECT_THAT(cache.insert(4, 'd'), ElementsAre('a'));
}

TEST(LruCache, LimitsTheWeightButKeepsTheNewestEntry) {
  LruCache<int, char> cache(100, 10);
  cache.insert(1, 'a', 4);
  EXPECT_THAT(cache.insert(2, 'b', 6), IsEmpty());
  EXPECT_THAT(cache.insert(3, 'c', 11), ElementsAre('a', 'b'));
  EXPECT_THAT(cache.find(3), Pointee('c'));
  EXPECT_THAT(cache.insert(4, 'd', 1), ElementsAre('c'));
}

TEST(LruCache, ReplacingOrTakingAnEntryFreesItsRoom) {
  LruCache<int, std::unique_ptr<char>> cache(2, 10);
  cache.insert(1, std::make_unique<char>('a'), 5);
  cache.insert(2, std::make_unique<char>('b'), 5);
  EXPECT_THAT(cache.insert(2, std::make_unique<char>('c'), 5), ElementsAre(Pointee('b')));
  EXPECT_THAT(cache.take(1), testing::Optional(Pointee('a')));
  EXPECT_EQ(cache.take(1), std::nullopt);
  EXPECT_THAT(cache.insert(3, std::make_unique<char>('d'), 5), IsEmpty());
}

}  // namespace
}  // namespace weft::test
