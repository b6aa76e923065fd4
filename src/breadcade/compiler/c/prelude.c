#define BC_INLINE static inline __attribute__((always_inline, unused))
#define BC_SHARED static __attribute__((noinline, unused))
#define BC_FINAL static __attribute__((noinline, noreturn, cold))
#define BC_MEM8(address) (*(volatile uint8_t *)(uintptr_t)(address))
#define BC_MEM16(address) (*(volatile uint16_t *)(uintptr_t)(address))
#define BC_MEM32(address) (*(volatile uint32_t *)(uintptr_t)(address))
#define BC_HEADER(items) \
    (__alignof__(*items) > sizeof(unsigned) ? __alignof__(*items) : sizeof(unsigned))

/* An 8-bit chip is short of room, and a larger one is in a hurry. */
#if BC_SMALL
#define BC_CHECK BC_SHARED
#define BC_ALIGNED
#else
#define BC_CHECK BC_INLINE
#define BC_ALIGNED __attribute__((aligned(4)))
typedef uint16_t bc_pair __attribute__((may_alias));
#define BC_PAIR(byte) (*(bc_pair *)&(byte))
#endif

/* Text is UTF-8 and ends with a zero. Where flash is a space apart, the top bit marks RAM.
   Flash is read by hand there, because avr-gcc 5 can crash on its own `__flash`. */
typedef const uint8_t *bc_text;
#if BC_SPLIT
/* A named section, since with `progmem` it would merge an array in RAM with its twin in flash. */
#define BC_FLASH __attribute__((section(".progmem.data")))
#define BC_RAM_TEXT(buffer) ((bc_text)((uintptr_t)(buffer) + 0x8000u))
#define BC_ROM(type, place) __extension__({ \
    const void *bc_at = &(place); \
    type bc_read; \
    if (sizeof(type) == 1) __asm__("lpm %0, Z" : "=r"(bc_read) : "z"(bc_at)); \
    else __asm__(".set .Lbyte, %r0\n.rept %2\nlpm .Lbyte, Z+\n.set .Lbyte, .Lbyte + 1\n.endr" \
                 : "=&r"(bc_read), "+z"(bc_at) : "n"(sizeof(type))); \
    bc_read; \
})
#else
#define BC_FLASH
#define BC_RAM_TEXT(buffer) ((bc_text)(buffer))
#define BC_ROM(type, place) (place)
#endif

static void bc_putc(uint8_t byte) __attribute__((unused));
static void bc_on_stop(bc_text message) __attribute__((noinline, unused));
