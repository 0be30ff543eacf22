// The files of --valid-to and --invalid-to.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace assay::cli {

// A write that fails ends the process, with a message.
class Split {
 public:
  // Opens and empties the files; "-" is standard output. Throws std::invalid_argument, before anything is
  // emptied, if one cannot be opened, is among the inputs, or would get other text as well.
  Split(const std::optional<std::string>& valid_to, const std::optional<std::string>& invalid_to,
        std::span<const std::string> inputs, bool prints_results);

  bool takes_valid() const { return valid_.descriptor >= 0; }
  bool takes_invalid() const { return invalid_.descriptor >= 0; }

  // With `ends_row`, the invalid text gets a line end if it lacks one.
  void write(std::string_view valid, std::string_view invalid, bool ends_row);
  void close();

 private:
  struct Target {
    std::string path;
    int descriptor = -1;
  };

  Target valid_;
  Target invalid_;
  bool is_in_row_ = false;  // the invalid file's last line has no end yet
};

}  // namespace assay::cli
