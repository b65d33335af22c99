#include "buffer.h"

#include <stdexcept>

namespace lanewise::cuda {

Buffer::Buffer(std::shared_ptr<Context> context, size_t size)
    : context_(std::move(context)), size_(size) {
  const Api& api = context_->use();
  api.check(api.cuMemAlloc_v2(&address_, size), "cuMemAlloc");
}

Buffer::~Buffer() { context_->useQuietly().cuMemFree_v2(address_); }

void Buffer::requireRoom(size_t size) const {
  if (size > size_) throw std::out_of_range("the copy is larger than the buffer");
}

void Buffer::write(const void* data, size_t size) {
  requireRoom(size);
  const Api& api = context_->use();
  api.check(api.cuMemcpyHtoD_v2(address_, data, size), "cuMemcpyHtoD");
  // A copy from pageable memory returns once it is staged, which would understate the upload.
  api.check(api.cuCtxSynchronize(), "cuCtxSynchronize");
}

void Buffer::read(void* data, size_t size) {
  requireRoom(size);
  const Api& api = context_->use();
  api.check(api.cuMemcpyDtoH_v2(data, address_, size), "cuMemcpyDtoH");
}

}  // namespace lanewise::cuda
