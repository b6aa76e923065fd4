/* Start-up for a Cortex-M. The linker script provides these addresses. */
extern uint32_t breadcade_data_image[], breadcade_data[], breadcade_bss[], breadcade_end[];
extern void (*const breadcade_vectors[])(void);

int main(void) {
    /* A bootloader may have jumped here with its own vector table still in force. */
    *(volatile uint32_t *)0xE000ED08 = (uint32_t)breadcade_vectors;
    const uint32_t *from = breadcade_data_image;
    volatile uint32_t *to = breadcade_data;
    while (to != breadcade_bss) *to++ = *from++;
    while (to != breadcade_end) *to++ = 0;
    __asm__ volatile("cpsie i" ::: "memory");
    game_start();
    for (;;) {
        game_wait();
        game_tick();
    }
}

static void breadcade_fault(void) {
    for (;;) {}
}

__attribute__((section(".vectors"), used)) void (*const breadcade_vectors[])(void) = {
    (void (*)(void))breadcade_stack,
    (void (*)(void))main,
    breadcade_fault, /* NMI */
    breadcade_fault, /* HardFault, which the other faults become */
$handlers};
