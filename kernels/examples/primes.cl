// Collect the primes: an atomic counter hands out places in a list.
// This filters an array when order does not matter. It can differ from run to
// run.
bool is_prime(int number) {
  for (int divisor = 2; divisor * divisor <= number; divisor++) {
    if (number % divisor == 0) return false;
  }
  return number >= 2;
}

kernel void collect(global int *primes, global int *count, int n) {
  int number = get_global_id(0);
  if (number >= n || !is_prime(number)) return;

  // An atomic gives back the old value, and no two work-items get the same one.
  int place = atomic_inc(count);
  primes[place] = number;
}
