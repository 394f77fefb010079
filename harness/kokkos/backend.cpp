#include <serrate/harness/kokkos/backend.hpp>

#include <Kokkos_Core.hpp>
#include <cctype>
#include <exception>
#include <new>
#include <string_view>
#include <type_traits>

#include <serrate/kernels/engine/kokkos_engine.hpp>
#include <serrate/kernels/engine/kokkos_threads.hpp>

namespace serrate::detail::harness::backend {
namespace {

using DeviceMemory = DeviceSpace::memory_space;

template <class Byte>
using Bytes = Kokkos::View<Byte*, DeviceMemory, Kokkos::MemoryUnmanaged>;

std::string lower_case(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name;
}

template <class Space>
Space instance_of(bool own) {
  return own ? Kokkos::Experimental::partition_space(Space(), std::vector{1}).front() : Space();
}

Activity activity;

void note_launch(const char* label, std::uint32_t instance, std::uint64_t* /*handle*/) {
  activity.launches.push_back({label, instance});
}

void note_fence(const char* label, std::uint32_t instance, std::uint64_t* /*handle*/) {
  const bool for_the_tool = std::string_view(label).starts_with("Kokkos::Tools::");
  if (!for_the_tool) activity.fences.push_back({label, instance});
}

void note_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label,
                     const void* /*address*/, std::uint64_t /*bytes*/) {
  activity.allocations.emplace_back(label);
}

void set_callbacks(bool on) {
  namespace tools = Kokkos::Tools::Experimental;
  tools::set_begin_parallel_for_callback(on ? note_launch : nullptr);
  tools::set_begin_parallel_reduce_callback(on ? note_launch : nullptr);
  tools::set_begin_parallel_scan_callback(on ? note_launch : nullptr);
  tools::set_begin_fence_callback(on ? note_fence : nullptr);
  tools::set_allocate_data_callback(on ? note_allocation : nullptr);
}

}  // namespace

void initialize(int threads) {
  Kokkos::InitializationSettings settings;
  // Its warnings are of unbound threads and of more threads than cores, which tests ask for.
  settings.set_disable_warnings(true);
  if (threads > 0) settings.set_num_threads(threads);
  Kokkos::initialize(settings);
}

void finalize() { Kokkos::finalize(); }

bool is_initialized() { return Kokkos::is_initialized(); }

bool has_gpu() { return !std::is_same_v<DeviceSpace, HostSpace>; }

std::string threaded_space_name() {
  const std::string name = lower_case(HostSpace::name());
  return name == "serial" ? "" : name;
}

std::string device_space_name() { return has_gpu() ? lower_case(DeviceSpace::name()) : "teams"; }

std::unique_ptr<Threads> make_threads(bool own_instance) {
  return std::make_unique<KokkosThreads<HostSpace>>(instance_of<HostSpace>(own_instance));
}

std::unique_ptr<EngineBase> make_device_engine(bool own_instance) {
  return std::make_unique<KokkosEngine>(instance_of<DeviceSpace>(own_instance));
}

std::unique_ptr<EngineBase> make_portable_host_engine(bool own_instance) {
  return std::make_unique<KokkosEngine>(OnHost{instance_of<HostSpace>(own_instance)});
}

void* device_allocate(std::size_t bytes) {
  try {
    return Kokkos::kokkos_malloc<DeviceMemory>("serrate::harness", bytes);
  } catch (const std::exception&) {
    throw std::bad_alloc();
  }
}

void device_free(void* block) { Kokkos::kokkos_free<DeviceMemory>(block); }

void* pinned_allocate(std::size_t bytes) {
  return Kokkos::kokkos_malloc<Kokkos::SharedHostPinnedSpace>("serrate::harness", bytes);
}

void pinned_free(void* block) { Kokkos::kokkos_free<Kokkos::SharedHostPinnedSpace>(block); }

void device_fill(EngineBase& engine, void* to, unsigned char byte, std::size_t bytes) {
  const DeviceSpace& space = as_kokkos(engine).space();
  Kokkos::deep_copy(space, Bytes<unsigned char>(static_cast<unsigned char*>(to), bytes), byte);
  space.fence("serrate::harness/fill");
}

void device_copy(EngineBase& engine, void* to, const void* from, std::size_t bytes) {
  const DeviceSpace& space = as_kokkos(engine).space();
  Kokkos::deep_copy(space, Bytes<char>(static_cast<char*>(to), bytes),
                    Bytes<const char>(static_cast<const char*>(from), bytes));
  space.fence("serrate::harness/copy");
}

Activity observe(const std::function<void()>& work) {
  set_callbacks(true);
  work();
  set_callbacks(false);
  return std::exchange(activity, {});
}

std::uint32_t instance_number(EngineBase& engine) {
  using Kokkos::Tools::Experimental::device_id;
  const bool is_device = engine.is_kokkos() && as_kokkos(engine).is_for_device();
  return is_device ? device_id(as_kokkos(engine).space()) : device_id(HostSpace());
}

std::vector<std::pair<std::string, std::string>> describe() {
  std::vector<std::pair<std::string, std::string>> facts;
  facts.emplace_back("threads", std::to_string(HostSpace().concurrency()));
  facts.emplace_back("kokkos", std::to_string(KOKKOS_VERSION_MAJOR) + "." +
                                   std::to_string(KOKKOS_VERSION_MINOR) + "." +
                                   std::to_string(KOKKOS_VERSION_PATCH));
#ifdef KOKKOS_ENABLE_CUDA
  facts.emplace_back("gpu", Kokkos::Cuda().cuda_device_prop().name);
  facts.emplace_back("cuda", std::to_string(CUDART_VERSION / 1000) + "." +
                                 std::to_string(CUDART_VERSION % 1000 / 10));
#endif
  return facts;
}

}  // namespace serrate::detail::harness::backend
