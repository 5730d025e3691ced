// Which devices CUDA_VISIBLE_DEVICES lets the process see.
#include "device/Device.h"
#include "errors/Errors.h"
#include "system/Immortal.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

namespace cu2cpp::runtime {
namespace {

constexpr int kNoDevice = -1;

/// As nvidia-smi spells it.
std::string uuidText(int physical) {
  const cudaUUID_t uuid = uuidOf(physical);
  std::string text = "GPU";
  for (size_t i = 0; i < sizeof uuid.bytes; ++i) {
    if (i == 0 || i == 4 || i == 6 || i == 8 || i == 10)
      text += '-';
    const auto byte = static_cast<unsigned char>(uuid.bytes[i]);
    text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  return text;
}

/// An entry is a number, or enough of the start of a UUID to name one device.
int deviceNamed(const std::string &entry) {
  char *end = nullptr;
  const long number = std::strtol(entry.c_str(), &end, 10);
  if (end != entry.c_str())
    return number >= 0 && number < physicalDeviceCount() ? int(number) : kNoDevice;
  std::vector<int> matches;
  for (int physical = 0; physical < physicalDeviceCount(); ++physical)
    if (entry.starts_with("GPU-") && uuidText(physical).starts_with(entry))
      matches.push_back(physical);
  return matches.size() == 1 ? matches.front() : kNoDevice;
}

/// Read at the first call of the API, since a program may set the variable for itself.
struct Visible {
  Visible() {
    const char *text = std::getenv("CUDA_VISIBLE_DEVICES");
    if (!text) {
      for (int physical = 0; physical < physicalDeviceCount(); ++physical)
        devices.push_back(physical);
      return;
    }
    std::istringstream entries(list = text);
    // The first entry that names no device ends the list.
    for (std::string entry; std::getline(entries, entry, ',') && deviceNamed(entry) != kNoDevice;) {
      repeats = repeats || std::ranges::count(devices, deviceNamed(entry)) != 0;
      devices.push_back(deviceNamed(entry));
    }
    if (repeats)
      devices.clear();
  }

  std::string list;
  std::vector<int> devices;
  bool repeats = false;
};

} // namespace

cudaUUID_t uuidOf(int physical) {
  cudaUUID_t uuid = {"cu2cpp"};
  uuid.bytes[sizeof uuid.bytes - 1] = static_cast<char>(physical);
  return uuid;
}

int deviceCount() { return int(immortal<Visible>().devices.size()); }

int physicalDevice(int device) { return immortal<Visible>().devices[device]; }

cudaError_t checkAnyDevice() {
  const auto &visible = immortal<Visible>();
  if (!visible.devices.empty())
    return cudaSuccess;
  return visible.repeats
             ? refuse(cudaErrorInvalidDevice,
                      "CUDA_VISIBLE_DEVICES is '%s', which repeats a device", visible.list.c_str())
             : refuse(cudaErrorNoDevice, "CUDA_VISIBLE_DEVICES is '%s', which hides every device",
                      visible.list.c_str());
}

cudaError_t checkDevice(int device) {
  if (device >= 0 && device < deviceCount())
    return cudaSuccess;
  return refuse(cudaErrorInvalidDevice, "there is no device %d; the last is device %d", device,
                deviceCount() - 1);
}

} // namespace cu2cpp::runtime
