#include "cli/inputs/archives.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <climits>
#include <new>

#include "cli/result.h"
#include "support/text.h"

namespace assay::cli {
namespace {

class Gzip : public Decompressor {
 public:
  Gzip() {
    constexpr int gzip_header = 16;
    if (inflateInit2(&stream_, gzip_header + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

  std::size_t decompress(std::string_view& input, std::span<char> output) override {
    if (may_end_ && input.empty()) return 0;
    if (may_end_) inflateReset(&stream_);
    const auto room = static_cast<uInt>(std::min<std::size_t>(output.size(), UINT_MAX));
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = room;
    const int status = inflate(&stream_, Z_NO_FLUSH);
    input.remove_prefix(input.size() - stream_.avail_in);
    may_end_ = status == Z_STREAM_END;
    if (!may_end_ && status != Z_OK && status != Z_BUF_ERROR) {
      fault_ = stream_.msg != nullptr ? stream_.msg : zError(status);
    }
    return room - stream_.avail_out;
  }

 private:
  z_stream stream_{};
};

class Zstandard : public Decompressor {
 public:
  Zstandard() {
    if (context_ == nullptr) throw std::bad_alloc();
  }
  ~Zstandard() override { ZSTD_freeDCtx(context_); }

  std::size_t decompress(std::string_view& input, std::span<char> output) override {
    if (may_end_ && input.empty()) return 0;
    ZSTD_inBuffer in{input.data(), input.size(), 0};
    ZSTD_outBuffer out{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_, &out, &in);
    input.remove_prefix(in.pos);
    may_end_ = status == 0;
    if (ZSTD_isError(status) != 0) fault_ = ZSTD_getErrorName(status);
    return out.pos;
  }

 private:
  ZSTD_DCtx* context_ = ZSTD_createDCtx();
};

bool ends_ignoring_case(std::string_view path, std::string_view extension) {
  return equals_ignoring_case(path.substr(path.size() - std::min(path.size(), extension.size())), extension);
}

}  // namespace

std::unique_ptr<Decompressor> decompressor_for(std::string_view path) {
  if (ends_ignoring_case(path, ".gz")) return std::make_unique<Gzip>();
  if (ends_ignoring_case(path, ".zst")) return std::make_unique<Zstandard>();
  return nullptr;
}

std::string_view without_archive_extension(std::string_view path) {
  const bool is_archive = ends_ignoring_case(path, ".gz") || ends_ignoring_case(path, ".zst");
  return is_archive ? path.substr(0, path.rfind('.')) : path;
}

void refuse_archive(std::string_view text) {
  if (text.starts_with("\x1F\x8B")) {
    throw Refusal(Status::malformed,
                  "this is a gzip archive; end its name with .gz, or pipe it through zcat");
  }
  if (text.starts_with("\x28\xB5\x2F\xFD")) {
    throw Refusal(Status::malformed,
                  "this is a Zstandard archive; end its name with .zst, or pipe it through zstdcat");
  }
}

}  // namespace assay::cli
