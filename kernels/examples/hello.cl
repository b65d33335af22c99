// Hello, threads: every thread runs the same code and finds out who it is.
// OpenCL calls a thread a work-item. The launch starts them in work-groups of
// equal size. A device runs them in any order, so the lines may come out
// shuffled.
kernel void hello(global int *who) {
  int group = get_group_id(0), item = get_local_id(0);
  printf("Hello from work-item %d of group %d\n", item, group);

  // The global id is group * get_local_size(0) + item, which no other work-item
  // has.
  who[get_global_id(0)] = 100 * group + item;
}
