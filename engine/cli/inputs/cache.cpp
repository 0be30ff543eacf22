#include "cli/inputs/cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nettle/sha2.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "assay/json.h"
#include "cli/inputs/files.h"
#include "cli/inputs/formats.h"
#include "cli/inputs/paths.h"

namespace assay::cli {
namespace {

constexpr const char* lock_name = "assay.lock";

std::string sha256(std::string_view bytes) {
  std::array<std::uint8_t, SHA256_DIGEST_SIZE> digest{};
  sha256_ctx context{};
  sha256_init(&context);
  sha256_update(&context, bytes.size(), reinterpret_cast<const std::uint8_t*>(bytes.data()));
  sha256_digest(&context, digest.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

// The extension tells how to read it.
Path cached_path(const std::string& url, const std::string& hash) {
  const Path folder = cache_folder();
  if (folder.empty()) throw std::runtime_error("there is no folder for the cache; set ASSAY_CACHE_DIR");
  return folder / (hash + (is_yaml_url(url) ? ".yaml" : ".json"));
}

std::optional<std::string> read_if_there(const Path& path) {
  if (!is_regular(path)) return std::nullopt;
  try {
    return File(path).read_all(UINT32_MAX);
  } catch (const Refusal& refusal) {
    throw std::runtime_error(fmt::format("{}: {}", short_path(path), refusal.what()));
  }
}

// Readers see the old file or the new one, wherever the writer is stopped.
void replace_file(const Path& path, std::string_view text) {
  std::error_code error;
  std::filesystem::create_directories(path.parent_path(), error);
  const Path draft = fmt::format("{}.{:x}.part", path.native(), std::random_device()());
  std::ofstream file(draft, std::ios::binary);
  file << text;
  file.close();
  if (file && std::rename(draft.c_str(), path.c_str()) == 0) return;
  const int cause = errno;
  std::filesystem::remove(draft, error);
  throw std::system_error(cause, std::generic_category(), "cannot write " + short_path(path));
}

std::map<std::string, std::string> parse_lock(std::string_view text) {
  const json::Document lock(text);
  const Value files = lock.root().find("files").value_or(Value());
  if (lock.root().find("version").value_or(Value()).to_json() != "1" || files.type() != Type::object) {
    throw std::runtime_error("it is not a lock of version 1");
  }
  std::map<std::string, std::string> hashes;
  for (const Member& file : files.members()) {
    const Value member = file.value.find("sha256").value_or(Value());
    const std::string_view hash = member.type() == Type::string ? member.string() : "";
    // It becomes part of a path.
    if (hash.size() != 2 * std::size_t{SHA256_DIGEST_SIZE} ||
        hash.find_first_not_of("0123456789abcdef") != hash.npos) {
      throw std::runtime_error(fmt::format("{} has no SHA-256 hash", quote(file.name)));
    }
    hashes.emplace(file.name, hash);
  }
  return hashes;
}

}  // namespace

Path project_folder(const Path& start) {
  const std::optional<Path> top = find_above(start, {config_name, ".git"});
  return top ? *top : find_above(start, {lock_name}).value_or(start);
}

bool is_yaml_url(const std::string& url) {
  return format_of(url.substr(0, url.find('?'))) == InputFormat::yaml;
}

Path cache_folder() {
  for (const auto& [variable, below] :
       {std::pair{"ASSAY_CACHE_DIR", "v1"}, {"XDG_CACHE_HOME", "assay/v1"}, {"HOME", ".cache/assay/v1"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return Path(folder) / below;
  }
  return {};
}

Cache::~Cache() {
  if (guard_ >= 0) close(guard_);
}

void Cache::read_lock() {
  if (is_lock_read_) return;
  const std::optional<std::string> text = read_if_there(project_ / lock_name);
  try {
    if (text) hashes_ = parse_lock(*text);
    is_lock_read_ = true;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{} cannot be used: {}", short_path(project_ / lock_name), error.what()));
  }
}

void Cache::start_fetching(Download download, bool update) {
  download_ = std::move(download);
  update_ = update;
  // Without this, two fetches could each drop the other's entries. The files stay whole even where it fails.
  guard_ = open(project_.c_str(), O_RDONLY | O_CLOEXEC);
  flock(guard_, LOCK_EX);
  read_lock();
}

std::string Cache::finish_fetching(bool prune) {
  const auto is_unused = [&](const auto& entry) { return prune && !answers_.contains(entry.first); };
  if (std::erase_if(hashes_, is_unused) > 0) has_changed_ = true;
  json::Writer out(2);
  out.open('{').name("version").number(1).name("files").open('{');
  for (const auto& [url, hash] : hashes_) out.name(url).open('{').member("sha256", hash).close('}');
  const Path lock = project_ / lock_name;
  if (has_changed_) replace_file(lock, out.close('}').close('}').take() + "\n");
  download_ = nullptr;
  update_ = false;
  close(std::exchange(guard_, -1));
  return fmt::format("{} downloaded; {} has {} file{}", downloads_, short_path(lock), hashes_.size(),
                     hashes_.size() == 1 ? "" : "s");
}

std::optional<Path> Cache::find(const std::string& url) {
  std::unique_lock lock(mutex_);
  read_lock();
  Answer& answer = answers_[url];
  const std::string locked_hash = hashes_.contains(url) ? hashes_.at(url) : "";
  lock.unlock();
  std::call_once(answer.once, [&] {
    try {
      answer.path = obtain(url, locked_hash);
    } catch (const std::runtime_error& error) {
      answer.failure = error.what();
    }
  });
  if (!answer.failure.empty()) throw std::runtime_error(answer.failure);
  return answer.path;
}

std::optional<Path> Cache::obtain(const std::string& url, const std::string& locked_hash) {
  const bool is_locked = !locked_hash.empty() && !update_;
  if (is_locked) {
    const Path path = cached_path(url, locked_hash);
    const std::optional<std::string> text = read_if_there(path);
    if (text && sha256(*text) == locked_hash) return path;
    if (!download_) {
      throw std::runtime_error(text ? "its copy in the cache differs from assay.lock; run `assay fetch`"
                                    : "assay.lock has it, but the cache does not; run `assay fetch`");
    }
  }
  if (!download_) return std::nullopt;
  const std::string text = download_(url);
  const std::string hash = sha256(text);
  if (is_locked && hash != locked_hash) {
    throw std::runtime_error(
        "it has changed: its hash differs from assay.lock; `assay fetch --update` accepts that");
  }
  const Path path = cached_path(url, hash);
  replace_file(path, text);
  const std::lock_guard lock(mutex_);
  hashes_[url] = hash;
  has_changed_ = has_changed_ || hash != locked_hash;
  ++downloads_;
  return path;
}

}  // namespace assay::cli
