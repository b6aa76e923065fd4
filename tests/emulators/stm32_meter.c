/* A block hook for unicorn, which has no notion of time. In Python it would be too slow.
 *
 * Costs follow the Cortex-M3 manual's table, taking the slower figure where there are two: no
 * pipelined loads, and the end of every block as a taken branch with two flash wait states.
 */
#include <stdint.h>

struct meter {
    uint64_t cycles, deadline;
    uint32_t stops[3];
    uint32_t passing; /* a stop that has been reported already */
    uint32_t stopped_at;
    uint32_t pending; /* an interrupt is waiting for PRIMASK to clear */
    uint32_t lowest_sp;
    int sp_register, primask_register;
    int (*stop)(void *);
    int (*read_register)(void *, int, void *);
    uint16_t flash[32768];
    uint64_t spent[32768];
};

static unsigned cost(const uint16_t *at, const uint16_t *end) {
    unsigned cycles = 4;
    while (at < end) {
        unsigned first = *at++;
        cycles += 1;
        if (first < 0xE800) {
            if (first >= 0x4800 && first < 0xA000) cycles += 1;
            else if ((first & 0xF600) == 0xB400) cycles += __builtin_popcount(first & 0x1FF);
            else if ((first & 0xF000) == 0xC000) cycles += __builtin_popcount(first & 0xFF);
            continue;
        }
        unsigned second = *at++;
        if ((first & 0xFE40) == 0xE800) cycles += __builtin_popcount(second); /* LDM, STM */
        else if ((first & 0xFE40) == 0xE840) cycles += 2;                     /* LDRD, TBB */
        else if ((first & 0xFE00) == 0xF800) cycles += 1;                     /* LDR, STR */
        else if ((first & 0xFFD0) == 0xFB90) cycles += 11;                    /* SDIV, UDIV */
        else if ((first & 0xFF80) == 0xFB80) cycles += 4;                     /* UMULL */
        else if ((first & 0xFF80) == 0xFB00) cycles += (second >> 12) != 15;  /* MLA */
    }
    return cycles;
}

void block(void *unicorn, uint64_t address, uint32_t size, struct meter *m) {
    uint32_t value = 1;
    m->read_register(unicorn, m->sp_register, &value);
    if (value < m->lowest_sp) m->lowest_sp = value;
    if (m->pending) m->read_register(unicorn, m->primask_register, &value);
    int named = address == m->stops[0] || address == m->stops[1] || address == m->stops[2];
    if (m->cycles >= m->deadline || (m->pending && !value) || (named && address != m->passing)) {
        m->stopped_at = address;
        m->stop(unicorn);
        return;
    }
    if (named) m->passing = 0;
    const uint16_t *first = m->flash + (address & 0xFFFF) / 2;
    unsigned cycles = cost(first, first + size / 2);
    m->cycles += cycles;
    m->spent[first - m->flash] += cycles;
}
