/* 32-bit floats. Only sine, cosine, tangent, exp, log, square root and fmod come from outside. */

#define bc_fabs(x) __builtin_fabsf(x)

#define bc_copysign(x, sign) __builtin_copysignf(x, sign)

/* avr-libc's float functions have the names of the double ones, which are the same size there. */
#define BC_LIBM(name, ...) \
    (sizeof(double) == 4 ? (float)__builtin_##name(__VA_ARGS__) : __builtin_##name##f(__VA_ARGS__))

#define bc_sqrt(x) BC_LIBM(sqrt, x)

#define bc_sin(x) BC_LIBM(sin, x)

#define bc_cos(x) BC_LIBM(cos, x)

#define bc_tan(x) BC_LIBM(tan, x)

#define bc_exp(x) BC_LIBM(exp, x)

#define bc_log(x) BC_LIBM(log, x)

BC_SHARED float bc_floor(float x)
{
    if (!(bc_fabs(x) < 8388608.0f)) return x;
    float whole = (float)(int32_t)x;
    return whole > x ? whole - 1 : whole;
}

#define bc_ceil(x) (-bc_floor(-(x)))

/* Halves go to the even neighbour. */
BC_SHARED float bc_round(float x)
{
    float whole = bc_floor(x), rest = x - whole;
    return bc_copysign(rest > 0.5f || (rest == 0.5f && (int32_t)whole & 1) ? whole + 1 : whole, x);
}

BC_SHARED int32_t bc_to_int(float x, bc_site site)
{
    if (!(x >= -2147483648.0f && x < 2147483648.0f)) bc_stop(site);
    return (int32_t)x;
}

/* Beyond 2**24 a float cannot hold every int. A step of up to 255 cannot cross that without
   landing within 512 of it, where only the low byte of the mantissa is set. */
BC_SHARED float bc_add_step(float a, float b, uint8_t are_integers, bc_site site)
{
    union { float real; uint32_t bits; } sum = {a + b};
    if (are_integers && (sum.bits & 0x7FFFFF00ul) == 0x4B800000ul) bc_stop(site);
    return sum.real;
}

/* What converting the int `high << 16 | low` to a float rounds away. */
BC_SHARED float bc_rounding_error(float high, float low)
{
    float upper = high * 65536.0f, sum = upper + low;
    return low - (sum - upper);
}

BC_SHARED float bc_float_modulo(float a, float b)
{
    float rest = BC_LIBM(fmod, a, b);
    return rest == 0 ? bc_copysign(0, b) : (rest < 0) != (b < 0) ? rest + b : rest;
}

BC_SHARED float bc_float_floor_divide(float a, float b)
{
    return bc_copysign(bc_round((a - bc_float_modulo(a, b)) / b), a / b);
}

BC_SHARED float bc_float_power(float base, float exponent, bc_site site)
{
    if (base == 0 && exponent < 0) bc_stop(site);
    if (exponent == bc_floor(exponent) && bc_fabs(exponent) < 2147483648.0f) {
        float result = 1;
        for (uint32_t n = (uint32_t)bc_fabs(exponent); n; n >>= 1, base *= base)
            if (n & 1) result *= base;
        return exponent < 0 ? 1 / result : result;
    }
    if (base < 0) bc_stop(site);
    return exponent == 0.5f || base == 0 ? bc_sqrt(base) : bc_exp(exponent * bc_log(base));
}

/* Exact for powers of two. */
BC_SHARED float bc_log2(float x)
{
    int whole = 0;
    for (; x >= 2 && whole < 128; x /= 2) whole++;
    for (; x < 1; x *= 2) whole--;
    return whole + bc_log(x) * 1.44269504f;
}

BC_SHARED float bc_hypot(float x, float y) { return bc_sqrt(x * x + y * y); }

/* Brought within tan(pi/8) of zero, where eight terms of the series are enough. */
BC_SHARED float bc_atan2(float y, float x)
{
    float across = bc_fabs(x), up = bc_fabs(y), angle = 0;
    float z = up > across ? across / up : across == 0 ? 0 : up / across, sum = 0;
    if (z > 0.41421356f) {
        z = (z - 1) / (z + 1);
        angle = 0.78539816f;
    }
    for (int8_t n = 15; n > 0; n -= 2) sum = 1.0f / n - z * z * sum;
    angle += z * sum;
    if (up > across) angle = 1.57079633f - angle;
    return bc_copysign(bc_copysign(1, x) < 0 ? 3.14159265f - angle : angle, y);
}

#define bc_atan(x) bc_atan2(x, 1)

BC_SHARED float bc_asin(float x) { return bc_atan2(x, bc_sqrt((1 - x) * (1 + x))); }

BC_SHARED float bc_acos(float x) { return bc_atan2(bc_sqrt((1 - x) * (1 + x)), x); }
