// clang 19 may copy a vector register before a program's first vsetvli, which is illegal under
// vill.
int main(void) {
  __asm__ volatile("vmv1r.v v9, v8" : : : "v9");
  return 0;
}
