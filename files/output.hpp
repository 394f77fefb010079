// Writes files without losing any. The programs and the Arrow library share this header, which is
// not installed.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace serrate::detail::files {

using Path = std::filesystem::path;

/// Where a path leads once its links are followed, be there a file or not.
class Target {
 public:
  /// Throws std::system_error unless it can be written.
  explicit Target(const Path& given) : given_(given) {
    follow_links();
    const bool found =
        (descriptor_ < 0 ? stat(path_.c_str(), &old_) : fstat(descriptor_, &old_)) == 0;
    if (!found && (errno != ENOENT || descriptor_ >= 0)) fail(errno);
    if (S_ISDIR(old_.st_mode)) fail(EISDIR);
    if (descriptor_ >= 0) {
      if ((fcntl(descriptor_, F_GETFL) & O_ACCMODE) == O_RDONLY) fail(EBADF);
      return;
    }
    if (found) require(access(path_.c_str(), W_OK) == 0);
    if (is_replaced()) require(access(path_.parent_path().c_str(), W_OK | X_OK) == 0);
  }

  /// False for a device, a pipe or an open descriptor such as /dev/stdout, which are written to.
  [[nodiscard]] bool is_replaced() const {
    return descriptor_ < 0 && (old_.st_mode == 0 || S_ISREG(old_.st_mode));
  }

  /// Whether writing would destroy stored bytes.
  [[nodiscard]] bool holds_data() const {
    return S_ISBLK(old_.st_mode) || (is_replaced() && old_.st_size > 0);
  }

  /// Whether it is that regular file, under any name.
  [[nodiscard]] bool is(const struct stat& file) const {
    return S_ISREG(old_.st_mode) && old_.st_dev == file.st_dev && old_.st_ino == file.st_ino;
  }

  /// Whether writing both would keep only one.
  [[nodiscard]] bool collides_with(const Target& other) const {
    return (is_replaced() || other.is_replaced()) && (path_ == other.path_ || is(other.old_));
  }

  [[nodiscard]] const Path& path() const { return path_; }

  /// Has `fill` write the contents. A file is replaced only once the new one is whole.
  void write(const std::function<void(std::FILE*)>& fill) const {
    if (!is_replaced()) {
      std::fflush(stdout);  // What has been printed comes first.
      File file(descriptor_ < 0 ? std::fopen(path_.c_str(), "wb") : fdopen(dup(descriptor_), "wb"));
      return complete(std::move(file), fill);
    }
    const Path draft = path_.parent_path() / (".part-" + std::to_string(std::random_device()()));
    File file(std::fopen(draft.c_str(), "wbx"));
    require(file != nullptr);
    try {
      // Some file systems have no permissions, and refuse this.
      if (old_.st_mode != 0) fchmod(fileno(file.get()), old_.st_mode & ACCESSPERMS);
      complete(std::move(file), fill);
      require(std::rename(draft.c_str(), path_.c_str()) == 0);
    } catch (...) {
      std::remove(draft.c_str());
      throw;
    }
  }

  void write(std::string_view text) const {
    write([&](std::FILE* file) { std::fwrite(text.data(), 1, text.size(), file); });
  }

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  using File = std::unique_ptr<std::FILE, Close>;

  [[noreturn]] void fail(int code) const {
    throw std::system_error(code, std::generic_category(), given_.string() + ": cannot be written");
  }

  void require(bool done) const {
    if (!done) fail(errno);
  }

  /// `canonical` would stop at a link to a file that is yet to be, and go through a descriptor.
  void follow_links() {
    constexpr int most_links = 40;
    std::error_code error;
    const Path descriptors = std::filesystem::canonical("/dev/fd", error);
    path_ = absolute(given_, error);
    for (int links = 0; links < most_links; ++links) {
      const Path folder = canonical(path_.parent_path(), error);
      if (error) fail(error.value());
      const std::string name = path_.filename();
      path_ = folder / name;
      if (folder == descriptors) {
        std::from_chars(name.data(), name.data() + name.size(), descriptor_);
        return;
      }
      const Path next = read_symlink(path_, error);
      // The link to a pipe of another process holds no path.
      if (error || (exists(path_, error) && !exists(folder / next, error))) return;
      path_ = folder / next;
    }
    fail(ELOOP);
  }

  void complete(File file, const std::function<void(std::FILE*)>& fill) const {
    require(file != nullptr);
    try {
      fill(file.get());
    } catch (...) {
      require(std::ferror(file.get()) == 0);  // Ours names the cause, which `fill` may not.
      throw;
    }
    require(std::ferror(file.get()) == 0 && std::fflush(file.get()) == 0);
    if (holds_data()) require(fsync(fileno(file.get())) == 0 || errno == EINVAL);
    require(std::fclose(file.release()) == 0);
  }

  Path given_;
  Path path_;
  int descriptor_ = -1;
  struct stat old_ {};  ///< Zeros if there is no file.
};

/// A file that a run is asked to write.
struct Output {
  Path path;         ///< Empty for none.
  std::string kind;  ///< For a refusal: "histograms of adl".
  std::function<bool(const Path&)> is_of_kind;
};

/// Call this before the work. Throws std::invalid_argument if an output would replace an input,
/// another output or a file of another kind, and std::system_error if it cannot be written.
inline void check_outputs(const std::vector<Output>& outputs, const std::vector<Path>& inputs) {
  std::vector<Target> earlier;
  for (const Output& output : outputs) {
    if (output.path.empty()) continue;
    const Target target(output.path);
    const auto refuse = [&](const std::string& cause) {
      throw std::invalid_argument(output.path.string() + " " + cause +
                                  ", and would be overwritten");
    };
    struct stat file {};
    for (const Path& input : inputs) {
      if (stat(input.c_str(), &file) == 0 && target.is(file)) refuse("is an input");
    }
    for (const Target& other : earlier) {
      if (target.collides_with(other)) refuse("is another output too");
    }
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
      if (target.is_replaced() && fstat(stream, &file) == 0 && target.is(file)) {
        refuse("takes what the program prints");
      }
    }
    if (target.holds_data() && !(target.is_replaced() && output.is_of_kind(output.path))) {
      refuse("holds something other than " + output.kind);
    }
    earlier.push_back(target);
  }
}

}  // namespace serrate::detail::files
