// Runs a ULX3S build's own top.v from power-on. This file plays its PLL and DDR registers.
#define _LIBCPP_VERBOSE_ABORT(...) __builtin_trap()
#include <cstdlib>

#include "design.cc"

void *operator new(size_t size) { return malloc(size); }
void *operator new[](size_t size) { return malloc(size); }
void operator delete(void *memory) noexcept { free(memory); }
void operator delete(void *memory, size_t) noexcept { free(memory); }
void operator delete[](void *memory) noexcept { free(memory); }

#define PAIR(lane, half) (top.p_pads_2e_##lane##__p_2e_##half.get<bool>() ? 1 : 2)
#define PINS(half) \
    PAIR(blue, half) | PAIR(green, half) << 2 | PAIR(red, half) << 4 | PAIR(clock, half) << 6

extern "C" __attribute__((visibility("default"))) void record(uint8_t *pins, int count) {
    cxxrtl_design::p_top top;
    for (auto *pulled_up : {&top.p_keypad__columns__1, &top.p_keypad__columns__2,
                            &top.p_keypad__columns__3, &top.p_keypad__columns__4})
        pulled_up->set(true);
    for (int bit = 0; bit < count; bit++) {
        top.p_pll_2e_LOCK.set(bit > 333);
        top.p_pll_2e_CLKOS.set(bit % 2 == 0);
        top.p_pll_2e_CLKOS2.set(bit % 10 < 5);
        top.step();
        if (bit % 2) {  // ODDRX1F sends D0 first
            pins[bit - 1] = PINS(D0);
            pins[bit] = PINS(D1);
        }
    }
}
