// Collect the primes: an atomic counter hands out places in a list.
// This filters an array when order does not matter. It can differ from run to
// run.
@group(0) @binding(0) var<storage, read_write> primes: array<u32>;
@group(0) @binding(1) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(2) var<uniform> n: u32;

fn isPrime(number: u32) -> bool {
  for (var divisor = 2u; divisor * divisor <= number; divisor++) {
    if number % divisor == 0 { return false; }
  }
  return number >= 2;
}

@compute @workgroup_size(64)
fn collect(@builtin(global_invocation_id) id: vec3u) {
  let number = id.x;
  if number >= n || !isPrime(number) { return; }

  // An atomic gives back the old value, and no two invocations get the same
  // one.
  let place = atomicAdd(&count, 1);
  primes[place] = number;
}
