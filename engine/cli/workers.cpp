#include "cli/workers.h"

#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>
#include <vector>

#include "cli/inputs/schema_folders.h"
#include "cli/outputs/console.h"

namespace assay::cli {

void share_work(unsigned jobs, std::size_t count, const std::function<Task()>& make_task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    try {
      const Task task = make_task();
      for (std::size_t index = next++; index < count; index = next++) task(index);
    } catch (const std::exception& error) {
      fail(error);
    }
  };
  std::vector<std::thread> helpers;
  try {
    while (helpers.size() + 1 < std::min<std::size_t>(jobs, count)) helpers.emplace_back(work);
  } catch (const std::system_error&) {
    // The threads that did start do all the work.
  }
  work();
  for (std::thread& helper : helpers) helper.join();
}

int report_each_schema(std::span<const std::string> paths, unsigned jobs, const OutputOptions& options,
                       Subject subject, const std::function<Result(const std::string& path)>& judge) {
  const std::vector<ListedFile> listed = list_schemas(paths);
  Output output(options, subject);
  share_work(jobs, listed.size(), [&]() -> Task {
    return [&, part = Output::Part(output)](std::size_t index) mutable {
      const ListedFile& file = listed[index];
      part.start(index);
      part.add(file.refusal ? file.refusal->result(file.path) : judge(file.path));
      part.finish();
    };
  });
  return output.finish();
}

}  // namespace assay::cli
