// Collect the primes: an atomic counter hands out places in a list.
// This filters an array when order does not matter. On a GPU it differs from
// run to run.
__device__ bool isPrime(int number) {
  for (int divisor = 2; divisor * divisor <= number; divisor++) {
    if (number % divisor == 0) return false;
  }
  return number >= 2;
}

__global__ void collect(int *primes, int *count, int n) {
  int number = blockIdx.x * blockDim.x + threadIdx.x;
  if (number >= n || !isPrime(number)) return;

  // An atomic gives back the old value, and no two threads get the same one.
  int place = atomicAdd(count, 1);
  primes[place] = number;
}
