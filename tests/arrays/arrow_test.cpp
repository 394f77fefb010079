// What pyarrow cannot show: a GPU's arrays, odd producers, and damaged files under sanitizers.
#include <gtest/gtest.h>
#include <nanoarrow/nanoarrow_device.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <nanoarrow/nanoarrow.hpp>

#include <serrate/arrays/operations.hpp>
#include <serrate/arrow.hpp>

#include "text.hpp"

namespace {

using namespace serrate;
using Item = Maybe<List<Tuple<Maybe<bool>, String, float>>>;

Array<Item> sample() {
  using List = Array<Item>::Value::value_type;
  return {List{{true, "one", 1}, {std::nullopt, "", 2}}, std::nullopt, List{{false, "three", 3}}};
}

struct Schema : ArrowSchema {
  Schema() : ArrowSchema{} {}
  ~Schema() { release(this); }
};

#if defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
TEST(Arrow, ADeviceArrayIsRefused) {
  ArrowSchema schema{};
  ArrowDeviceArray exported{};
  EXPECT_REFUSED(to_arrow(sample(), &schema, &exported),
                 "serrate::to_arrow: of GPUs, only CUDA's can export to a device array");
}
#else
TEST(Arrow, ADeviceArrayStaysWhereItIs) {
  const Array<Item> array = sample();
  Schema schema;
  ArrowDeviceArray exported{};
  to_arrow(array, &schema, &exported);
  const void* const numbers = exported.array.children[0]->children[2]->buffers[1];
  EXPECT_EQ(exported.array.null_count, 1);
  const Array<Item> back = from_arrow<Item>(&schema, &exported);
  EXPECT_EQ(exported.array.release, nullptr);
  EXPECT_EQ(back.to_vector(), array.to_vector());
  Schema same;
  to_arrow(back, &same, &exported);
  EXPECT_EQ(exported.array.children[0]->children[2]->buffers[1], numbers);

  exported.device_type = ARROW_DEVICE_METAL;
  exported.device_id = 3;
  EXPECT_REFUSED(
      from_arrow<Item>(&schema, &exported),
      "serrate::from_arrow: the array is on device 3 of type 8, and the workspace is not");
  EXPECT_REFUSED(from_arrow<Item>(&schema, &exported),
                 "serrate::from_arrow: the array is released");
}

TEST(Arrow, ADeviceArrayIsUtf8OnlyIfItsStringsAre) {
  const auto format_of = [](const Array<String>& strings) {
    Schema schema;
    ArrowDeviceArray exported{};
    to_arrow(strings, &schema, &exported);
    EXPECT_EQ(from_arrow<String>(&schema, &exported).to_vector(), strings.to_vector());
    return std::string(schema.format);
  };
  EXPECT_EQ(format_of({"\xc3\xa9", ""}), "U");
  EXPECT_EQ(format_of({"\xc3", "\xa9"}), "Z");
  EXPECT_EQ(format_of({std::string(100'000, 'a') + '\xff'}), "Z");
}
#endif

TEST(Arrow, AMisalignedBufferIsCopied) {
  Schema schema;
  ArrowArray exported{};
  to_arrow(Array<std::int16_t>{0, 0}, &schema, &exported);
  alignas(8) const std::array<std::uint8_t, 5> bytes{0, 1, 1, 2, 2};
  exported.buffers[1] = bytes.data() + 1;
  EXPECT_EQ(text(from_arrow<std::int16_t>(&schema, &exported)), "[257, 514]");
}

TEST(Arrow, AnArrayMustFitItsSchema) {
  Schema lists;
  Schema numbers;
  ArrowArray exported{};
  to_arrow(Array<List<int>>{{1, 2}, {3}}, &lists, &exported);
  exported.children[0]->length = 2;
  EXPECT_REFUSED(
      from_arrow<List<int>>(&lists, &exported),
      "serrate::from_arrow: its offsets are negative, decrease or leave the content (list 1)");
  to_arrow(Array<int>{1}, &numbers, &exported);
  EXPECT_REFUSED(
      from_arrow<List<int>>(&lists, &exported),
      "serrate::from_arrow: the array does not have the parts that its schema describes");
}

TEST(Arrow, AnArraysPointersAreCheckedBeforeTheyAreFollowed) {
  using Record = Tuple<int, int>;
  const auto refusal = [](void (*spoil)(ArrowArray&)) {
    Schema schema;
    ArrowArray exported{};
    to_arrow(Array<Record>{{1, 2}}, &schema, &exported);
    ArrowArray field = *exported.children[1];
    spoil(field);
    std::array fields{exported.children[0], &field};
    ArrowArray spoilt = exported;
    spoilt.children = fields.data();
    spoilt.release = [](ArrowArray* self) { self->release = nullptr; };
    std::string error = error_of([&] { return from_arrow<Record>(&schema, &spoilt); });
    exported.release(&exported);
    return error;
  };
  const std::string words =
      "serrate::from_arrow: field \"1\": the array does not have the parts that its schema "
      "describes";
  EXPECT_EQ(refusal([](ArrowArray&) {}), "no error");
  EXPECT_EQ(refusal([](ArrowArray& field) { field.buffers = nullptr, field.n_buffers = 0; }),
            words);
  EXPECT_EQ(refusal([](ArrowArray& field) { field.dictionary = &field; }), words);
  EXPECT_EQ(refusal([](ArrowArray& field) { field.length = INT64_MAX; }),
            "serrate::from_arrow: an array claims 9223372036854775807 items from offset 0");
}

TEST(Arrow, TextEndsAtTheLastOffsetOfItsWholeArray) {
  Schema schema;
  ArrowArray exported{};
  to_arrow(Array<List<String>>{{"a"}, {"b"}}, &schema, &exported);
  const std::array<Index, 3> offsets{0, 100'000, 2};
  exported.children[0]->buffers[1] = offsets.data();
  exported.length = 1;
  EXPECT_REFUSED(from_arrow<List<String>>(&schema, &exported),
                 "serrate::from_arrow: items: its offsets are negative, decrease or leave the "
                 "content (list 0)");
}

TEST(Arrow, NullRowsAreRefusedCountedOrNot) {
  const std::uint8_t validity = 0b1110;
  const auto read = [](Index null_count, const void* bits, Index offset) {
    ArrowSchema schema{};
    ArrowArray batch{};
    to_arrow(Array<Tuple<int>>{{1}, {2}, {3}, {4}}, &schema, &batch);
    batch.null_count = null_count;
    batch.buffers[0] = bits;
    batch.offset = offset;
    batch.length = 3;
    nanoarrow::UniqueArrayStream stream;
    nanoarrow::VectorArrayStream(&schema, &batch).ToArrayStream(stream.get());
    return text(ArrowTable(stream.get()).column<int>("0"));
  };
  const std::string words = "serrate::ArrowTable: batch 0: it has null rows";
  EXPECT_REFUSED(read(1, &validity, 0), words);
  EXPECT_REFUSED(read(-1, &validity, 0), words);
  EXPECT_EQ(read(-1, &validity, 1), "[2, 3, 4]");
  EXPECT_EQ(read(-1, nullptr, 0), "[1, 2, 3]");
  EXPECT_REFUSED(read(-1, &validity, -9),
                 "serrate::ArrowTable: batch 0: it has a wrong length or offset");
}

TEST(Arrow, NullItemsAreFoundCountedOrNot) {
  Schema schema;
  ArrowArray exported{};
  to_arrow(Array<Maybe<int>>{1, std::nullopt}, &schema, &exported);
  exported.null_count = -1;
  EXPECT_EQ(text(from_arrow<Maybe<int>>(&schema, &exported)), "[1, None]");
}

class ArrowFile : public testing::Test {
 protected:
  ~ArrowFile() override { std::filesystem::remove(path); }

  [[nodiscard]] std::string contents() const {
    return text(std::ifstream(path, std::ios::binary).rdbuf());
  }

  const std::filesystem::path path = testing::TempDir() + std::to_string(getpid()) + ".arrow";
};

TEST_F(ArrowFile, SurvivesAWriteThatFails) {
  write_arrow(path, {{"x", sample()}, {"y", Array<int>{1, 2, 3}}});
  EXPECT_THROW(write_arrow(path, {{"x", sample()}, {"y", Array<int>{1}}}), ArrayError);
  const ArrowTable table(path);
  EXPECT_EQ(table.names(), std::vector<std::string>({"x", "y"}));
  EXPECT_EQ(table.column<Item>("x").to_vector(), sample().to_vector());
}

TEST_F(ArrowFile, SurvivesALimitOnItsSize) {
  write_arrow(path, {{"x", sample()}});
  const std::string whole = contents();
  const std::vector<ArrowColumn> large{{"x", Array<int>(std::vector<int>(100'000))}};
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit low{10'000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &low);
  const std::string error = error_of([&] { write_arrow(path, large); });
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(error, "serrate::write_arrow: " + path.string() + ": File too large");
  EXPECT_EQ(contents(), whole);
}

TEST_F(ArrowFile, HasOnlyNamesInUtf8) {
  using namespace std::string_literals;
  for (const std::string& name : {"caf\xe9"s, "a\0b"s}) {
    EXPECT_REFUSED(
        write_arrow(path, {{"caf\xc3\xa9", sample()}, {name, sample()}}),
        "serrate::write_arrow: " + path.string() + ": name 1 has a zero byte or is not UTF-8");
  }
  EXPECT_FALSE(exists(path));
}

TEST_F(ArrowFile, KeepsItsPermissionsWhenReplaced) {
  const auto own = std::filesystem::perms::owner_read | std::filesystem::perms::owner_write;
  write_arrow(path, {{"x", sample()}});
  std::filesystem::permissions(path, own);
  write_arrow(path, {{"y", sample()}});
  EXPECT_EQ(std::filesystem::status(path).permissions(), own);
}

TEST_F(ArrowFile, IsReadAsItWasWhenOpened) {
  write_arrow(path, {{"x", Array<int>{1}}});
  const ArrowTable replaced(path);
  write_parquet(path, {{"x", Array<int>{2}}});
  const ArrowTable changed(path);
  std::ofstream(path, std::ios::app) << "more";
  EXPECT_EQ(text(replaced.column<int>("x")), "[1]");
  EXPECT_REFUSED(changed.column<int>("x"),
                 "serrate::ArrowTable: " + path.string() +
                     ", column \"x\": the file has changed since it was opened");
}

struct Jet {
  float pt;
  Maybe<int> charge;
  static constexpr const char* field_names[] = {"pt", "charge"};
};

struct Hit {
  std::array<float, 2> position;
  bool good;
};

TEST(ArrowFiles, OfRelease010StillOpen) {
  const std::filesystem::path folder = SERRATE_RELEASED_FILES;
  const ArrowTable mixed(folder / "mixed.arrow");
  EXPECT_EQ(mixed.column<Item>("x").to_vector(), sample().to_vector());
  EXPECT_EQ(text(mixed.column<List<Jet>>("jets")),
            "[[{pt: 1.5, charge: 1}, {pt: 2.5, charge: None}], [], [{pt: 3.5, charge: -1}]]");
  EXPECT_EQ(text(mixed.column<List<std::uint16_t>>("narrow")), "[[7, 8], [], [9]]");
  EXPECT_EQ(text(mixed.column<Hit>("hits")), "[([1, 2], true), ([3, 4], false), ([5, 6], true)]");
  EXPECT_EQ(text(mixed.column<String>("caf\xe9")), "[\"\xff\xfe\", \"\", \"\xc3\"]");
  EXPECT_EQ(text(mixed.column<List<List<double>>>("nothing")), "[[], [], []]");
  const ArrowTable no_rows(folder / "no_rows.arrow");
  EXPECT_EQ(no_rows.column<Item>("x").size() + no_rows.column<String>("words").size(), 0);
  EXPECT_TRUE(ArrowTable(folder / "no_columns.arrow").names().empty());
}

TEST_F(ArrowFile, GivesAnErrorOrAValidArrayWhenDamaged) {
  write_arrow(path, {{"x", sample()}});
  const std::string whole = contents();
  std::size_t errors = 0;
  for (std::size_t place = 0; place < whole.size(); ++place) {
    for (const char byte : {'\0', '\x20', '\xff'}) {
      std::string damaged = whole;
      damaged[place] = byte;
      std::fstream(path, std::ios::binary | std::ios::in | std::ios::out) << damaged;
      const auto read = [&] {
        return ArrowTable(path).column<Item, Kokkos::DefaultHostExecutionSpace>("x").to_vector();
      };
      const std::string error = error_of(read);
      if (error == "no error") continue;
      EXPECT_NE(error.find(path.string()), std::string::npos) << error;
      ++errors;
    }
  }
  EXPECT_GT(errors, whole.size() / 2);
}

}  // namespace
