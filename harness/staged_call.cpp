// A call's buffers lie in one block, with poisoned gaps between them. A small call is put together
// on the host and crosses to the space and back in one copy each, which also shows stray writes.
#include <algorithm>
#include <cstring>
#include <stdexcept>

#include <serrate/harness/memory.hpp>
#include <serrate/harness/space.hpp>

namespace serrate::detail::harness {
namespace {

constexpr std::size_t largest_small_call = std::size_t{1} << 20;

/// One row of one argument.
struct Placement {
  std::size_t parameter;
  std::size_t row;
  Role role;
  Type type;
  Index size;
  const Buffer* source;          ///< Valid only while the call is being staged.
  std::size_t shift;             ///< The bytes by which it is misaligned.
  std::size_t offset = 0;        ///< In the shared block.
  std::byte* address = nullptr;  ///< Null if it is empty, as an empty container's is.

  [[nodiscard]] std::size_t bytes() const { return catalog::size_of(type) * size; }
};

/// Each in/out buffer is followed by a copy that keeps its first values, in the role of an input.
std::vector<Placement> placements_of(const Call& call, const Mode& mode) {
  std::vector<Placement> all;
  for (std::size_t k = 0; k < call.values.size(); ++k) {
    const auto [role, type] = call.specialisation->parameters[k];
    if (role == Role::scalar) continue;
    for (std::size_t number = 0; number < call.values[k].rows.size(); ++number) {
      const Buffer& row = call.values[k].rows[number];
      const Index size = row.size();
      const Index items = mode.misaligned ? 1 + (size + count_of(all) * (size / 7)) % 7 : 0;
      all.push_back({k, number, role, type, size, &row, catalog::size_of(type) * items});
      if (role == Role::in_out) all.push_back({k, number, Role::in, type, size, &row, 0});
    }
  }
  return all;
}

}  // namespace

struct StagedCall::State {
  Space& space;
  Memory& memory;
  const Kernel& kernel;
  const Specialisation& specialisation;
  Mode mode;
  std::vector<Placement> placements;
  Placement* owner = nullptr;  ///< The first of two that overlap.
  Placement* guest = nullptr;  ///< The second, which has no memory of its own.
  Memory::Block shared{};
  std::vector<Memory::Block> separate{};
  std::vector<std::byte> image{};  ///< The shared block as it was uploaded, if the call is small.
  std::vector<std::vector<Extent>> extents{};
  std::vector<catalog::Argument> arguments{};

  Placement* placement_of(const Overlap::Row& wanted) {
    return &*std::ranges::find_if(placements, [&](const Placement& place) {
      return place.parameter == wanted.parameter && place.row == wanted.row;
    });
  }

  void share(const Overlap& overlap) {
    owner = placement_of(overlap.first);
    guest = placement_of(overlap.second);
    guest->shift = overlap.shift;
  }

  /// The bytes that a placement needs, with those of its guest.
  [[nodiscard]] std::size_t room(const Placement& place) const {
    if (&place == guest) return 0;
    return &place == owner ? std::max(place.bytes(), guest->shift + guest->bytes()) : place.bytes();
  }

  /// Gives each placement but a guest its address, and returns the bytes of the shared block used.
  std::size_t allocate() {
    if (memory.exact()) {
      for (Placement& place : placements) {
        if (room(place) == 0) continue;
        separate.push_back(memory.allocate(place.shift + room(place)));
        place.address = separate.back().data.get() + place.shift;
      }
      return 0;
    }
    std::size_t end = Memory::alignment;
    for (Placement& place : placements) {
      place.offset = end + place.shift;
      end = ((place.offset + room(place)) / Memory::alignment + 2) * Memory::alignment;
    }
    shared = memory.borrow(end);
    for (Placement& place : placements) {
      if (room(place) > 0) place.address = shared.data.get() + place.offset;
    }
    return end;
  }

  void write(const Placement& place) {
    if (image.empty()) return memory.upload(place.address, place.source->data(), place.bytes());
    std::copy_n(place.source->data(), place.bytes(), image.data() + place.offset);
  }

  void upload(std::size_t used) {
    if (guest != nullptr) {
      guest->offset = owner->offset + guest->shift;
      guest->address = owner->address + guest->shift;
    }
    if (used <= largest_small_call) image.assign(used, std::byte{mode.poison});
    for (const Placement& place : placements) {
      if (image.empty() && !is_read(place.role)) {
        memory.fill(place.address, mode.poison, place.bytes());
      }
    }
    for (const Placement& place : placements) {
      if (is_read(place.role) && &place != guest) write(place);
    }
    if (guest != nullptr && is_read(guest->role)) write(*guest);
    memory.upload(shared.data.get(), image.data(), image.size());
  }

  void make_arguments(const Call& call) {
    extents.resize(call.values.size());
    arguments.resize(call.values.size());
    for (const Placement& place : placements) {
      extents[place.parameter].push_back({place.address, place.size});
    }
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      const auto [role, type] = specialisation.parameters[k];
      if (is_table(role)) {
        arguments[k] = {extents[k].data(), count_of(extents[k])};
      } else if (role != Role::scalar) {
        arguments[k] = {extents[k].at(0).data, extents[k].at(0).size};
      } else if (catalog::is_floating(type)) {
        arguments[k].real = call.values[k].rows.at(0).real(0);
      } else {
        arguments[k].integer = call.values[k].rows.at(0).integer(0);
      }
    }
  }

  /// Throws if `now` differs from `image`; the outputs must have been made the same in both.
  void require_unchanged(const std::vector<std::byte>& now) const {
    if (now.empty() || std::memcmp(now.data(), image.data(), now.size()) == 0) return;
    const std::size_t at = std::mismatch(now.begin(), now.end(), image.begin()).first - now.begin();
    const auto place =
        std::find_if(placements.begin(), placements.end() - 1, [at](const Placement& next) {
          return at < next.offset + next.bytes() + Memory::alignment / 2;
        });
    const bool inside = at >= place->offset && at < place->offset + place->bytes();
    throw std::runtime_error(std::string("the kernel wrote ") +
                             (inside ? "to its input " : "outside ") +
                             kernel.parameter_names[place->parameter]);
  }
};

StagedCall::StagedCall(Space& space, const Call& call, const Mode& mode,
                       const std::optional<Overlap>& overlap)
    : state_(new State{space, space.memory(), *call.kernel, *call.specialisation, mode,
                       placements_of(call, mode)}) {
  if (overlap) state_->share(*overlap);
  state_->upload(state_->allocate());
  state_->make_arguments(call);
}

StagedCall::~StagedCall() { state_->memory.give_back(std::move(state_->shared)); }

Status StagedCall::run() {
  const State& state = *state_;
  if (state.space.is_reference()) return state.specialisation.run_reference(state.arguments);
  state.space.set_mode(state.mode);
  return state.specialisation.run(state.space.engine(), state.arguments);
}

void StagedCall::set_portable(bool portable) { state_->mode.portable = portable; }

bool StagedCall::changes_inputs() const {
  return std::any_of(state_->placements.begin(), state_->placements.end(),
                     [](const Placement& place) { return place.role == Role::in_out; });
}

void StagedCall::restore() {
  const std::vector<Placement>& all = state_->placements;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (all[k].role != Role::in_out) continue;
    state_->memory.copy(all[k].address, all[k + 1].address, all[k].bytes());
  }
}

std::vector<std::vector<Buffer>> StagedCall::download() const {
  const State& state = *state_;
  std::vector<std::byte> now(state.image.size());
  state.memory.download(now.data(), state.shared.data.get(), now.size());

  std::vector<std::vector<Buffer>> outputs(state.arguments.size());
  for (const Placement& place : state.placements) {
    if (!is_written(place.role)) continue;
    Buffer& row = outputs[place.parameter].emplace_back(place.type, place.size);
    if (now.empty()) {
      state.memory.download(row.data(), place.address, place.bytes());
    } else {
      std::copy_n(now.data() + place.offset, place.bytes(), row.data());
      std::copy_n(state.image.data() + place.offset, place.bytes(), now.data() + place.offset);
    }
  }
  state.require_unchanged(now);
  return outputs;
}

catalog::Arguments StagedCall::arguments() const { return state_->arguments; }

}  // namespace serrate::detail::harness
