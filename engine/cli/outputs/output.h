// Puts the results of parallel work on standard output in the order of the input, in bounded memory.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdio>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "cli/options.h"
#include "cli/outputs/printer.h"
#include "cli/result.h"

namespace assay::cli {

class Output {
 public:
  // The results of one piece of work. Parts are numbered from 0 without gaps, and each must be finished.
  class Part {
   public:
    explicit Part(Output& output) : output_(output) {}
    void start(std::size_t number) { number_ = number; }
    void add(const Result& result);
    void finish();

   private:
    friend class Output;
    Output& output_;
    std::size_t number_ = 0;
    std::string text_;
    Totals totals_;
  };

  Output(const OutputOptions& options, Subject subject);

  // Writes what is left, once all parts are finished, and gives the exit status.
  int finish();

 private:
  using Clock = std::chrono::steady_clock;
  struct Waiting {
    std::vector<std::string> texts;
    bool finished = false;
  };

  void take(Part& part, bool finished);
  void emit(std::string_view text);
  void show_progress();
  void hide_progress();

  Subject subject_;
  std::unique_ptr<Printer> printer_;  // none if quiet
  // Holds the results of a form whose header needs the totals.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};

  std::mutex mutex_;
  std::condition_variable room_;
  std::size_t turn_ = 0;  // the part that may write
  std::map<std::size_t, Waiting> waiting_;
  std::size_t waiting_bytes_ = 0;
  Totals totals_;

  Clock::time_point next_progress_ = Clock::time_point::max();
  bool progress_shown_ = false;
};

// As text, on standard error.
void print_to_error(const Result& result);

// Tells why a command cannot use its schema, and gives the exit status. The forms that are for programs stay
// on standard output.
int reject_schema(const OutputOptions& options, const Result& result);

}  // namespace assay::cli
