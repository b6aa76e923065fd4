/* Integer arithmetic as Python does it. A program gets only the paragraphs that it names. */

BC_CHECK int32_t bc_add(int32_t a, int32_t b, bc_site site)
{
    int32_t result = (int32_t)((uint32_t)a + (uint32_t)b);
    if (b < 0 ? result > a : result < a) bc_stop(site);
    return result;
}

BC_CHECK int32_t bc_subtract(int32_t a, int32_t b, bc_site site)
{
    int32_t result = (int32_t)((uint32_t)a - (uint32_t)b);
    if (b < 0 ? result < a : result > a) bc_stop(site);
    return result;
}

/* These two give a number with the right remainder, even where the true result would not fit. */
BC_CHECK int32_t bc_add_modulo(int32_t a, int32_t b, int32_t modulus)
{
    int32_t result = (int32_t)((uint32_t)a + (uint32_t)b);
    return (b < 0 ? result > a : result < a) ? a % modulus + b % modulus : result;
}

BC_CHECK int32_t bc_subtract_modulo(int32_t a, int32_t b, int32_t modulus)
{
    int32_t result = (int32_t)((uint32_t)a - (uint32_t)b);
    return (b < 0 ? result < a : result > a) ? a % modulus - b % modulus : result;
}

BC_SHARED int32_t bc_long_multiply(int32_t a, int32_t b, bc_site site)
{
    int32_t result = (int32_t)((uint32_t)a * (uint32_t)b);
    if (b == -1 ? a == INT32_MIN : b && result / b != a) bc_stop(site);
    return result;
}

BC_CHECK int32_t bc_multiply(int32_t a, int32_t b, bc_site site)
{
    if (a != (int16_t)a || b != (int16_t)b) return bc_long_multiply(a, b, site);
    return (int32_t)(int16_t)a * (int16_t)b;
}

BC_SHARED int64_t bc_add64(int64_t a, int64_t b, bc_site site)
{
    int64_t result = (int64_t)((uint64_t)a + (uint64_t)b);
    if (b < 0 ? result > a : result < a) bc_stop(site);
    return result;
}

BC_SHARED int64_t bc_subtract64(int64_t a, int64_t b, bc_site site)
{
    int64_t result = (int64_t)((uint64_t)a - (uint64_t)b);
    if (b < 0 ? result < a : result > a) bc_stop(site);
    return result;
}

/* The product is about to be checked against 32 bits, so this need only not wrap. */
BC_SHARED int64_t bc_multiply64(int64_t a, int64_t b, bc_site site)
{
    uint64_t x = a < 0 ? -(uint64_t)a : (uint64_t)a, y = b < 0 ? -(uint64_t)b : (uint64_t)b;
    if (x && y && ((x | y) >> 32 || x * y >> 32)) bc_stop(site);
    return a * b;
}

BC_SHARED int32_t bc_power(int32_t base, int32_t exponent, bc_site site)
{
    int32_t result = 1;
    for (;;) {
        if (exponent & 1) result = bc_multiply(result, base, site);
        if (!(exponent >>= 1)) return result;
        base = bc_multiply(base, base, site);
    }
}

#define BC_FLOOR_DIVIDE(a, b) (a / b - (a % b != 0 && (a ^ b) < 0))

#define BC_MODULO(a, b) (b == -1 ? 0 : a % b + (a % b != 0 && (a ^ b) < 0 ? b : 0))

BC_SHARED int16_t bc_floor_divide16(int16_t a, int16_t b) { return BC_FLOOR_DIVIDE(a, b); }

BC_CHECK int32_t bc_floor_divide32(int32_t a, int32_t b) { return BC_FLOOR_DIVIDE(a, b); }

BC_SHARED int64_t bc_floor_divide64(int64_t a, int64_t b) { return BC_FLOOR_DIVIDE(a, b); }

BC_SHARED int16_t bc_modulo16(int16_t a, int16_t b) { return BC_MODULO(a, b); }

BC_CHECK int32_t bc_modulo32(int32_t a, int32_t b) { return BC_MODULO(a, b); }

BC_SHARED int64_t bc_modulo64(int64_t a, int64_t b) { return BC_MODULO(a, b); }

BC_CHECK unsigned bc_index(int index, unsigned length, bc_site site)
{
    unsigned offset = (unsigned)index + (index < 0 ? length : 0);
    if (offset >= length) bc_stop(site);
    return offset;
}

BC_CHECK unsigned bc_long_index(int32_t index, unsigned length, bc_site site)
{
    if (index != (int)index) bc_stop(site);
    return bc_index(index, length, site);
}
