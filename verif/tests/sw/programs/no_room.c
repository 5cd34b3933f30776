#include <d1.h>

const size_t d1_stack_bytes = 1 << 24;

int main(void) { return 0; }
