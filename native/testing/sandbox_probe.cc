// Tries one thing that the sandbox should refuse, and prints "allowed" or "refused".
#include <arpa/inet.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>

namespace {

constexpr size_t kMiB = 1 << 20;

void* map(size_t size, int flags) {
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_ANONYMOUS | flags, -1, 0);
  return memory == MAP_FAILED ? nullptr : memory;
}

bool connectToLoopback(int port) {
  sockaddr_in address = {};
  address.sin_family = AF_INET;
  address.sin_port = htons(port);
  address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
  const int fd = socket(AF_INET, SOCK_STREAM, 0);
  return connect(fd, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
}

bool startChildren(int count, size_t memory_each) {
  for (int started = 0; started < count; started++) {
    const pid_t child = fork();
    if (child < 0) return false;
    if (child > 0) continue;
    if (memory_each > 0) std::memset(map(memory_each, MAP_PRIVATE), 1, memory_each);
    sleep(10);
    _exit(0);
  }
  return true;
}

bool attempt(const std::string& what, const char* argument) {
  if (what == "connect") return connectToLoopback(std::atoi(argument));
  if (what == "private") return map(400 * kMiB, MAP_PRIVATE);
  if (what == "shared") return map(400 * kMiB, MAP_SHARED);
  if (what == "stack") return map(400 * kMiB, MAP_PRIVATE | MAP_GROWSDOWN);
  if (what == "memfd") return memfd_create("probe", 0) >= 0;
  if (what == "fork") return startChildren(1000, 0);
  return startChildren(4, 100 * kMiB) && sleep(10) == 0;
}

}  // namespace

int main(int, char** argv) { std::printf(attempt(argv[1], argv[2]) ? "allowed" : "refused"); }
