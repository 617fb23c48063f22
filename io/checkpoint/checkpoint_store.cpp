#include "io/checkpoint/checkpoint_store.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/formats/durable_file.hpp"

namespace undula {

namespace fs = std::filesystem;

constexpr std::size_t kDigits = 9;

std::vector<fs::path> list_checkpoints(const fs::path& store) {
  std::vector<fs::path> folders;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(store, absent)) {
    const std::string name = entry.path().filename();
    if (name.size() == kDigits && name.find_first_not_of("0123456789") == std::string::npos)
      folders.push_back(entry.path());
  }
  std::sort(folders.rbegin(), folders.rend());
  return folders;
}

void publish_checkpoint(const fs::path& store) {
  std::vector<fs::path> kept = list_checkpoints(store);
  const long number = kept.empty() ? 1 : std::stol(kept.front().filename()) + 1;
  kept.resize(std::min<std::size_t>(kept.size(), 1));
  publish(partial_checkpoint(store), kept.emplace_back(store / fmt::format("{:0{}}", number, kDigits)));
  keep_checkpoints(store, kept);
}

void keep_checkpoints(const fs::path& store, const std::vector<fs::path>& kept) {
  const fs::path partial = partial_checkpoint(store);
  std::error_code absent;
  fs::remove_all(partial, absent);
  for (const fs::path& folder : list_checkpoints(store)) {
    if (std::find(kept.begin(), kept.end(), folder) != kept.end()) continue;
    fs::rename(folder, partial);
    fs::remove_all(partial);
  }
  if (fs::is_directory(store, absent)) fs::remove(store, absent);  // only if it is empty
}

}  // namespace undula
