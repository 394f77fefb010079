#include "benchmarks/peer.hpp"

#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <stdexcept>

namespace serrate::detail::benchmarks {
namespace {

using catalog::Argument;
using catalog::Parameter;
using catalog::Role;
using catalog::Type;

constexpr Parameter integer{Role::scalar, Type::int64};

Peer mock_peer(const std::string& lines) {
  const std::string test = testing::UnitTest::GetInstance()->current_test_info()->name();
  const std::string path = test + ".peer";
  std::ofstream(path) << "awkward-cpp 59\nlibrary " SERRATE_MOCK_PEER "\n" << lines;
  return Peer(path);
}

std::function<void()> bound(const Peer& peer, const std::string& name,
                            const std::vector<Parameter>& parameters,
                            const std::vector<Argument>& arguments) {
  return peer.bind({name, "", {}, {}, {}}, {"", parameters, nullptr, nullptr, nullptr}, arguments);
}

TEST(Peer, ChoosesByTypeAndPassesFloatingScalars) {
  const Peer peer = mock_peer(
      "store_float32 store float32 scalar scalar\nstore_float64 store float64 scalar scalar\n");
  const auto store = [&](Type type, void* out) {
    return bound(peer, "store", {{Role::out, type}, integer, {Role::scalar, type}},
                 {{out, 2}, {nullptr, 0, 1}, {nullptr, 0, 0, 2.5}});
  };
  std::array<float, 2> floats{};
  std::array<double, 2> doubles{};
  store(Type::float32, floats.data())();
  store(Type::float64, doubles.data())();
  EXPECT_EQ(floats, (std::array{0.0F, 2.5F}));
  EXPECT_EQ(doubles, (std::array{0.0, 2.5}));
  EXPECT_FALSE(store(Type::int8, nullptr));
}

TEST(Peer, PassesTablesAndTwelveArgumentsAndThrowsFailures) {
  std::string line = "widest widest int64";
  std::vector<Parameter> parameters = {{Role::table_out, Type::int64}};
  Index sum = 0;
  Index product = 0;
  std::array<Extent, 2> rows = {{{&sum, 1}, {&product, 1}}};
  std::vector<Argument> arguments = {{rows.data(), 2}};
  for (const Index value : {1, 2, 4, 8, 16, 32, 64, 128, -3, 0, 7}) {
    line += " scalar";
    parameters.push_back(integer);
    arguments.push_back({nullptr, 0, value});
  }
  parameters[9].type = Type::int8;
  parameters[10].type = Type::boolean;
  const Peer peer = mock_peer(line + "\n");
  bound(peer, "widest", parameters, arguments)();
  EXPECT_EQ(sum, 255);
  EXPECT_EQ(product, -21);
  arguments[10].integer = 256;
  EXPECT_THROW(bound(peer, "widest", parameters, arguments)(), std::runtime_error);
}

TEST(Peer, RefusesAMissingSymbol) {
  EXPECT_THROW(mock_peer("absent absent scalar\n"), std::runtime_error);
}

}  // namespace
}  // namespace serrate::detail::benchmarks
