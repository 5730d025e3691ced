// The general texture fetch: every format, address mode, filter and shape. The roundings are those
// that a GPU of compute capability 9.0 shows.
#include "execution/Grid.h"
#include "textures/Texture.h"

#include <cu2cpp/narrow/formats.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace cu2cpp::runtime {
namespace {

using texels::kCoordinateBits;
using texels::kWeightBits;
using texels::kWholeWeight;
using texels::Sampler;

/// Holds any channel exactly. A normalised integer is still an integer here.
using Channels = std::array<double, 4>;
using Point = std::array<float, 3>;

constexpr int64_t kBorder = -1;

struct Half {
  uint16_t bits;
  explicit operator double() const { return narrow::Half::widen(bits); }
};

/// A coordinate in texels, with kCoordinateBits.
int64_t fixedPosition(float coordinate, int scale) {
  // Beyond this a float is an even number, which wraps and mirrors to zero.
  constexpr float kFar = 1 << 24;
  const float near = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -kFar, kFar);
  const double scaled = double(near) * (1 << kCoordinateBits);
  const auto truncated = static_cast<int64_t>(scaled);
  return (truncated - int64_t(double(truncated) > scaled)) * scale;
}

/// Only normalised coordinates wrap or mirror.
bool clamps(cudaTextureAddressMode mode, bool normalised) {
  return mode == cudaAddressModeClamp || (!normalised && mode != cudaAddressModeBorder);
}

/// The texel that stands in for one that may be outside, or kBorder.
int64_t address(int64_t index, int64_t size, cudaTextureAddressMode mode, bool normalised) {
  if (index >= 0 && index < size)
    return index;
  if (mode == cudaAddressModeBorder)
    return kBorder;
  if (clamps(mode, normalised))
    return index < 0 ? 0 : size - 1;
  const int64_t period = mode == cudaAddressModeMirror ? 2 * size : size;
  const int64_t phase = (index % period + period) % period;
  return phase < size ? phase : period - 1 - phase;
}

/// Reads one mipmap level of a texture whose channels are of type Stored.
template <class Stored> class Reader {
public:
  Reader(const Texture &texture, const Sampler &level, bool normalised, unsigned layer)
      : texture_(texture), level_(level), normalised_(normalised),
        layer_(std::min<unsigned>(layer, level.size[2] - 1)) {}

  Channels texel(int64_t x, int64_t y, int64_t z) const {
    Channels channels{};
    if (x == kBorder || y == kBorder || z == kBorder) {
      for (int i = 0; i < texture_.channels; ++i)
        channels[i] = borderChannel(texture_.description.borderColor[i]);
      return channels;
    }
    const auto *stored = reinterpret_cast<const Stored *>(level_.start + z * level_.slicePitch +
                                                          y * level_.rowPitch) +
                         x * texture_.channels;
    for (int i = 0; i < texture_.channels; ++i)
      channels[i] = static_cast<double>(stored[i]);
    return channels;
  }

  Channels nearest(const Point &point) const {
    const auto index = [&](int axis) {
      return resolve(axis, position(point, axis) >> kCoordinateBits);
    };
    return texel(index(0), index(1), texture_.isVolume ? index(2) : layer_);
  }

  /// The two texels around a point on one axis, and the weight of the second.
  struct Pair {
    std::array<int64_t, 2> index;
    int weight;
  };

  Pair pair(const Point &point, int axis) const {
    if (axis == 2 && !texture_.isVolume)
      return {{layer_, layer_}, 0};
    if (axis == 1 && texture_.isLayeredRow)
      return {{0, 0}, 0};
    const int64_t first = texels::filterPosition(position(point, axis));
    const std::array index = {resolve(axis, first >> kWeightBits),
                              resolve(axis, (first >> kWeightBits) + 1)};
    // It matters which of two equal texels gets the weight, since products are rounded.
    const bool isClamped =
        index[0] == index[1] && clamps(texture_.description.addressMode[axis], normalised_);
    return {index, isClamped ? 0 : static_cast<int>(first & (kWholeWeight - 1))};
  }

  Channels linear(const Point &point) const {
    const Pair x = pair(point, 0), y = pair(point, 1), z = pair(point, 2);
    std::array<int, 8> weights;
    texels::shareWeight(kWholeWeight - z.weight, x.weight, y.weight, &weights[0]);
    texels::shareWeight(z.weight, x.weight, y.weight, &weights[4]);
    Channels sums{};
    for (int corner = 0; corner < (z.weight == 0 ? 4 : 8); ++corner)
      if (weights[corner] != 0) {
        const Channels channels =
            texel(x.index[corner & 1], y.index[corner >> 1 & 1], z.index[corner >> 2]);
        for (int i = 0; i < 4; ++i)
          sums[i] += channels[i] * (double(weights[corner]) / kWholeWeight);
      }
    return sums;
  }

  Channels filtered(const Point &point) const {
    return texture_.description.filterMode == cudaFilterModeLinear ? linear(point) : nearest(point);
  }

  /// The bits that a kernel receives.
  uint4 deliver(const Channels &channels) const {
    const auto bits = [&](double value) -> unsigned {
      if constexpr (!std::is_integral_v<Stored>)
        return std::bit_cast<unsigned>(static_cast<float>(value));
      else
        return readsNormalised() ? std::bit_cast<unsigned>(normalise(value))
                                 : static_cast<unsigned>(static_cast<int64_t>(value));
    };
    return {bits(channels[0]), bits(channels[1]), bits(channels[2]), bits(channels[3])};
  }

private:
  bool readsNormalised() const {
    return texture_.description.readMode == cudaReadModeNormalizedFloat;
  }

  /// A blend of integers keeps 16 bits.
  static float normalise(double value) {
    constexpr int kMost = std::numeric_limits<Stored>::max();
    constexpr int kSteps = std::is_signed_v<Stored> ? INT16_MAX : UINT16_MAX;
    if (value == std::floor(value) && std::is_signed_v<Stored>)
      return std::max(-1.0F, static_cast<float>(value) / float(kMost));
    return std::max(-1.0F, static_cast<float>(std::floor(value * (double(kSteps) / kMost) + 0.5)) /
                               kSteps);
  }

  double borderChannel(float colour) const {
    if constexpr (std::is_integral_v<Stored>)
      return readsNormalised() ? std::clamp(colour, -float(std::is_signed_v<Stored>), 1.0F) *
                                     double(std::numeric_limits<Stored>::max())
                               : std::bit_cast<int>(colour);
    else
      return colour;
  }

  int64_t position(const Point &point, int axis) const {
    return fixedPosition(point[axis], normalised_ ? level_.size[axis] : 1);
  }

  int64_t resolve(int axis, int64_t index) const {
    return address(index, level_.size[axis], texture_.description.addressMode[axis], normalised_);
  }

  const Texture &texture_;
  const Sampler &level_;
  bool normalised_;
  int64_t layer_;
};

/// Calls `action` with a value of the type in which the texture's channels are stored.
template <class Action> uint4 withStoredType(const Texture &texture, const Action &action) {
  const int bits = texture.format.x;
  if (texture.format.f == cudaChannelFormatKindFloat)
    return bits == 32 ? action(float()) : action(Half());
  const bool isSigned = texture.format.f == cudaChannelFormatKindSigned;
  if (bits == 8)
    return isSigned ? action(int8_t()) : action(uint8_t());
  if (bits == 16)
    return isSigned ? action(int16_t()) : action(uint16_t());
  return action(uint32_t());
}

/// The mipmap level to read, with kWeightBits.
int fixedLevel(const Texture &texture, float level) {
  const cudaTextureDesc &description = texture.description;
  level = std::fmax(std::fmin(level + description.mipmapLevelBias, description.maxMipmapLevelClamp),
                    description.minMipmapLevelClamp);
  const auto fixed =
      static_cast<int>(std::clamp(level, 0.0F, float(texture.levels.size() - 1)) * kWholeWeight);
  return description.mipmapFilterMode == cudaFilterModeLinear
             ? fixed
             : (fixed + kWholeWeight / 2) & -kWholeWeight;
}

uint4 sampleLevels(const Texture &texture, const Point &point, bool normalised, unsigned layer,
                   float level) {
  if (texture.resource.resType == cudaResourceTypeLinear)
    return {};
  const int fixed = texture.levels.size() > 1 ? fixedLevel(texture, level) : 0;
  return withStoredType(texture, [&]<class Stored>(Stored) {
    const Sampler *finer = &texture.levels[fixed >> kWeightBits];
    const Reader<Stored> reader(texture, *finer, normalised, layer);
    Channels channels = reader.filtered(point);
    if (const int weight = fixed % kWholeWeight) {
      const Channels coarser = Reader<Stored>(texture, finer[1], normalised, layer).filtered(point);
      for (int i = 0; i < 4; ++i)
        channels[i] = (channels[i] * (kWholeWeight - weight) + coarser[i] * weight) / kWholeWeight;
    }
    return reader.deliver(channels);
  });
}

const Texture &textureOf(const Sampler &sampler) { return static_cast<const Texture &>(sampler); }

} // namespace
} // namespace cu2cpp::runtime

using namespace cu2cpp::runtime;

uint4 cu2cpp::v1::texels::sampleIndexed(const Sampler &sampler, int index) {
  if (index < 0 || index >= sampler.size[0])
    return {};
  return withStoredType(textureOf(sampler), [&]<class Stored>(Stored) {
    const Reader<Stored> reader(textureOf(sampler), sampler, false, 0);
    return reader.deliver(reader.texel(index, 0, 0));
  });
}

uint4 cu2cpp::v1::texels::sample(const Sampler &sampler, float x, float y, float z, int layer,
                                 float level) {
  const Texture &texture = textureOf(sampler);
  return sampleLevels(texture, {x, y, z}, texture.description.normalizedCoords != 0, layer, level);
}

uint4 cu2cpp::v1::texels::sampleCube(const Sampler &sampler, float x, float y, float z, int layer,
                                     float level) {
  struct Face {
    unsigned index;
    float major, across, down;
  };
  Face face = {x < 0 ? 1U : 0U, std::abs(x), x < 0 ? z : -z, -y};
  if (std::abs(y) >= face.major)
    face = {y < 0 ? 3U : 2U, std::abs(y), x, y < 0 ? -z : z};
  if (std::abs(z) >= face.major)
    face = {z < 0 ? 5U : 4U, std::abs(z), z < 0 ? -x : x, -y};
  const unsigned cube = std::min<unsigned>(layer, sampler.size[2] / kCubeFaces - 1);
  const Point point = {(face.across / face.major + 1) / 2, (face.down / face.major + 1) / 2, 0};
  return sampleLevels(textureOf(sampler), point, true, cube * kCubeFaces + face.index, level);
}

uint4 cu2cpp::v1::texels::gather(const Sampler &sampler, float x, float y, int channel) {
  const Texture &texture = textureOf(sampler);
  return withStoredType(texture, [&]<class Stored>(Stored) {
    const Reader<Stored> reader(texture, sampler, texture.description.normalizedCoords != 0, 0);
    const auto columns = reader.pair({x, y, 0}, 0).index;
    const auto rows = reader.pair({x, y, 0}, 1).index;
    const auto at = [&](int column, int row) {
      return reader.texel(columns[column], rows[row], 0)[channel & 3];
    };
    return reader.deliver({at(0, 1), at(1, 1), at(1, 0), at(0, 0)});
  });
}

float cu2cpp::v1::texels::levelFor(const Sampler &sampler, float4 alongX, float4 alongY) {
  const auto length = [&](const float4 &step) {
    return std::hypot(step.x * float(sampler.scale[0]), step.y * float(sampler.scale[1]),
                      step.z * float(sampler.scale[2]));
  };
  const auto [shorter, longer] = std::minmax({length(alongX), length(alongY)});
  // A GPU would then blend several samples along the longer side of the pixel.
  const bool isOnLine = alongX.y == 0 && alongY.y == 0 && alongX.z == 0 && alongY.z == 0;
  if (runtime::textureOf(sampler).description.maxAnisotropy > 1 && !isOnLine &&
      longer > std::max(shorter, 1.0F))
    failLaunch("anisotropic filtering is not supported by cu2cpp; set maxAnisotropy to 1",
               "unsupported", runtime::currentGrid().launch().kernel().site);
  return std::log2(longer);
}
