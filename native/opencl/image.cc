#include "image.h"

namespace lanewise::opencl {
namespace {

constexpr size_t kOrigin[3] = {0, 0, 0};

}  // namespace

Image::Image(std::shared_ptr<Context> context, ImageFormat format, size_t width, size_t height)
    : context_(std::move(context)), region_{width, height, 1} {
  const Api& api = context_->api;
  ImageDescription description{};
  description.type = MEM_OBJECT_IMAGE2D;
  description.width = width;
  description.height = height;
  int status = 0;
  memory_ =
      own(api.clCreateImage(
              context_->id(), MEM_READ_WRITE, reinterpret_cast<const _cl_image_format*>(&format),
              reinterpret_cast<const _cl_image_desc*>(&description), nullptr, &status),
          api.clReleaseMemObject);
  check(status, "clCreateImage");
}

void Image::copyFrom(const Buffer& buffer) {
  check(context_->api.clEnqueueCopyBufferToImage(context_->queue(), buffer.id(), id(), 0, kOrigin,
                                                 region_, 0, nullptr, nullptr),
        "clEnqueueCopyBufferToImage");
}

void Image::copyTo(Buffer& buffer) const {
  check(context_->api.clEnqueueCopyImageToBuffer(context_->queue(), id(), buffer.id(), kOrigin,
                                                 region_, 0, 0, nullptr, nullptr),
        "clEnqueueCopyImageToBuffer");
}

Sampler::Sampler(std::shared_ptr<Context> context, bool normalized, uint32_t addressing,
                 uint32_t filter)
    : context_(std::move(context)) {
  const Api& api = context_->api;
  int status = 0;
  sampler_ = own(api.clCreateSampler(context_->id(), normalized, addressing, filter, &status),
                 api.clReleaseSampler);
  check(status, "clCreateSampler");
}

}  // namespace lanewise::opencl
